package watch

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"
)

func TestWatcher(t *testing.T) {
	t.Chdir(t.TempDir())
	write := func(path string) error {
		return errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte("x"), 0o666))
	}
	if err := write("s/a.wgsl"); err != nil {
		t.Fatal(err)
	}
	w, err := New("s", ".wgsl")
	if err != nil {
		t.Fatal(err)
	}
	// step checks whether what has just been done is reported, and drains the reports.
	step := func(what string, want bool, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(what, err)
		}
		wait := func(patience time.Duration) error {
			ctx, cancel := context.WithTimeout(t.Context(), patience)
			defer cancel()
			return w.Wait(ctx)
		}
		if want {
			if err := wait(10 * time.Second); err != nil {
				t.Fatalf("%s: %v", what, err)
			}
		}
		for wait(4*settle) == nil {
			if !want {
				t.Fatalf("%s was reported", what)
			}
		}
	}
	step("other files", false, errors.Join(write("s/notes.txt"), write("s/.#a.wgsl"), write("s/.git/b.wgsl"), write("beside.wgsl")))
	step("a save", true, write("s/a.wgsl"))
	for range 2 {
		step("a save by rename", true, errors.Join(write("s/a.tmp"), os.Rename("s/a.tmp", "s/a.wgsl")))
	}
	step("a new subfolder", true, write("s/x/y/b.wgsl"))
	step("a save in it", true, write("s/x/y/b.wgsl"))
	step("renaming it", true, os.Rename("s/x", "s/z"))
	step("a save under the new name", true, write("s/z/y/b.wgsl"))
	step("a removal", true, os.Remove("s/a.wgsl"))
	if runtime.GOOS != "windows" { // where making a link takes a privilege
		step("a link into a hidden folder", true, errors.Join(write("s/.store/c.wgsl"), os.Symlink(".store/c.wgsl", "s/c.wgsl")))
		step("a save through it", true, write("s/c.wgsl"))
		step("a link to a hidden folder", true, errors.Join(write("s/.lib/d.wgsl"), os.Symlink(".lib", "s/lib")))
		step("a save in that", true, write("s/lib/d.wgsl"))
	}
	step("a package that is not used", false, write("noise/e.wgsl"))
	step("a broken project file", true, write("wesl.toml"))
	step("mending it", true, os.WriteFile("wesl.toml", []byte("root = 's'\ndependencies.noise.path = 'noise'"), 0o666))
	step("a save in its package", true, write("noise/e.wgsl"))
	step("removing the folder", true, os.RemoveAll("s"))
	step("making it again", true, write("s/a.wgsl"))
	step("a save in the new folder", true, write("s/a.wgsl"))
	if err := errors.Join(w.Close(), w.Wait(t.Context())); !errors.Is(err, fs.ErrClosed) {
		t.Errorf("Wait after Close returned %v", err)
	}
}
