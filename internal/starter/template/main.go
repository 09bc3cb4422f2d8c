// This program draws two passes in a window, or into a picture.
package main

import (
	"bytes"
	"context"
	"flag"
	"image/png"
	"log"
	"os"
	"time"

	"github.com/wgslgen/wgslgen/internal/starter/template/gen"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/native"
	"github.com/wgslgen/wgslgen/runtime/reload"
	"github.com/wgslgen/wgslgen/runtime/window"
)

//go:generate go tool wgslgen ./shaders

const width, height = 512, 512

func main() {
	output := flag.String("o", "", "write a PNG `file`, and open no window")
	flag.Parse()
	log.SetFlags(0)
	if err := run(context.Background(), *output); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, output string) error {
	dev, err := gpu.Open(ctx, native.Driver{})
	if err != nil {
		return err
	}
	defer dev.Close()

	seconds := gpu.NewBuffer[float32](dev)
	g := gpu.NewGraph(dev)
	hdr := gpu.NewTarget(g, "hdr", gpu.RGBA16Float)
	gen.AddRings(g, gen.SecondsGroup{Seconds: seconds}, hdr)
	gen.AddToneMap(g, gen.SourceGroup{Source: hdr}, g.Screen())
	frame, err := g.Compile(ctx) // checks the graph and creates its pipelines
	if err != nil {
		return err
	}
	if output != "" {
		return save(ctx, dev, frame, output)
	}

	w, err := window.Open("Rings", width, height)
	if err != nil {
		log.Printf("%v\nWriting out.png instead.", err)
		return save(ctx, dev, frame, "out.png")
	}
	defer w.Close()
	if err := reload.Watch(ctx, dev, "shaders"); err != nil {
		log.Printf("Shaders will not be reloaded: %v", err)
	}
	start := time.Now()
	return w.Loop(ctx, func() error {
		seconds.Set(float32(time.Since(start).Seconds()))
		return frame.Render(w)
	})
}

// save renders one frame to a PNG file.
func save(ctx context.Context, dev *gpu.Device, frame *gpu.Frame, path string) error {
	screen := gpu.NewOffscreen(dev, width, height)
	if err := frame.Render(screen); err != nil {
		return err
	}
	picture, err := screen.Image(ctx)
	if err != nil {
		return err
	}
	var file bytes.Buffer
	if err := png.Encode(&file, picture); err != nil {
		return err
	}
	return os.WriteFile(path, file.Bytes(), 0o666)
}
