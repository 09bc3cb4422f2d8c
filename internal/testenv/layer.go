package testenv

import (
	"os"
	"path/filepath"
	"testing"
)

// layerSettings mutes two rules of SPIR-V that wgpu's shader compiler breaks whatever the
// WGSL: a stride on the type of a local array, and a storage class on a relaxed atomic.
const layerSettings = `
khronos_validation.message_id_filter = VUID-StandaloneSpirv-None-10684,VUID-StandaloneSpirv-MemorySemantics-10871
khronos_validation.debug_action = VK_DBG_LAYER_ACTION_LOG_MSG
`

// ValidationLayer returns the environment in which a process runs under Vulkan's validation layer, with more lines for its file of settings.
func ValidationLayer(t *testing.T, settings string) []string {
	t.Helper()
	cache, _ := os.UserCacheDir()
	prefix := filepath.Join(cache, "wgslgen", "validation-layers")
	if _, err := os.Stat(prefix); err != nil {
		Missing(t, "Vulkan's validation layer, which `make test` installs", err)
	}
	return []string{
		"VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation",
		"VK_LAYER_SETTINGS_PATH=" + WriteFiles(t, t.TempDir(), map[string]string{"vk_layer_settings.txt": layerSettings + settings}),
		"VK_LAYER_PATH=" + prefix + "/share/vulkan/explicit_layer.d", "LD_LIBRARY_PATH=" + prefix + "/lib",
	}
}
