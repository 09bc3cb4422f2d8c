//go:build !js

package app

import (
	"bytes"
	"cmp"
	"context"
	"flag"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"runtime"
	"time"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/native"
	"github.com/wgslgen/wgslgen/runtime/reload"
	"github.com/wgslgen/wgslgen/runtime/window"
)

// Driver is the WebGPU that examples use on this platform.
var Driver = native.Driver{}

// Run shows an example in a window or, given the flag -o, writes a picture of it. It exits on an error.
func Run(e Example) {
	e.Size = cmp.Or(e.Size, image.Pt(1280, 720))
	output := flag.String("o", "", "write a PNG `file` and open no window")
	live := flag.Bool("live", false, "reload the example's shaders as they are saved")
	address := flag.String("inspect", "", "serve the frame's inspector on an `address`, such as :6060")
	flag.IntVar(&e.Size.X, "width", e.Size.X, "of the window or the picture")
	flag.IntVar(&e.Size.Y, "height", e.Size.Y, "of the window or the picture")
	flag.Parse()
	takes, arguments := "only flags", 0
	if e.Argument != "" {
		takes, arguments = "flags and then "+e.Argument, 1
	}
	if flag.NArg() > arguments || e.Size.X <= 0 || e.Size.Y <= 0 {
		fmt.Fprintf(os.Stderr, "%s takes %s, and a size above zero.\n", e.Name, takes)
		flag.Usage()
		os.Exit(2)
	}
	if err := run(context.Background(), e, *output, *live, *address); err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", e.Name, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, e Example, output string, live bool, address string) error {
	dev, err := gpu.Open(ctx, Driver)
	if err != nil {
		return err
	}
	defer dev.Close()
	var input Input
	program, err := e.start(ctx, dev, &input)
	if err != nil {
		return err
	}
	if output != "" {
		return photograph(ctx, e, program, gpu.NewOffscreen(dev, e.Size.X, e.Size.Y), output)
	}
	if live {
		if err := reload.Watch(ctx, dev, e.shaderFolder()); err != nil {
			return err
		}
	}
	if address != "" {
		return animateInspected(ctx, e, dev, program, &input, address)
	}
	return animate(ctx, e, program, &input)
}

// shaderFolder is in the checkout that the program was built from.
func (e Example) shaderFolder() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", cmp.Or(e.Shaders, "shaders"))
}

func animate(ctx context.Context, e Example, program Program, input *Input) error {
	w, err := window.Open(e.Name, e.Size.X, e.Size.Y)
	if err != nil {
		return fmt.Errorf("%w\nTo write a picture instead, pass -o %s.png", err, e.Name)
	}
	defer w.Close()
	input.listen(w)
	start := time.Now()
	return w.Loop(ctx, func() error { return program.Show(w, float32(time.Since(start).Seconds())) })
}

func photograph(ctx context.Context, e Example, program Program, screen *gpu.Offscreen, output string) error {
	const rate = 30
	for frame := range int(e.Lead*rate) + 1 {
		if err := program.Show(screen, float32(frame)/rate); err != nil {
			return err
		}
	}
	picture, err := screen.Image(ctx)
	if err != nil {
		return err
	}
	var file bytes.Buffer
	if err := png.Encode(&file, picture); err != nil {
		return err
	}
	return os.WriteFile(output, file.Bytes(), 0o666)
}
