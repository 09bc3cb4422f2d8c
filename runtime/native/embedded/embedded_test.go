//go:build (linux || darwin) && (amd64 || arm64)

package embedded

import (
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/wgslgen/wgslgen/internal/testenv"
	"github.com/wgslgen/wgslgen/internal/wgpulib"
)

const source = "unsigned wgpuGetVersion(void) { return 0x1b000400; } "

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// carry registers a library for a user with an empty home and temporary folder. It returns that home.
func carry(t *testing.T, content []byte, checksum [32]byte) string {
	home, err := filepath.EvalSymlinks(t.TempDir())
	must(t, errors.Join(err, os.Chmod(home, 0o700), os.Mkdir(home+"/tmp", 0o700)))
	for name, value := range map[string]string{"HOME": home, "TMPDIR": home + "/tmp", "XDG_CACHE_HOME": "", wgpulib.PathVariable: ""} {
		t.Setenv(name, value)
	}
	var packed strings.Builder
	packer := gzip.NewWriter(&packed)
	_, err = packer.Write(content)
	must(t, errors.Join(err, packer.Close()))
	Register(packed.String(), fmt.Sprintf("%x", checksum))
	t.Cleanup(func() { wgpulib.OpenEmbedded = nil })
	return home
}

// load returns the path of the library that the driver would take, which must be the one that is carried.
func load(t *testing.T) string {
	t.Helper()
	library, refusals := wgpulib.Find(func(l wgpulib.Library) error {
		_, err := l.Symbol("carried")
		return err
	})
	if len(refusals) > 0 {
		t.Error(refusals)
		return ""
	}
	library.Close()
	return library.Path
}

func TestUnpacking(t *testing.T) {
	content, other := testenv.SharedLibrary(t, source+"int carried;"), testenv.SharedLibrary(t, source)
	home := carry(t, content, sha256.Sum256(content))
	var first sync.WaitGroup
	for range 4 {
		first.Go(func() { load(t) })
	}
	first.Wait()
	path := load(t)
	unpacked, err := os.Stat(path)
	must(t, err)
	if again, _ := os.Stat(load(t)); !os.SameFile(unpacked, again) || unpacked.Mode().Perm() != 0o700 {
		t.Errorf("%s is unpacked again, or has the mode %v", path, unpacked.Mode())
	}

	for damage, do := range map[string]func() error{
		"another library": func() error { return os.WriteFile(path, other, 0o700) },
		"cut short":       func() error { return os.Truncate(path, 1000) },
		"open to all":     func() error { return os.Chmod(path, 0o777) },
		"a link":          func() error { return errors.Join(os.Rename(path, home+"/moved"), os.Symlink(home+"/moved", path)) },
	} {
		must(t, do())
		got := load(t)
		if info, err := os.Lstat(path); err != nil || got != path || info.Mode() != 0o700 {
			t.Errorf("a copy that is %s is not replaced", damage)
		}
	}

	wantTemporary := func(when string) {
		t.Helper()
		got := load(t)
		if left, _ := os.ReadDir(home + "/tmp"); !strings.HasPrefix(got, home+"/tmp/") || len(left) > 0 {
			t.Errorf("with %s, the library is %s, and %v is left", when, got, left)
		}
	}
	for _, dir := range []string{filepath.Dir(path), filepath.Dir(filepath.Dir(path))} {
		must(t, os.Chmod(dir, 0o777))
		wantTemporary(dir + " open to all")
		must(t, os.Chmod(dir, 0o700))
	}
	t.Setenv("HOME", "")
	wantTemporary("no home")
	must(t, os.Chmod(home+"/tmp", 0o777))
	if _, err := wgpulib.OpenEmbedded(); err == nil || !strings.Contains(err.Error(), "other users can write to "+home+"/tmp") {
		t.Errorf("with no private folder, the error is %v", err)
	}
}

func TestWrongLibrary(t *testing.T) {
	old := testenv.SharedLibrary(t, "unsigned wgpuGetVersion(void) { return 0x19000202; }")
	for cause, checksum := range map[string][32]byte{"it is version 25.0.2.2": sha256.Sum256(old), errChanged.Error(): {}} {
		t.Run(cause, func(t *testing.T) {
			carry(t, old, checksum)
			_, refusals := wgpulib.Find(func(wgpulib.Library) error { return errors.ErrUnsupported })
			if refusals[0].Cause.Error() != cause || !strings.Contains(refusals.Error(), "wgslgen setup -embed") {
				t.Error(refusals)
			}
		})
	}
}
