package wgpulib

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// OpenEmbedded is set in a program that carries the library.
var OpenEmbedded func() (Library, error)

// A Refusal says why the library was not taken from some path.
type Refusal struct {
	Path  string
	Cause error
}

// Refusals is the error of a search that found no library.
type Refusals []Refusal

func (r Refusals) Error() string {
	var text strings.Builder
	fmt.Fprintf(&text, "cannot load wgpu-native %s. %s. Tried:", Version, Advice())
	for _, refusal := range r {
		fmt.Fprintf(&text, "\n\t%s: %v", refusal.Path, refusal.Cause)
	}
	return text.String()
}

// Advice says what to do when no library is found.
func Advice() string {
	switch {
	case os.Getenv(PathVariable) != "":
		return "Correct " + PathVariable + ", or unset it and run `wgslgen setup`"
	case OpenEmbedded != nil:
		return "If the one in this program is out of date, run `wgslgen setup -embed` again and rebuild"
	}
	return "Run `wgslgen setup`, which in a Go module is `go tool wgslgen setup`, or put " + FileName(runtime.GOOS) + " beside the program"
}

// Find opens the first library of the right version that accept, which may be nil, has no
// error for. It lists the places that it tried before. If there is none, the library is zero.
func Find(accept func(Library) error) (Library, Refusals) {
	var refusals Refusals
	takes := func(library Library, path string, err error) bool {
		if err == nil && accept != nil {
			err = accept(library)
			if err != nil {
				library.Close()
			}
		}
		if err != nil {
			refusals = append(refusals, Refusal{path, err})
		}
		return err == nil
	}
	if OpenEmbedded != nil && os.Getenv(PathVariable) == "" {
		if library, err := OpenEmbedded(); takes(library, "embedded in the program", err) {
			return library, refusals
		}
	}
	for _, path := range candidates() {
		if library, err := Open(path); takes(library, path, err) {
			return library, refusals
		}
	}
	return Library{}, refusals
}

// candidates lists the places to try, in order. A path that the user gave is the only one.
func candidates() []string {
	if path := os.Getenv(PathVariable); path != "" {
		if absolute, err := filepath.Abs(path); err == nil {
			path = absolute
		}
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			return Within(path, runtime.GOOS)
		}
		return []string{path}
	}
	var paths []string
	name := FileName(runtime.GOOS)
	if cache, err := Cache(); err == nil {
		paths = Within(filepath.Join(cache, Folder), runtime.GOOS)
	}
	if program, err := os.Executable(); err == nil {
		paths = append(paths, filepath.Join(filepath.Dir(program), name))
	}
	paths = append(paths, name) // the system's own search
	if conda := os.Getenv("CONDA_PREFIX"); conda != "" {
		paths = append(paths, Within(conda, runtime.GOOS)...)
	}
	if runtime.GOOS != "windows" {
		paths = append(paths, "/usr/local/lib/"+name, "/opt/homebrew/lib/"+name)
	}
	return paths
}
