// Package native is the driver for wgpu-native, which runs WebGPU on Vulkan,
// Metal and Direct3D 12. It needs no cgo: it loads the shared library
// as the program runs, from the path in WGPU_NATIVE_PATH, or else from where
// `wgslgen setup` put it, the program's folder and the system's usual places.
//
//	dev, err := gpu.Open(ctx, native.Driver{})
package native

// Driver opens a GPU. It fills [driver.Driver]. The zero value takes the
// fastest that can draw on a window, with every feature and its best limits.
type Driver struct {
	// Name takes only a GPU whose name contains it, in either case. See [Driver.GPUs].
	Name string
	// LowPower prefers an integrated GPU to a discrete one.
	LowPower bool
	// Software takes only a GPU that runs on the CPU, such as lavapipe or WARP.
	Software bool
	// Portable gives the device WebGPU's default limits and no optional device
	// feature, so that a program that would fail elsewhere fails here too.
	Portable bool
	// Backend takes only one back end: "vulkan", "metal" or "d3d12". The default is $WGSLGEN_BACKEND, or else any.
	Backend string
	// DXC is the path of dxcompiler.dll, with which Direct3D 12 has shader-f16 and subgroups.
	// The default is $WGSLGEN_DXC, or else the older compiler that comes with Windows.
	DXC string
	// DirectComposition lets a window be transparent on Direct3D 12. Some frame debuggers cannot capture such a device.
	DirectComposition bool
	// AllowFaulty also takes a GPU that is known to compute wrongly, which is an old lavapipe. So does WGSLGEN_ALLOW_FAULTY=1.
	AllowFaulty bool
}

// GPU describes one of a machine's GPUs, as one back end sees it.
type GPU struct {
	Name    string // such as "NVIDIA GeForce RTX 4070"
	Driver  string // the version of the system's driver, in its own words
	Backend string // "vulkan", "metal" or "d3d12"
	Kind    Kind
	Vendor  uint32 // its maker's PCI ID, where the back end tells it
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

// PresentMode says when a window shows a frame.
type PresentMode string

// The present modes.
const (
	// Fifo shows every frame, in step with the display. It is the default, and every window has it.
	Fifo PresentMode = "fifo"
	// FifoRelaxed is Fifo, but shows a late frame at once, which may tear. A window that lacks it uses Fifo.
	FifoRelaxed PresentMode = "fifo-relaxed"
	// Mailbox never waits, and the display takes the newest frame, with no tearing. A window that lacks it uses Fifo.
	Mailbox PresentMode = "mailbox"
	// Immediate never waits, and shows each frame at once, which may tear. A window that lacks it uses Mailbox.
	Immediate PresentMode = "immediate"
)
