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
// say at its start that they are on. It mutes two rules of SPIR-V that wgpu's shader compiler breaks
// whatever the WGSL: a stride on the type of a local array, and a storage class on a relaxed atomic.
const layerSettings = `
khronos_validation.validate_sync = true
khronos_validation.syncval_submit_time_validation = true
khronos_validation.message_id_filter = VUID-StandaloneSpirv-None-10684,VUID-StandaloneSpirv-MemorySemantics-10871
khronos_validation.report_flags = error,warn,info
khronos_validation.debug_action = VK_DBG_LAYER_ACTION_LOG_MSG
khronos_validation.log_filename = stdout
`

// TestCleanUnderValidationLayer has Vulkan's validation layer watch each example draw its picture.
func TestCleanUnderValidationLayer(t *testing.T) {
	testenv.Device(t, native.Driver{})
	cache, _ := os.UserCacheDir()
	prefix := filepath.Join(cache, "wgslgen", "validation-layers")
	if _, err := os.Stat(prefix); err != nil {
		testenv.Missing(t, "Vulkan's validation layer, which `make test` installs", err)
	}
	dir := testenv.WriteFiles(t, t.TempDir(), map[string]string{"vk_layer_settings.txt": layerSettings})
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
	layer := []string{
		"VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation", "VK_LAYER_SETTINGS_PATH=" + dir,
		"VK_LAYER_PATH=" + prefix + "/share/vulkan/explicit_layer.d", "LD_LIBRARY_PATH=" + prefix + "/lib",
	}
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
