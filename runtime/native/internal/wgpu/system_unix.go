//go:build (linux || darwin) && (amd64 || arm64)

package wgpu

import (
	"bytes"
	"os"
	"runtime"
	"slices"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/wgslgen/wgslgen/internal/wgpulib"
)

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
	if setHandler := lookUp("libwayland-client.so.0", "wl_log_set_handler_client"); setHandler != 0 {
		setHandler.Call(purego.NewCallback(func() {}))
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

// RootWindow returns a connection to the X server and its root window, or zeros
// where there is none or Vulkan has no surfaces for it, which the library would
// abort on. The connection stays open, as graphics drivers keep hold of it.
var RootWindow = sync.OnceValues(func() (display, window uintptr) {
	call := func(library, name string, args ...uintptr) uintptr { return lookUp(library, name).Call(args...) }
	const xlib = "libX11.so.6"
	if os.Getenv("DISPLAY") == "" || lookUp(xlib, "XOpenDisplay") == 0 || !vulkanHas("VK_KHR_xlib_surface") {
		return 0, 0
	}
	display = call(xlib, "XOpenDisplay", 0)
	if display == 0 {
		return 0, 0
	}
	return display, call(xlib, "XDefaultRootWindow", display)
})

func vulkanHas(extension string) bool {
	type properties struct {
		name [256]byte
		_    uint32 // its version
	}
	count, all := new(uint32(256)), new([256]properties)
	list := lookUp("libvulkan.so.1", "vkEnumerateInstanceExtensionProperties")
	if list == 0 || int32(list.Call(0, uintptr(unsafe.Pointer(count)), uintptr(unsafe.Pointer(all)))) < 0 {
		return false
	}
	return slices.ContainsFunc(all[:*count], func(p properties) bool { return bytes.HasPrefix(p.name[:], []byte(extension+"\x00")) })
}

// lookUp returns a function of one of the system's libraries, or zero.
func lookUp(library, name string) Func {
	opened, err := wgpulib.OpenAny(library)
	if err != nil {
		return 0
	}
	address, _ := opened.Symbol(name)
	return Func(address)
}
