package driver

import "context"

// The interfaces here are abilities that a Device or a Surface may have besides.

// Poller is a Device that reads buffers without waiting for the GPU.
type Poller interface {
	// StartRead asks for the first bytes of a buffer with the usage
	// BufferMapRead, as they will be once submitted work is done. The size is a
	// multiple of 4. Until the read ends, the buffer can only be polled, read
	// with ReadBuffer, which waits and ends the read, or released.
	StartRead(buffer Handle, size int) error
	// PollRead reports whether the bytes have arrived, and if so fills into,
	// whose length is the size that was asked for. The bytes or an error end the read.
	PollRead(buffer Handle, into []byte) (done bool, err error)
}

// PollerOf returns a device's Poller. If the device is not a Poller, the first PollRead waits for the GPU.
func PollerOf(d Device) Poller {
	if p, ok := d.(Poller); ok {
		return p
	}
	return waitingPoller{d}
}

type waitingPoller struct{ Device }

func (waitingPoller) StartRead(Handle, int) error { return nil }

func (p waitingPoller) PollRead(buffer Handle, into []byte) (bool, error) {
	err := p.ReadBuffer(context.Background(), buffer, into)
	return err == nil, err
}

// Waiter is a Device whose Submit may wait for earlier work.
type Waiter interface {
	// WaitToSubmit does the waiting that the next Submit would, but stops when the context ends.
	WaitToSubmit(context.Context) error
}

// OcclusionQuerier is a Device that has occlusion queries, and so
// Pass.Occlusion, BeginOcclusion, EndOcclusion and ResolveOcclusion.
type OcclusionQuerier interface {
	// CreateOcclusionQueries makes a KindQuerySet of at most MaxQueries. Each
	// resolves to a uint64 that is zero if no sample passed or if it has never
	// run. One that ran only in an earlier list resolves to zero or to its old result.
	CreateOcclusionQueries(label string, count int) (Handle, error)
}

// MaxQueries is the greatest size of a query set.
const MaxQueries = 4096

// ExternalImage is a picture that the platform holds, such as a browser's video frame.
type ExternalImage interface {
	// Size returns the size in pixels. It is zero while there is no picture yet.
	Size() (width, height int)
}

// Flipped is an image that an ImageWriter is to copy upside down.
type Flipped struct{ ExternalImage }

// ImageWriter is a Device that copies external images to textures.
type ImageWriter interface {
	// WriteImage fills a region of one layer from the top left of an image, with
	// sRGB-encoded colours that are premultiplied by alpha or not. It takes effect
	// before the next Submit. The texture is 2D, has one sample, a unorm or float
	// colour format, and the usages TextureCopyDst and TextureAttachment.
	WriteImage(to TextureRegion, image ExternalImage, premultiplied bool) error
}

// TwinSurface is a Surface whose image can be drawn on in both encodings within one frame.
type TwinSurface interface {
	// AcquireTwins is Acquire with two views of the one image: in the device's
	// screen format, and in its sRGB twin. Present releases both.
	AcquireTwins(on Device, width, height int) (plain, srgb Handle, err error)
}

// ClosingSurface is a Surface that says when it is closed, so that frames can give up what they hold for it.
type ClosingSurface interface{ Closed() bool }

// HDRFormat is the format of a screen of high dynamic range. Its colours are
// linear, with the primaries of sRGB, and 1 is the white of an ordinary screen.
const HDRFormat = "rgba16float"

// HDRSurface is a Surface whose Acquire may take HDRFormat.
type HDRSurface interface {
	// HasHDR reports whether the surface shows colours brighter than white now.
	// If not, Acquire of HDRFormat clamps them, or fails with errors.ErrUnsupported.
	HasHDR(on Device) bool
}

// Sparer is a Device that can be lost to a pipeline which its system's compiler fails on.
type Sparer interface {
	// OpenSpare opens another device like it, on which a pipeline can be tried first.
	OpenSpare(context.Context) (Device, error)
}
