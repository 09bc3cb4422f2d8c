// Package native is the driver for wgpu-native, which runs WebGPU on Vulkan,
// Metal and Direct3D 12. It needs no cgo: it loads the shared library
// as the program runs, from the path in WGPU_NATIVE_PATH, or else from where
// `make setup` put it, the program's folder and the system's usual places.
//
//	dev, err := gpu.Open(ctx, native.Driver{})
package native

// Driver opens the fastest GPU. It fills [driver.Driver].
type Driver struct{}
