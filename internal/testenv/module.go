package testenv

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// UserModule makes a folder a Go module named example.com/user that uses this
// checkout, and needs no module that the checkout does not.
func UserModule(dir string) error {
	const path = "github.com/wgslgen/wgslgen"
	for _, name := range []string{"go.mod", "go.sum"} {
		content, err := os.ReadFile(filepath.Join(Root(), name))
		if err != nil {
			return err
		}
		text := string(content)
		if name == "go.mod" {
			text = strings.Replace(text, "module "+path, "module example.com/user", 1) +
				"\nrequire " + path + " v0.0.0\n\nreplace " + path + " => " + strconv.Quote(Root()) + "\n"
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			return err
		}
	}
	return nil
}

// WriteFiles writes files, by their paths, into a folder and returns it.
func WriteFiles(t testing.TB, dir string, files map[string]string) string {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// Run runs a command in a folder with more variables in its environment, and returns what it prints.
func Run(t testing.TB, dir string, env []string, name string, args ...string) string {
	t.Helper()
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s %s: %v\n%.8000s", name, strings.Join(args, " "), err, out)
	}
	return strings.TrimSpace(string(out))
}

// Go runs the go command in a folder, and returns what it prints.
func Go(t testing.TB, dir string, args ...string) string {
	t.Helper()
	return Run(t, dir, nil, "go", args...)
}
