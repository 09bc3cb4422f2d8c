// Viewer shows a glTF model with physically based materials, skinning, shadows, SSAO, TAA and bloom.
//
//	go run ./examples/viewer [flags] [model.glb or model.gltf]
//
// With no file it shows a scene of its own. The frame is in renderer.go.
package main

//go:generate go tool wgslgen ./shaders

import (
	"context"
	"flag"
	"fmt"
	"os"

	"github.com/wgslgen/wgslgen/examples/internal/app"
	"github.com/wgslgen/wgslgen/examples/viewer/gltf"
	gpu "github.com/wgslgen/wgslgen/runtime"
)

var keys = flag.String("keys", "", "type these `keys` at the start: 0 hides the overlay, and 1 to 9 switch passes off")

func main() {
	app.Run(app.Example{Name: "viewer", Start: start, Argument: "at most one .glb or .gltf file", Shaders: "viewer/shaders", Lead: 0.25})
}

func start(ctx context.Context, dev *gpu.Device, input *app.Input) (app.Program, error) {
	model, err := open(flag.Arg(0))
	if err != nil {
		return nil, err
	}
	input.Typed = *keys
	return newViewer(ctx, dev, model, input)
}

func open(path string) (*gltf.Model, error) {
	if path == "" {
		return stillLife(), nil
	}
	model, err := gltf.Open(path)
	if err != nil {
		return nil, err
	}
	for _, what := range model.Ignored {
		fmt.Fprintf(os.Stderr, "viewer: %s is shown without %s\n", path, what)
	}
	return model, nil
}
