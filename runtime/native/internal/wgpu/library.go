//go:build (linux || darwin || windows) && (amd64 || arm64)

// Package wgpu is the C interface of wgpu-native, reached without cgo: its
// functions, structs and enumerations, and the ways to call it.
package wgpu

import (
	"fmt"
	"reflect"
	"sync"

	"github.com/wgslgen/wgslgen/internal/wgpulib"
)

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
		library, refusals := wgpulib.Find(C.bind)
		if library.Path == "" {
			return "", refusals
		}
		loaded.path = library.Path
		bindByValue()
		quietWayland()
	}
	return loaded.path, nil
}

// bind fills the table with a library's functions.
func (f *Functions) bind(library wgpulib.Library) error {
	for field, value := range reflect.ValueOf(f).Elem().Fields() {
		address, err := library.Symbol("wgpu" + field.Name)
		if err != nil {
			return fmt.Errorf("it has no wgpu%s", field.Name)
		}
		value.SetUint(uint64(address))
	}
	return nil
}
