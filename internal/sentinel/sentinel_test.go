package sentinel_test

import (
	"testing"

	"github.com/wgslgen/wgslgen/internal/sentinel"
	"github.com/wgslgen/wgslgen/reflect"
)

func TestHidesOnlyWhatADeferredOverrideWouldMiss(t *testing.T) {
	for scalar, value := range map[string]float64{"i32": -1985229329, "u32": 4275878551, "f32": float64(float32(-1.6180339e37))} {
		for initializer, deferred := range map[string]bool{scalar + "(sign(f32(a)))": true, "a": false} {
			m, err := reflect.Parse("a.wgsl", []byte("override a: "+scalar+" = 3; override b = "+initializer+";"))
			if err != nil {
				t.Fatal(err)
			}
			lowered, err := m.Lower("a.wgsl")
			if err != nil {
				t.Fatal(err)
			}
			source := lowered.Source
			if got := sentinel.Hides(source, value); got != deferred || sentinel.Hides(source, value/2) {
				t.Errorf("Hides(%q, %v) = %v, and for half of that value it must be false", source, value, got)
			}
		}
	}
}
