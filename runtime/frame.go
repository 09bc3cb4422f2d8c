package runtime

import (
	"context"
	"errors"
	"image"
	"time"

	"github.com/wgslgen/wgslgen/internal/chart"
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/frame"
	"github.com/wgslgen/wgslgen/runtime/internal/readback"
	"github.com/wgslgen/wgslgen/runtime/internal/sealed"
)

// Frame is a compiled graph. Later changes to the graph do not touch it, so it
// can keep rendering while they are compiled.
type Frame struct{ sealedFrame }

type sealedFrame = sealed.Box[*frame.Frame]

var errNoFrame = errors.New("the frame is not set: make it with Graph.Compile")

func (f *Frame) inner() *frame.Frame { return sealed.Of(f) }

func (f *Frame) unset() bool { return f.inner() == nil }

// Surface is where a frame's screen is shown: a window, a canvas or an [Offscreen].
type Surface = driver.Surface

// orNil turns a nil pointer into a nil surface.
func orNil(surface Surface) Surface {
	if isNil(surface) {
		return nil
	}
	return surface
}

// Render runs the frame's passes and presents the screen. The frame follows the
// surface's size, and is skipped while that is zero. A graph that does not use
// its screen takes a nil surface. A steady frame allocates nothing.
func (f *Frame) Render(surface Surface) error {
	if f.unset() {
		return errNoFrame
	}
	return f.inner().Render(orNil(surface))
}

// Close releases what the frame holds. Twice is harmless. A graph's targets go
// with its last frame, so to keep their contents, compile the next one first.
func (f *Frame) Close() {
	if !f.unset() {
		f.inner().Close()
	}
}

// Needs returns the features that the frame takes, and the limits that it takes beyond WebGPU's
// defaults, for a program that requests its own device. What draw functions bring, such as
// materials and meshes, counts from the first Render that has it.
func (f *Frame) Needs() desc.Capabilities {
	if f.unset() {
		return desc.Capabilities{}
	}
	return f.inner().Plan().Needs
}

// Describe returns the frame's plan as text: each step with its load and store
// operations, what was dropped and why, the memory, and what the device must have.
// It shows the latest Render. Before the first it assumes a screen size, unless a function of that decides the plan.
func (f *Frame) Describe() string {
	if f.unset() {
		return errNoFrame.Error()
	}
	return chart.Text(f.inner().Plan())
}

// SVG is Describe as a chart of passes against targets.
func (f *Frame) SVG() string {
	if f.unset() {
		return chart.SVG(&plan.Plan{})
	}
	return chart.SVG(f.inner().Plan())
}

// Capture renders a frame as Render does, and returns what any target of the
// graph holds at its end, as an opaque picture. See [Texture.Image] for the colours.
// Of samples that cannot be resolved it shows the first.
func (f *Frame) Capture(ctx context.Context, surface Surface, target Resource) (*image.NRGBA, error) {
	if f.unset() {
		return nil, errNoFrame
	}
	pending, err := f.inner().Capture(ctx, orNil(surface), bindingOf(target), readback.AsPicture)
	if err != nil {
		return nil, err
	}
	return pending.OpaquePicture(ctx)
}

// Timing is the time that the GPU spent on a pass.
type Timing struct {
	Pass string // as messages name it, so passes of one name differ: "blur #2 (post.go:31)"
	Time time.Duration
}

// Time renders a frame as Render does, waits for it, and returns the GPU's time
// for each render and compute pass. [Frame.TimeLater] does without the wait.
func (f *Frame) Time(ctx context.Context, surface Surface) ([]Timing, error) {
	if f.unset() {
		return nil, errNoFrame
	}
	times := f.TimeLater()
	defer times.Close()
	if err := f.inner().Watch(orNil(surface), nil); err != nil {
		return nil, err
	}
	return times.Wait(ctx)
}
