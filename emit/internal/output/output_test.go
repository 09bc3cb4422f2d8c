package output

import (
	"os"
	"path/filepath"
	"testing"
)

// Only Windows makes this hard: see make wine.
func TestFilesThatAreOpen(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	generate := func(files map[string][]byte) {
		t.Helper()
		changes, err := Changes(dir, files)
		must(err)
		must(Apply(dir, changes))
	}
	long, short := []byte(Header+"\npackage longer\n"), []byte(Header+"\npackage p\n")
	generate(map[string][]byte{"kept.wgsl.go": long, "gone.wgsl.go": long})
	kept, err := os.Open(filepath.Join(dir, "kept.wgsl.go"))
	must(err)
	gone, err := os.Open(filepath.Join(dir, "gone.wgsl.go"))
	must(err)

	files := map[string][]byte{"kept.wgsl.go": short}
	generate(files)
	if changes, err := Changes(dir, files); err != nil || len(Diff(changes)) > 0 {
		t.Errorf("the folder is stale: %v\n%s", err, Diff(changes))
	}

	must(kept.Close())
	must(gone.Close())
	generate(files)
	if entries, err := os.ReadDir(dir); err != nil || len(entries) != 1 {
		t.Errorf("once they are closed, the folder has %v (%v), want only kept.wgsl.go", entries, err)
	}
}
