package testscripts

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestMain puts withSlashes on the scripts' PATH in place of the command, so that they expect the same output on every system.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"wgslgen": withSlashes}) }

// backslashedPath leaves out the escapes of JSON, by taking only the names of the files that wgslgen reads and writes.
var backslashedPath = regexp.MustCompile(`(?i)[\w.@-]+(\\{1,2}[\w.@-]+)+\.(wgsl|wesl|toml|go)\b`)

// backslashes matches a separator, which JSON doubles.
var backslashes = regexp.MustCompile(`\\+`)

// withSlashes runs the real command, and prints its output with slashes in the paths.
func withSlashes() {
	var stdout, stderr bytes.Buffer
	command := exec.Command(os.Getenv("WGSLGEN"), os.Args[1:]...)
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, &stdout, &stderr
	if err := command.Run(); command.ProcessState == nil {
		fmt.Fprintln(&stderr, err)
	}
	slashed := func(path []byte) []byte { return backslashes.ReplaceAll(path, []byte("/")) }
	fmt.Fprintf(os.Stdout, "%s", backslashedPath.ReplaceAllFunc(stdout.Bytes(), slashed))
	fmt.Fprintf(os.Stderr, "%s", backslashedPath.ReplaceAllFunc(stderr.Bytes(), slashed))
	os.Exit(command.ProcessState.ExitCode())
}
