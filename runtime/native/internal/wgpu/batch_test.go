//go:build (linux || darwin || windows) && (amd64 || arm64)

package wgpu

import (
	"math"
	"runtime"
	"slices"
	"testing"

	"github.com/ebitengine/purego"
)

// onHeap holds what the batch points to.
var onHeap struct {
	Batch
	object Object
}

// TestBatch needs no GPU: callbacks stand in for the library's functions.
func TestBatch(t *testing.T) {
	var got []uintptr
	record := Func(purego.NewCallback(func(self, a, b, c, d, e uintptr) uintptr {
		got = append(got, self, a, b, c, d, e)
		if a%256 == 0 {
			runtime.GC()
		}
		return self + 1
	}))
	for _, portable := range []bool{false, true} {
		b, object := &onHeap.Batch, &onHeap.object
		b.Portable, *object, got = portable, 0, nil
		var want []uintptr
		for i := range uintptr(len(b.calls) + 10) {
			b.Make(object, record, object, i, math.MaxUint64)
			b.Add(record, object, 1, 2, 3, 4, 1<<40)
			want = append(want, i, i, math.MaxUint64, 0, 0, 0, i+1, 1, 2, 3, 4, 1<<40)
		}
		b.Run()
		b.Run()
		if !slices.Equal(got, want) {
			t.Errorf("portable %t: the arguments differ", portable)
		}
	}
}

func TestBatchFloats(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a callback cannot take floats")
	}
	defer func(address Func, function func(Object, float32, float32, float32, float32, float32, float32)) {
		C.RenderPassEncoderSetViewport, setViewport = address, function
	}(C.RenderPassEncoderSetViewport, setViewport)
	var got [7]float32
	C.RenderPassEncoderSetViewport = Func(purego.NewCallback(func(pass Object, a, b, c, d, e, f float32) {
		got = [7]float32{float32(pass), a, b, c, d, e, f}
	}))
	purego.RegisterFunc(&setViewport, uintptr(C.RenderPassEncoderSetViewport))
	want := [7]float32{9, -1.5, 2, 3e9, 4, 0.25, 6}
	var bits [6]uint32
	for i := range bits {
		bits[i] = math.Float32bits(want[1+i])
	}
	for _, portable := range []bool{false, true} {
		onHeap.Portable, onHeap.object, got = portable, 9, [7]float32{}
		onHeap.SetViewport(&onHeap.object, &bits)
		onHeap.Run()
		if got != want {
			t.Errorf("portable %t: got %v, want %v", portable, got, want)
		}
	}
}
