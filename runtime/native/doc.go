// Package native is the driver for wgpu-native, which runs WebGPU on Vulkan,
// Metal and Direct3D 12. It needs no cgo: it loads the shared library
// as the program runs, from the path in WGPU_NATIVE_PATH, or else from where
// `make setup` put it, the program's folder and the system's usual places.
//
//	dev, err := gpu.Open(ctx, native.Driver{})
package native

// Driver opens the fastest GPU. It fills [driver.Driver].
type Driver struct{}

// GPU describes one of a machine's GPUs, as one back end sees it.
type GPU struct {
	Name    string // such as "NVIDIA GeForce RTX 4070"
	Driver  string // the version of the system's driver, in its own words
	Backend string // "vulkan", "metal" or "d3d12"
	Kind    Kind
}

// Kind is the kind of a GPU.
type Kind string

// The kinds of GPU.
const (
	Discrete   Kind = "discrete"
	Integrated Kind = "integrated"
	Software   Kind = "software" // it runs on the CPU
	Unknown    Kind = "unknown"
)
