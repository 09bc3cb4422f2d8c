package runtime_test

import (
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/internal/testenv"
	"github.com/wgslgen/wgslgen/runtime/internal/fixture/rules/gen"
	"github.com/wgslgen/wgslgen/runtime/internal/sealed"
)

// TestAnEditCannotLoseTheDevice gives lavapipe a shader that was not lowered, of which wgpu-native makes invalid SPIR-V.
func TestAnEditCannotLoseTheDevice(t *testing.T) {
	device := testenv.Device(t, testDriver)
	r := &rig{T: t, dev: openOn(t, device), ledger: &ledger{Device: device}} // a ledger in between would hide that it has a spare
	r.reset()
	if !strings.Contains(r.dev.Info().Name, "llvmpipe") {
		t.Skip("invalid SPIR-V could harm a real GPU")
	}
	gen.AddFill(r.g, &inkRed, r.g.Screen())
	r.shows("RRRR")
	replace := func(result string) error {
		edited := *gen.ScreenModule
		edited.Source = strings.Replace(edited.Source, "return tone;", "return "+result+";", 1)
		return sealed.Of(r.dev).Pipelines.Replace(t.Context(), gen.ScreenModule, &edited)
	}
	if err := replace("tone + vec4f(vec3f(), 1)"); err == nil || !strings.Contains(err.Error(), "compiler fails on the edited shader") {
		t.Errorf("the error is %v", err)
	}
	r.shows("RRRR")
	must(t, replace("tone.grba"))
	r.shows("GGGG")
}
