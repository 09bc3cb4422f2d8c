//go:build (linux || darwin) && (amd64 || arm64)

package wgpu

import (
	"os"
	"runtime"
	"sync"

	"github.com/ebitengine/purego"
)

func openLibrary(path string) (uintptr, error) {
	return purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_LOCAL)
}

func symbol(library uintptr, name string) (uintptr, error) { return purego.Dlsym(library, name) }

var pthreadSelf = sync.OnceValue(func() (self func() uintptr) {
	purego.RegisterLibFunc(&self, purego.RTLD_DEFAULT, "pthread_self")
	return self
})

// Thread identifies the calling thread.
func Thread() uintptr { return pthreadSelf()() }

// quietWayland stops libwayland from printing that XDG_RUNTIME_DIR is unset
// when a graphics driver looks for a display. It acts only where the process
// cannot reach a compositor, so no other message is lost.
func quietWayland() {
	if runtime.GOOS != "linux" || os.Getenv("XDG_RUNTIME_DIR")+os.Getenv("WAYLAND_DISPLAY")+os.Getenv("WAYLAND_SOCKET") != "" {
		return
	}
	wayland, err := openLibrary("libwayland-client.so.0")
	if err != nil {
		return
	}
	if setHandler, err := symbol(wayland, "wl_log_set_handler_client"); err == nil {
		Func(setHandler).Call(purego.NewCallback(func() {}))
	}
}

// AppendEnv adds to a list in the environment that C code sees. Go keeps its
// own copy, so os.Getenv and child processes see no change.
func AppendEnv(name, item, separator string) {
	var getenv func(name string) string
	var setenv func(name, value string, overwrite int32) int32
	purego.RegisterLibFunc(&getenv, purego.RTLD_DEFAULT, "getenv")
	purego.RegisterLibFunc(&setenv, purego.RTLD_DEFAULT, "setenv")
	if list := getenv(name); list != "" {
		item = list + separator + item
	}
	setenv(name, item, 1)
}
