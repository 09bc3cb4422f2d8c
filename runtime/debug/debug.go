// Package debug switches on the print and assert directives of shaders.
//
//	//wgslgen:print light.color, distance
//	//wgslgen:assert distance > 0
//
// They do nothing until [On] is called. Then a frame that runs any waits for the GPU.
package debug

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"github.com/wgslgen/wgslgen/internal/plan"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/internal/printout"
	"github.com/wgslgen/wgslgen/runtime/internal/record"
	"github.com/wgslgen/wgslgen/runtime/internal/sealed"
)

// ErrAssertion is wrapped by the error of a frame, or of a call that runs a kernel, in which an assertion failed.
var ErrAssertion = printout.ErrAssertion

// Options says what is printed, and where. The zero value gives the defaults.
type Options struct {
	// Output takes the lines. By default it is standard error.
	Output io.Writer
	// Only is the one pixel or global invocation that prints, such as {320, 240}. Coordinates
	// that are left out are zero. By default all print. Assertions are checked everywhere.
	Only []int
	// Limit is the most lines that one directive prints for a pipeline in a pass. By default it is 32.
	Limit int
}

// On makes a device's shaders print and assert from the next frame on. Call it again to change the options.
func On(dev *gpu.Device, options Options) error {
	if err := dev.Err(); err != nil {
		return err
	}
	if len(options.Only) > 3 || slices.ContainsFunc(options.Only, func(n int) bool { return n < 0 || int64(n) > math.MaxUint32 }) {
		return fmt.Errorf("%v is no pixel or invocation: give Only up to three coordinates that a u32 can hold", options.Only)
	}
	if options.Limit < 0 {
		return fmt.Errorf("the limit of %d lines is negative", options.Limit)
	}
	if options.Output == nil {
		options.Output = os.Stderr
	}
	checked := &printout.Options{Output: options.Output, Only: slices.Clone(options.Only), Limit: cmp.Or(options.Limit, printout.DefaultLimit)}
	inner := sealed.Of(dev)
	inner.Printer.Store(new(record.Printer(func(step *plan.Step, m *desc.Module) (record.Printout, error) {
		return printout.New(inner, checked, step, m.Prints.Directives)
	})))
	return nil
}

// Off undoes On, from the next frame on.
func Off(dev *gpu.Device) {
	if inner := sealed.Of(dev); inner != nil {
		inner.Printer.Store(nil)
	}
}
