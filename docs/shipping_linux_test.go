package docs

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/internal/testenv"
)

// TestShipping ships the README's program, and runs it where `make setup` has installed no library.
func TestShipping(t *testing.T) {
	if os.Getenv("WGPU_NATIVE_PATH") != "" {
		t.Skip("the recipe copies the library from where `make setup` puts it")
	}
	r := readmeProgram(t)
	r.commands = strings.Replace(r.commands, "go run .\n", "", 1)
	r.mustRun()
	for _, b := range readBlocks(t, "recipes.md") {
		if b.language == "sh" {
			testenv.Run(t, r.dir, []string{"GOPROXY=off", "GOWORK=off"}, "sh", "-ec", b.text)
		}
	}

	cache, err := os.UserCacheDir()
	if err != nil {
		t.Fatal(err)
	}
	bare := testenv.WriteFiles(t, t.TempDir(), map[string]string{"wgslgen/empty": ""})
	gpus, _ := filepath.Glob(filepath.Join(cache, "wgslgen", "lavapipe-*")) // the machine may have no other
	for _, gpu := range gpus {
		if err := os.Symlink(gpu, filepath.Join(bare, "wgslgen", filepath.Base(gpu))); err != nil {
			t.Fatal(err)
		}
	}
	app := exec.CommandContext(t.Context(), filepath.Join(r.dir, "dist", "app"))
	app.Dir, app.Env = r.dir, append(os.Environ(), "XDG_CACHE_HOME="+bare, "LD_DEBUG=libs")
	out, err := app.CombinedOutput()
	if err != nil || !strings.Contains(string(out), filepath.Join("dist", "libwgpu_native.so")) {
		t.Fatalf("the program gives %v, or does not load the library beside it:\n%s", err, out[max(0, len(out)-2000):])
	}
	checkRings(r)
}
