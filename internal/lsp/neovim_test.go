package lsp

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/internal/testenv"
)

// neovim returns the editor that scripts/setup.sh installs, or else that on the path.
func neovim(t *testing.T) string {
	cache, _ := os.UserCacheDir() // without one, the path is searched
	nvim, err := exec.LookPath(filepath.Join(cache, "wgslgen", "neovim", "bin", "nvim"))
	if err != nil {
		nvim, err = exec.LookPath("nvim")
	}
	if err != nil && runtime.GOOS != "linux" {
		t.Skip("scripts/setup.sh installs Neovim only on Linux")
	} else if err != nil {
		testenv.Missing(t, "Neovim", err)
	}
	return nvim
}

func TestInNeovim(t *testing.T) {
	nvim, home := neovim(t), t.TempDir()
	testenv.Go(t, testenv.Root(), "build", "-o", home, "./cmd/wgslgen")
	manual, err := os.ReadFile(filepath.Join(testenv.Root(), "docs", "editors.md"))
	if err != nil {
		t.Fatal(err)
	}
	_, setup, _ := strings.Cut(string(manual), "```lua\n")
	setup, _, _ = strings.Cut(setup, "```")
	config := filepath.Join(folderOf(t, map[string]string{"init.lua": setup}), "init.lua")

	command := exec.Command(nvim, "--headless", "-n", "-i", "NONE", "-u", config, "-l", filepath.Join(testenv.Root(), "internal", "lsp", "testdata", "neovim.lua"))
	command.Dir = folderOf(t, game)
	command.Env = append(command.Environ(), "PATH="+home+string(os.PathListSeparator)+os.Getenv("PATH"),
		"XDG_CONFIG_HOME="+home, "XDG_DATA_HOME="+home, "XDG_STATE_HOME="+home)
	if output, err := command.CombinedOutput(); err != nil || !strings.Contains(string(output), "all done") {
		t.Fatalf("%v\n%s", err, output)
	}
}
