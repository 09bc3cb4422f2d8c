// Package driver is the interface that a WebGPU implementation fills, as
// database/sql/driver is for databases. Validation, caching and planning
// live above it, in package runtime, which is what programs use.
//
// A driver imports only this package and desc. It implements Driver and Device,
// may implement the optional interfaces such as Poller, and keeps these promises:
//
//   - Every method is safe from several goroutines, keeps none of its arguments, and never ends the process.
//   - An error comes from the call that caused it, or else once from a later Submit or ReadBuffer.
//   - Each error of a lost or closed device wraps ErrLost. What the implementation lacks wraps errors.ErrUnsupported.
//   - Info lists device features and WGSL language features by their names in the specifications.
//   - A new buffer or texture reads as zeros, whichever part of it is used first.
//   - The driver works around a bug of the implementation, or else reports it in Info.Quirks.
//
// Package drivertest checks all of that.
package driver

import (
	"context"
	"errors"
	"fmt"

	"github.com/wgslgen/wgslgen/runtime/desc"
)

// Driver opens devices.
type Driver interface {
	// Open returns a device, by default with every feature and the best limits on offer.
	Open(ctx context.Context) (Device, error)
}

// ErrLost is wrapped by every error of a device that is lost, destroyed or closed.
var ErrLost = errors.New("the GPU device is lost")

// ErrNoImage says that a surface has nothing to draw on now. The frame is skipped.
var ErrNoImage = errors.New("the surface has no image")

// Handle names an object of one device. Zero is no object. A driver may reuse
// the handle of a released object.
type Handle uint64

// Kind is the type of an object.
type Kind uint8

// The kinds of object.
const (
	KindBuffer Kind = iota
	KindTexture
	KindView
	KindSampler
	KindShader
	KindGroupLayout
	KindPipelineLayout
	KindGroup
	KindRenderPipeline
	KindComputePipeline
	KindBundle
	KindQuerySet
)

// Device is a WebGPU device and its queue. All methods may be called from
// several goroutines at once. None keeps its arguments, and none ends the
// process. Where an implementation learns of an error only later, a later
// Submit or ReadBuffer returns it.
type Device interface {
	Info() Info

	CreateBuffer(Buffer) (Handle, error)
	CreateTexture(Texture) (Handle, error)
	CreateView(View) (Handle, error)
	CreateSampler(Sampler) (Handle, error)
	CreateGroupLayout(*desc.GroupLayout) (Handle, error)
	CreatePipelineLayout(label string, groups []Handle) (Handle, error)
	CreateGroup(Group) (Handle, error)
	CreateBundle(Bundle) (Handle, error)
	CreateTimestamps(label string, count int) (Handle, error)
	// CreateShader returns a *ShaderError if the source is refused.
	CreateShader(ctx context.Context, label, source string) (Handle, error)
	CreateRenderPipeline(context.Context, *RenderPipeline) (Handle, error)
	CreateComputePipeline(context.Context, *ComputePipeline) (Handle, error)
	// Release frees an object, and a buffer's or texture's memory, once
	// submitted work is done with it. After Close it does nothing.
	Release(Kind, Handle)

	// WriteBuffer and WriteTexture take effect before the next Submit.
	WriteBuffer(Write) error
	WriteTexture(to TextureRegion, data []byte, bytesPerRow int) error
	// Submit makes the list's writes, then runs its commands. It does not
	// allocate. It may wait, so that unfinished work never piles up.
	Submit(*List) error
	// ReadBuffer waits for submitted work and fills into from the start of a
	// buffer with the usage BufferMapRead. The length is a multiple of 4.
	ReadBuffer(ctx context.Context, buffer Handle, into []byte) error

	// Close releases the device and every object still alive. Twice is harmless.
	Close() error
}

// Info describes a device.
type Info struct {
	Name    string
	Backend string // such as "vulkan", "metal", "d3d12" or "browser"
	desc.Capabilities
	// ScreenFormat is the format in which surfaces are drawn: "bgra8unorm" or "rgba8unorm".
	ScreenFormat desc.Format
	// TimestampPeriod is the length of a timestamp's tick, in nanoseconds.
	TimestampPeriod float64
	MultiDraw       MultiDraw
	// Twins says that the device honours Texture.Twin and View.Format.
	Twins bool
	// Every subgroup has a size from SubgroupMinSize to SubgroupMaxSize. Both are zero without the feature "subgroups".
	SubgroupMinSize, SubgroupMaxSize int
}

// MultiDraw says what a device does with the count of an indirect draw.
type MultiDraw uint8

// The ways to draw many at once.
const (
	NoMultiDraw      MultiDraw = iota // the count must be 0 or 1
	MultiDrawLoop                     // the driver makes a call for each draw
	MultiDrawOneCall                  // one call makes them all, except in a bundle
)

// Surface is a window or a canvas.
type Surface interface {
	// Size returns the size in pixels. A side is zero while it is minimised.
	Size() (width, height int)
	// Acquire returns a view of a fresh image of the given size, in the
	// device's screen format or its sRGB twin. It configures the surface as
	// needed, when it is outdated too. It returns ErrNoImage to skip a frame.
	Acquire(on Device, format desc.Format, width, height int) (view Handle, err error)
	// Present shows the acquired image, and releases it and its view.
	Present() error
}

// ShaderError is a driver's refusal of a shader.
type ShaderError struct {
	Line, Column int // from 1; zero if unknown
	Message      string
}

func (e *ShaderError) Error() string { return fmt.Sprintf("%d:%d: %s", e.Line, e.Column, e.Message) }
