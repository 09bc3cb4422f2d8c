package wgpulib

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Library is a shared library that is loaded.
type Library struct {
	Path   string // empty if there is no library
	handle uintptr
}

// Open loads wgpu-native from an absolute path, or by a name that the system searches for.
// A library that it refuses is unloaded again, as Windows would keep its file locked.
func Open(path string) (Library, error) {
	if _, err := os.Stat(path); filepath.IsAbs(path) && errors.Is(err, fs.ErrNotExist) {
		return Library{}, fs.ErrNotExist
	}
	library, err := OpenAny(path)
	if err != nil {
		return Library{}, err
	}
	if err := library.checkVersion(); err != nil {
		library.Close()
		return Library{}, err
	}
	return library, nil
}

// OpenAny loads a library of any kind.
func OpenAny(path string) (Library, error) {
	handle, err := load(path)
	if err != nil {
		return Library{}, err
	}
	return Library{path, handle}, nil
}

func (l Library) checkVersion() error {
	get, err := l.Symbol("wgpuGetVersion")
	if err != nil {
		return errors.New("it is not wgpu-native")
	}
	v := uint32(call(get))
	if v == 0 {
		return checkUnversioned(l.Path)
	}
	release := fmt.Sprintf("%d.%d.%d.", byte(v>>24), byte(v>>16), byte(v>>8))
	if !strings.HasPrefix(Version, release) {
		return fmt.Errorf("it is version %s%d", release, byte(v))
	}
	return nil
}

// checkUnversioned checks a library that was built with no version, as Homebrew's
// is. Rust leaves the paths of its sources in it, and those have the version of wgpu.
func checkUnversioned(path string) error {
	major, _, _ := strings.Cut(Version, ".")
	if filepath.IsAbs(path) {
		if content, err := os.ReadFile(path); err == nil && bytes.Contains(content, []byte("wgpu-core-"+major+".")) {
			return nil
		}
	}
	return fmt.Errorf("it reports no version, and is not seen to be built from wgpu %s", major)
}
