//go:build (linux || darwin || windows) && (amd64 || arm64)

// Package wgpu is the C interface of wgpu-native, reached without cgo: its
// functions, structs and enumerations, and the ways to call it.
package wgpu

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"sync"
)

// Version is the release whose ABI this package mirrors. Only the last number may differ.
const Version = "27.0.4.0"

// PathVariable names the library, or a folder that holds it.
const PathVariable = "WGPU_NATIVE_PATH"

const advice = "Run `make setup` in a checkout of wgslgen, or get wgpu-native " + Version +
	" from conda-forge or from the releases of gfx-rs/wgpu-native and set " + PathVariable + " to its library"

var loaded struct {
	sync.Mutex
	path string
}

// Load finds the library and fills C. It returns the library's path. After a
// failure it can be tried again.
func Load() (string, error) {
	loaded.Lock()
	defer loaded.Unlock()
	if loaded.path == "" {
		path, err := loadFirst(candidates(), &C)
		if err != nil {
			return "", err
		}
		loaded.path = path
		bindByValue()
		quietWayland()
	}
	return loaded.path, nil
}

// candidates lists the places to try, in order. A path that the user gave is the only one.
func candidates() []string {
	if path := os.Getenv(PathVariable); path != "" {
		if absolute, err := filepath.Abs(path); err == nil {
			path = absolute
		}
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			return within(path)
		}
		return []string{path}
	}
	var paths []string
	if cache, err := os.UserCacheDir(); err == nil {
		paths = within(filepath.Join(cache, "wgslgen", "wgpu-native-"+Version))
	}
	if program, err := os.Executable(); err == nil {
		paths = append(paths, filepath.Join(filepath.Dir(program), libraryName()))
	}
	paths = append(paths, libraryName()) // the system's own search
	if conda := os.Getenv("CONDA_PREFIX"); conda != "" {
		paths = append(paths, within(conda)...)
	}
	if runtime.GOOS != "windows" {
		paths = append(paths, "/usr/local/lib/"+libraryName(), "/opt/homebrew/lib/"+libraryName())
	}
	return paths
}

// within lists where a release or a conda prefix keeps the library.
func within(dir string) []string {
	paths := []string{filepath.Join(dir, "lib", libraryName()), filepath.Join(dir, libraryName())}
	if runtime.GOOS == "windows" {
		paths = append(paths, filepath.Join(dir, "Library", "bin", libraryName()))
	}
	return paths
}

func libraryName() string {
	switch runtime.GOOS {
	case "darwin":
		return "libwgpu_native.dylib"
	case "windows":
		return "wgpu_native.dll"
	}
	return "libwgpu_native.so"
}

func loadFirst(paths []string, into *Functions) (string, error) {
	var tried strings.Builder
	for _, path := range paths {
		err := load(path, into)
		if err == nil {
			return path, nil
		}
		fmt.Fprintf(&tried, "\n\t%s: %v", path, err)
	}
	return "", fmt.Errorf("cannot load wgpu-native %s. %s. Tried:%s", Version, advice, &tried)
}

func load(path string, into *Functions) error {
	if _, err := os.Stat(path); filepath.IsAbs(path) && errors.Is(err, fs.ErrNotExist) {
		return fs.ErrNotExist
	}
	library, err := openLibrary(path)
	if err != nil {
		return err
	}
	if err := checkVersion(library, path); err != nil {
		return err
	}
	table := reflect.ValueOf(into).Elem()
	for field, value := range table.Fields() {
		address, err := symbol(library, "wgpu"+field.Name)
		if err != nil {
			return fmt.Errorf("it has no wgpu%s", field.Name)
		}
		value.SetUint(uint64(address))
	}
	return nil
}

func checkVersion(library uintptr, path string) error {
	get, err := symbol(library, "wgpuGetVersion")
	if err != nil {
		return errors.New("it is not wgpu-native")
	}
	v := uint32(Func(get).Call())
	if v == 0 {
		return checkUnversioned(path)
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
