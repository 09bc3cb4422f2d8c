// Package testscripts tests the command as users run it. Each .txtar file is a
// script for testscript. Run go test -update to rewrite the expected output.
package testscripts

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	_ "github.com/wgslgen/wgslgen/emit" // so that a change to it runs these tests again
	"github.com/wgslgen/wgslgen/internal/testenv"
)

var update = flag.Bool("update", false, "rewrite the expected output in the scripts")

// buildCommand builds wgslgen, and returns its path.
func buildCommand(t testing.TB) string {
	dir, source := t.TempDir(), filepath.Join(testenv.Root(), "cmd", "wgslgen")
	if _, err := os.ReadDir(source); err != nil { // the test cache notes what is read
		t.Fatal(err)
	}
	testenv.Go(t, source, "build", "-buildvcs=false", "-o", dir, ".")
	return filepath.Join(dir, "wgslgen")
}

func TestScripts(t *testing.T) {
	t.Parallel()
	command := buildCommand(t)
	caches := strings.Split(testenv.Go(t, ".", "env", "GOCACHE", "GOMODCACHE"), "\n")
	testscript.Run(t, testscript.Params{
		Dir:           ".",
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			if runtime.GOOS == "windows" {
				env.Setenv("WGSLGEN", command) // for withSlashes
			} else {
				env.Setenv("PATH", filepath.Dir(command)+string(os.PathListSeparator)+env.Getenv("PATH"))
			}
			env.Setenv("GOCACHE", caches[0])
			env.Setenv("GOMODCACHE", caches[1])
			env.Setenv("GOPROXY", "off")
			return testenv.UserModule(env.WorkDir)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": status, "await": await, "replace": replace, "windows": windows},
	})
}

// status N COMMAND... runs a command that must exit with the status N.
func status(ts *testscript.TestScript, _ bool, args []string) {
	got := "<nil>"
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		got = fmt.Sprint(err)
	}
	if got != "exit status "+args[0] {
		ts.Fatalf("got %s, want exit status %s", got, args[0])
	}
}

// replace PATTERN TEXT FILE replaces each match in a file. TEXT can have \n.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	old := ts.ReadFile(args[2])
	edited := regexp.MustCompile(args[0]).ReplaceAllLiteralString(old, strings.ReplaceAll(args[1], `\n`, "\n"))
	if edited == old {
		ts.Fatalf("%s has no match for %s", args[2], args[0])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[2]), []byte(edited), 0o666))
}

// await PATTERN FILE waits until a file matches, or with ! until it is gone or does not.
func await(ts *testscript.TestScript, negated bool, args []string) {
	pattern := regexp.MustCompile(args[0])
	for deadline := time.Now().Add(20 * time.Second); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if content, _ := os.ReadFile(ts.MkAbs(args[1])); pattern.Match(content) != negated {
			return
		}
	}
	ts.Fatalf("gave up waiting")
}

// windows FILE saves a file again with a byte-order mark and CRLF.
func windows(ts *testscript.TestScript, _ bool, args []string) {
	text := "\ufeff" + strings.ReplaceAll(ts.ReadFile(args[0]), "\n", "\r\n")
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o666))
}
