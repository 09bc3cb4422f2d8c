package app

import (
	"context"
	"fmt"
	"os"
	"syscall/js"
	"time"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/browser"
)

// Driver is the WebGPU that examples use on this platform.
var Driver = browser.Driver{}

// Run shows an example on the page's canvas. On an error, it shows the message in the page's <output> and exits.
func Run(e Example) {
	document := js.Global().Get("document")
	err := run(context.Background(), e, document.Call("querySelector", "canvas"))
	if output := document.Call("querySelector", "output"); output.Truthy() {
		output.Set("textContent", err.Error())
	}
	fmt.Fprintf(os.Stderr, "%s: %v\n", e.Name, err)
	os.Exit(1)
}

// run returns only with an error.
func run(ctx context.Context, e Example, element js.Value) error {
	dev, err := gpu.Open(ctx, Driver)
	if err != nil {
		return err
	}
	defer dev.Close()
	canvas, err := browser.NewCanvas(element)
	if err != nil {
		return err
	}
	var input Input
	input.listen(element)
	program, err := e.start(ctx, dev, &input)
	if err != nil {
		return err
	}
	return browser.Animate(ctx, func(elapsed time.Duration) error { return program.Show(canvas, float32(elapsed.Seconds())) })
}
