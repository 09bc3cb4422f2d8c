package docs

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/wgslgen/wgslgen/internal/testenv"
	"github.com/wgslgen/wgslgen/internal/wgpulib"
)

// checkShipping follows the manual's recipe, and runs what it makes.
func checkShipping(n *newcomer) {
	recipes := commandsUnder(n.T, "install.md", "Shipping a program", 1)
	n.shell(n.project, recipes[0])
	n.runElsewhere(filepath.Join(n.project, "dist"))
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
