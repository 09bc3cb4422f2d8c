package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/wgslgen/wgslgen/emit"
	"github.com/wgslgen/wgslgen/internal/preview"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/native"
)

// A runner is a call of run.
type runner struct {
	*flags
	dir, file, pipeline string
	settings            preview.Settings
	recording           preview.Recording
	address             string
	given               map[string]bool // the flags that the command line has
}

func run(args []string) error {
	r, err := parseRun(args)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if r.given["o"] {
		return r.record(ctx)
	}
	return r.serve(ctx)
}

func parseRun(args []string) (*runner, error) {
	r := &runner{flags: newFlags(), given: map[string]bool{}, recording: preview.Recording{
		Width: 1280, Height: 720, Frames: 1, First: preview.Moment{Step: 1.0 / 60, Camera: preview.DefaultCamera},
	}}
	r.addInputFlags()
	r.addOutputFlags()
	var err error
	r.dir, r.file, err = r.parseFile(args, "run", "shader or *.frame.toml file")
	if err != nil {
		return nil, err
	}
	r.Visit(func(f *flag.Flag) { r.given[f.Name] = true })
	for _, name := range []string{"frames", "fps", "pointer", "target"} {
		if r.given[name] && !r.given["o"] {
			return nil, wrongCallf("-%s is only for pictures that -o saves", name)
		}
	}
	switch extension := strings.ToLower(filepath.Ext(r.file)); {
	case r.given["o"] && r.given["http"]:
		return nil, wrongCallf("-o and -http cannot be used together")
	case r.given["o"] && !strings.EqualFold(filepath.Ext(r.recording.Path), ".png"):
		return nil, wrongCallf("-o takes a file whose name ends in .png")
	case emit.IsFrameFile(r.file) && r.given["pipeline"]:
		return nil, wrongCallf("-pipeline is for a shader, and %s is a frame file", r.file)
	case !emit.IsFrameFile(r.file) && extension != ".wgsl" && extension != ".wesl":
		return nil, wrongCallf("%s is not a shader or a *.frame.toml file", r.file)
	}
	return r, nil
}

func (r *runner) addInputFlags() {
	r.list(&r.options.Exclude, "exclude")
	r.StringVar(&r.pipeline, "pipeline", "", "")
	r.Func("set", "", r.settings.Set)
	r.Func("input", "", r.settings.Input)
	r.Func("length", "", r.settings.Length)
	r.count("vertices", &r.settings.Vertices)
	r.count("instances", &r.settings.Instances)
	r.Func("mesh", "", func(name string) error {
		r.settings.Mesh = name
		if !slices.Contains(preview.Meshes(), name) {
			return errors.New("want one of " + strings.Join(preview.Meshes(), ", "))
		}
		return nil
	})
	first := &r.recording.First
	r.numbers("time", "SECONDS", func(n []float64) bool {
		first.Time = n[0]
		return true
	})
	r.numbers("pointer", "X,Y", func(n []float64) bool {
		first.Pointer = [2]float64(n)
		return true
	})
	r.numbers("camera", "YAW,PITCH,DISTANCE with a pitch from -89 to 89 and a distance above zero", func(n []float64) bool {
		first.Camera = preview.Camera{Yaw: n[0], Pitch: n[1], Distance: n[2]}
		return math.Abs(n[1]) <= preview.MaxPitch && n[2] > 0
	})
}

func (r *runner) addOutputFlags() {
	r.size(&r.recording.Width, &r.recording.Height)
	r.StringVar(&r.address, "http", "", "")
	r.StringVar(&r.recording.Path, "o", "", "")
	r.StringVar(&r.recording.Target, "target", "", "")
	r.count("frames", &r.recording.Frames)
	r.numbers("fps", "a number above zero", func(n []float64) bool {
		r.recording.First.Step = 1 / n[0]
		return n[0] > 0
	})
}

// count adds a flag that takes a whole number above zero.
func (f *flags) count(name string, into *int) {
	f.Func(name, "", func(text string) error {
		n, err := strconv.ParseInt(text, 10, 32)
		*into = int(n)
		if err != nil || n < 1 {
			return errors.New("want a whole number above zero")
		}
		return nil
	})
}

// numbers adds a flag that takes finite numbers, with as many commas between them as its form has. take reports whether they will do.
func (f *flags) numbers(name, form string, take func([]float64) bool) {
	f.Func(name, "", func(text string) error {
		numbers, err := preview.ParseNumbers(text)
		if err != nil || len(numbers) != 1+strings.Count(form, ",") || !take(numbers) {
			return errors.New("want " + form)
		}
		return nil
	})
}

// load reads the file as it is now, and supplies its inputs.
func (r *runner) load() (*preview.Preview, error) {
	frame, err := emit.LoadFrame(r.dir, r.file, r.pipeline, r.options)
	if err != nil {
		return nil, err
	}
	show(frame.Warnings)
	p, err := preview.New(frame, &r.settings, r.recording.Width, r.recording.Height)
	if err != nil {
		return nil, err
	}
	for _, note := range p.Notes {
		fmt.Fprintln(os.Stderr, "wgslgen:", note)
	}
	return p, nil
}

func (r *runner) record(ctx context.Context) error {
	p, err := r.load()
	if err != nil {
		return err
	}
	if err := errors.Join(p.Unused, r.recording.Check(p)); err != nil {
		return err
	}
	dev, err := gpu.Open(ctx, native.Driver{})
	if err != nil {
		return err
	}
	defer dev.Close()
	scene, err := p.Compile(ctx, dev)
	if err != nil {
		return err
	}
	return r.recording.Record(ctx, scene)
}
