//go:build !js

package browsertest

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/wgslgen/wgslgen/internal/testenv"
)

// Run builds the tests of the package under test for GOOS=js, and runs them in
// the browser. flags are for that test binary, such as "-test.run=Canvas".
func Run(t *testing.T, flags ...string) {
	t.Helper()
	if _, err := find(); err != nil && firefox() == "" {
		testenv.Missing(t, "a browser", err)
	}
	binary := filepath.Join(t.TempDir(), "test.wasm")
	goForJS(t, "test", "-c", "-vet=off", "-ldflags=-s", "-o", binary, ".")
	dependOnSources(t)

	args := []string{binary, "-test.v", fmt.Sprint("-test.short=", testing.Short())}
	if deadline, ok := t.Deadline(); ok {
		args = append(args, fmt.Sprint("-test.timeout=", time.Until(deadline)*9/10))
	}
	var out bytes.Buffer
	err := Exec(t.Context(), append(args, flags...), &out)
	t.Logf("in the browser:\n%s", &out)
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(out.String(), "--- PASS") {
		t.Fatal("no test ran in the browser")
	}
}

// dependOnSources looks at every source folder of the GOOS=js build. go test
// notes that, and so drops its cached result when one of their files changes.
func dependOnSources(t *testing.T) {
	for dir := range strings.Lines(goForJS(t, "list", "-deps", "-test", "-f", "{{if not .Standard}}{{.Dir}}{{end}}", ".")) {
		if _, err := os.ReadDir(strings.TrimSpace(dir)); err != nil {
			t.Fatal(err)
		}
	}
}

func goForJS(t *testing.T, args ...string) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "GOOS=js", "GOARCH=wasm"), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("GOOS=js %v: %v\n%s", cmd, err, &stderr)
	}
	return string(out)
}
