package browser

import (
	"context"
	"errors"
	"syscall/js"

	"github.com/wgslgen/wgslgen/runtime/internal/handles"
)

// dict is a JavaScript object literal.
type dict = map[string]any

var (
	jsArray      = js.Global().Get("Array")
	jsUint8Array = js.Global().Get("Uint8Array")
)

// array converts a slice to a JavaScript array literal.
func array[T any](items []T, convert func(T) any) []any {
	converted := make([]any, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// enum converts a name to JavaScript. The empty one leaves WebGPU's default.
func enum[S ~string](name S) any {
	if name == "" {
		return js.Undefined()
	}
	return string(name)
}

// texts returns the strings of a JavaScript array or set.
func texts[S ~string](iterable js.Value) []S {
	if !iterable.Truthy() {
		return nil
	}
	items := jsArray.Call("from", iterable)
	all := make([]S, items.Length())
	for i := range all {
		all[i] = S(items.Index(i).String())
	}
	return all
}

// try runs calls into JavaScript, and returns what they throw.
func try(calls func()) (err error) {
	defer func() {
		switch thrown := recover().(type) {
		case nil:
		case js.Error:
			err = scriptError(thrown.Value)
		case *js.ValueError:
			err = thrown
		case handles.Unknown:
			err = thrown
		default:
			panic(thrown)
		}
	}()
	calls()
	return nil
}

func scriptError(thrown js.Value) error {
	if thrown.Type() == js.TypeObject && thrown.Get("message").Truthy() {
		thrown = thrown.Get("message")
	}
	return errors.New(js.Global().Call("String", thrown).String())
}

// await parks the goroutine until a promise is settled.
func await(ctx context.Context, promise js.Value) (js.Value, error) {
	var (
		value           js.Value
		err             error
		resolve, reject js.Func
	)
	settled := make(chan struct{})
	settle := func() {
		resolve.Release()
		reject.Release()
		close(settled)
	}
	resolve = js.FuncOf(func(_ js.Value, args []js.Value) any { value = args[0]; settle(); return nil })
	reject = js.FuncOf(func(_ js.Value, args []js.Value) any { err = scriptError(args[0]); settle(); return nil })
	promise.Call("then", resolve, reject)
	select {
	case <-settled:
		return value, err
	case <-ctx.Done():
		return js.Undefined(), ctx.Err()
	}
}

// staging is JavaScript memory that Go copies into, kept between frames.
type staging struct {
	bytes js.Value
	size  int
}

// fill returns a Uint8Array that starts with data.
func (s *staging) fill(data []byte) js.Value {
	if len(data) >= s.size {
		s.size = (len(data) + len(data)/2 + 1024) &^ 7 // whole float64s
		s.bytes = jsUint8Array.New(s.size)
	}
	js.CopyBytesToJS(s.bytes, data)
	return s.bytes
}
