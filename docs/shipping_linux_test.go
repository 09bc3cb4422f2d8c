package docs

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/wgslgen/wgslgen/internal/testenv"
	"github.com/wgslgen/wgslgen/internal/wgpulib"
)

// checkShipping follows the manual's recipes, and runs what they make.
func checkShipping(n *newcomer) {
	recipes := commandsUnder(n.T, "install.md", "Shipping a program", 2)
	n.shell(n.project, recipes[0])
	n.runElsewhere(filepath.Join(n.project, "dist"))

	n.shell(n.project, "rm -r dist\n"+recipes[1])
	n.shell(n.project, `test -z "$(gofmt -l .)"`)
	alone := n.TempDir()
	if err := os.Rename(filepath.Join(n.project, "app"), filepath.Join(alone, "app")); err != nil {
		n.Fatal(err)
	}
	if unpacked, _ := filepath.Glob(filepath.Join(n.runElsewhere(alone), "wgslgen", "embedded-*", "*.so")); len(unpacked) != 1 {
		n.Errorf("the program has unpacked %q", unpacked)
	}
}

// runElsewhere runs the program in a folder for a user who has no Go and an empty cache, and checks its picture. It returns that cache.
func (n *newcomer) runElsewhere(dir string) string {
	cache := n.TempDir()
	env := append(slices.Clone(n.env), "XDG_CACHE_HOME="+cache, "HOME="+cache, "PATH=", "CONDA_PREFIX=")
	if gpu := wgpulib.Manifests(filepath.Join(n.home, ".cache", "wgslgen", wgpulib.LavapipeFolder)); len(gpu) > 0 { // the machine has no other
		env = append(env, "VK_DRIVER_FILES="+gpu[0])
	}
	testenv.Run(n, dir, env, filepath.Join(dir, "app"))
	n.checkRings(dir)
	if err := os.Remove(filepath.Join(dir, "out.png")); err != nil {
		n.Fatal(err)
	}
	return cache
}
