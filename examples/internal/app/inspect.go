//go:build !js

package app

import (
	"context"
	"fmt"
	"os"
	"time"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/inspect"
	"github.com/wgslgen/wgslgen/runtime/window"
)

// animateInspected is animate with an inspector, whose pause stops the clock. Where no window opens, it renders for the page alone.
func animateInspected(ctx context.Context, e Example, dev *gpu.Device, program Program, input *Input, address string) error {
	page, err := inspect.Serve(program.Frame(), address)
	if err != nil {
		return err
	}
	defer page.Close()
	page.SetTitle(e.Name)
	fmt.Fprintf(os.Stderr, "%s: the inspector is at %s\n", e.Name, page.URL())

	var clock time.Duration
	last := time.Now()
	show := func(surface gpu.Surface) error {
		now := time.Now()
		if !page.Paused() {
			clock += now.Sub(last)
		}
		last = now
		return program.Show(surface, float32(clock.Seconds()))
	}
	w, err := window.Open(e.Name, e.Size.X, e.Size.Y)
	if err == nil {
		defer w.Close()
		input.listen(w)
		return w.Loop(ctx, func() error { return show(w) })
	}
	fmt.Fprintf(os.Stderr, "%s: only the inspector shows the frame: %v\n", e.Name, err)
	screen := gpu.NewOffscreen(dev, e.Size.X, e.Size.Y)
	for page.Wait(ctx) == nil {
		if err := show(screen); err != nil {
			return err
		}
	}
	return ctx.Err()
}
