package main

import (
	"slices"
	"testing"

	"github.com/wgslgen/wgslgen/examples/internal/exampletest"
	"github.com/wgslgen/wgslgen/internal/browsertest"
	gpu "github.com/wgslgen/wgslgen/runtime"
)

func TestSort(t *testing.T) {
	exampletest.EachSize(t, func(t *testing.T, dev *gpu.Device, n int) {
		for _, mask := range []uint32{0xffffffff, 0x80000101} { // the second leaves many keys equal
			keys := randomKeys(n)
			for i := range keys {
				keys[i] &= mask
			}
			want := slices.Clone(keys)
			slices.Sort(want)
			if err := Sort(t.Context(), dev, keys); err != nil || !slices.Equal(keys, want) {
				t.Errorf("with the mask %#x, the keys differ from Go's: %v", mask, err)
			}
		}
	})
}

func TestInBrowser(t *testing.T) { browsertest.Run(t) }

func BenchmarkSort(b *testing.B) {
	exampletest.Race(b, randomKeys, func(dev *gpu.Device, keys []uint32) error { return Sort(b.Context(), dev, keys) }, slices.Sort)
}
