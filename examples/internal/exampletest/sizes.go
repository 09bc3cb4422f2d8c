package exampletest

import (
	"flag"
	"fmt"
	"testing"

	"github.com/wgslgen/wgslgen/examples/internal/app"
	"github.com/wgslgen/wgslgen/internal/testenv"
	gpu "github.com/wgslgen/wgslgen/runtime"
)

var large = flag.Bool("large", false, "also check millions of elements, which is slow on a software GPU")

// Portable returns a device with WebGPU's default limits and no features, which is closed when the test ends.
func Portable(t testing.TB) *gpu.Device {
	portable := app.Driver
	portable.Portable = true
	dev, err := gpu.Open(t.Context(), testenv.Opened{Device: testenv.Device(t, portable)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { dev.Close() })
	return dev
}

// EachSize runs a test for numbers of elements around the edges of blocks and workgroups.
func EachSize(t *testing.T, test func(t *testing.T, dev *gpu.Device, n int)) {
	dev, sizes := Portable(t), []int{0, 1, 2, 63, 64, 65, 256, 257, 4097, 70_001}
	if *large {
		sizes = append(sizes, 1<<20+1, 65535*64+1, 10_000_000)
	}
	for _, n := range sizes {
		t.Run(fmt.Sprint(n), func(t *testing.T) { test(t, dev, n) })
	}
}

// Race times two ways to work on a slice, by the clock, each time from the same input.
func Race[E any](b *testing.B, input func(n int) []E, onGPU func(*gpu.Device, []E) error, inGo func([]E)) {
	dev := Portable(b)
	for _, n := range []int{1000, 100_000, 1_000_000, 10_000_000} {
		measure := func(name string, work func([]E) error) {
			b.Run(fmt.Sprint(n, "/", name), func(b *testing.B) {
				given, data := input(n), make([]E, n)
				once := func() {
					copy(data, given)
					if err := work(data); err != nil {
						b.Fatal(err)
					}
				}
				once() // makes the pipelines
				for b.Loop() {
					once()
				}
			})
		}
		measure("gpu", func(data []E) error { return onGPU(dev, data) })
		measure("go", func(data []E) error { inGo(data); return nil })
	}
}
