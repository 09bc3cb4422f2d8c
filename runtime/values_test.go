package runtime_test

import (
	"maps"
	"testing"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/impl"
)

func TestFloat16HasTheBitsOfAnF16(t *testing.T) {
	for value, bits := range map[float32]uint16{1: 0x3c00, -2: 0xc000, 65504: 0x7bff, 0x1p-24: 1} {
		h := gpu.ToFloat16(value)
		if got := *(*uint16)(unsafe.Pointer(&h)); got != bits || h.Float32() != value {
			t.Errorf("%v has the bits %#x and the value %v, want %#x", value, got, h, bits)
		}
	}
}

func TestPaddedMatrices(t *testing.T) {
	flat := mgl32.Mat3{1, 2, 3, 4, 5, 6, 7, 8, 9}
	m := gpu.PadMat3x3(flat)
	if want := (gpu.Mat3x3[float32]{{1, 2, 3, 0}, {4, 5, 6, 0}, {7, 8, 9, 0}}); m != want || m.Flat() != flat {
		t.Errorf("padded to %v and back to %v", m, m.Flat())
	}
	if m := gpu.PadMat2x3([6]float32(flat[:])); m[1].Flat() != [3]float32{4, 5, 6} || m.Flat() != [6]float32(flat[:]) {
		t.Errorf("padded to %v and back to %v", m, m.Flat())
	}
	if m := gpu.PadMat4x3([12]float32{9: 1, 2, 3}); m[3] != gpu.PadVec3(mgl32.Vec3{1, 2, 3}) || m.Flat()[11] != 3 {
		t.Errorf("padded to %v and back to %v", m, m.Flat())
	}
}

func TestOverrideIfSet(t *testing.T) {
	var s desc.State
	impl.OverrideIfSet(&s, "unset", (*float32)(nil))
	impl.OverrideIfSet(&s, "on", new(true))
	impl.OverrideIfSet(&s, "off", new(false))
	impl.OverrideIfSet(&s, "f", new(float32(0.5)))
	impl.OverrideIfSet(&s, "i", new(int32(-3)))
	impl.OverrideIfSet(&s, "u", new(uint32(1<<32-1)))
	if want := map[string]float64{"on": 1, "off": 0, "f": 0.5, "i": -3, "u": 1<<32 - 1}; !maps.Equal(s.Overrides, want) {
		t.Errorf("got %v, want %v", s.Overrides, want)
	}
}
