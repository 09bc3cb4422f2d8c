package examples

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/internal/testenv"
	"github.com/wgslgen/wgslgen/runtime/native"
)

// layerSettings turns on the checks of synchronisation, between command buffers too, and has the layer
// say at its start that they are on.
const layerSettings = `
khronos_validation.validate_sync = true
khronos_validation.syncval_submit_time_validation = true
khronos_validation.report_flags = error,warn,info
khronos_validation.log_filename = stdout
`

// TestCleanUnderValidationLayer has Vulkan's validation layer watch each example draw its picture.
func TestCleanUnderValidationLayer(t *testing.T) {
	testenv.Device(t, native.Driver{})
	layer, dir := testenv.ValidationLayer(t, layerSettings), t.TempDir()
	mains, _ := filepath.Glob("*/main.go")
	build := []string{"build", "-ldflags=-s", "-o", dir + string(os.PathSeparator)}
	var names []string
	for _, main := range mains {
		if name := filepath.Dir(main); name != "web" {
			names, build = append(names, name), append(build, "./"+name)
		}
	}
	if len(names) == 0 {
		t.Fatal("there are no examples")
	}
	testenv.Run(t, ".", []string{"CGO_ENABLED=0"}, "go", build...)
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			output := testenv.Run(t, dir, layer, filepath.Join(dir, name), "-o", name+".png", "-width=64", "-height=48")
			if !strings.Contains(output, "SYNCHRONIZATION_VALIDATION") {
				t.Errorf("the layer did not announce its checks: %.500q", output)
			}
			if strings.Contains(output, "Validation Error") || strings.Contains(output, "Validation Warning") {
				t.Errorf("%.4000s", output)
			}
		})
	}
}
