package cogent

import (
	"errors"
	"fmt"
	"reflect"
	"syscall/js"

	"github.com/cogentcore/webgpu/jsx"
	"github.com/cogentcore/webgpu/wgpu"

	"github.com/wgslgen/wgslgen/runtime/driver"
)

// faults collects the browser's errors. The library reports none of them and
// has no error scopes, so this goes around it, to the GPUDevice that it holds.
type faults struct {
	device        js.Value
	answers, loss js.Value // arrays, that promises push their results to
	keepAnswer    js.Value
}

func (f *faults) watch(device *wgpu.Device) {
	if f.device.IsUndefined() {
		f.device = *(*js.Value)(reflect.ValueOf(device).Elem().FieldByName("jsValue").Addr().UnsafePointer())
		f.answers, f.loss = js.ValueOf([]any{}), js.ValueOf([]any{})
		f.keepAnswer = f.answers.Get("push").Call("bind", f.answers)
		f.device.Get("lost").Call("then", f.loss.Get("push").Call("bind", f.loss))
	}
	if f.loss.Length() > 0 {
		check(fmt.Errorf("%w: %s", driver.ErrLost, f.loss.Index(0).Get("message").String()))
	}
	f.device.Call("pushErrorScope", "validation")
}

func (f *faults) unwatch() { f.device.Call("popErrorScope").Call("then", f.keepAnswer) }

// await makes a call, and waits for the browser's verdict on it.
func (f *faults) await(call func() error) error {
	f.device.Call("pushErrorScope", "validation")
	err := call()
	if answer, _ := jsx.Await(f.device.Call("popErrorScope")); answer.Truthy() {
		return errors.New(answer.Get("message").String())
	}
	return err
}

// late takes the errors that have arrived from earlier calls.
func (f *faults) late() error {
	var all []error
	for f.answers.Truthy() && f.answers.Length() > 0 {
		if answer := f.answers.Call("shift"); answer.Truthy() {
			all = append(all, fmt.Errorf("WebGPU refused an earlier call: %s", answer.Get("message").String()))
		}
	}
	return errors.Join(all...)
}
