package bundle

import (
	"errors"
	"testing"

	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// bundler is a device that only keeps bundles.
type bundler struct {
	driver.Device
	made    []driver.Bundle
	live    int
	refusal error // of each bundle
	refused int
}

func (*bundler) Info() driver.Info { return driver.Info{} }

func (b *bundler) CreateBundle(described driver.Bundle) (driver.Handle, error) {
	if b.refusal != nil {
		b.refused++
		return 0, b.refusal
	}
	b.made, b.live = append(b.made, described), b.live+1
	return driver.Handle(len(b.made)), nil
}

func (b *bundler) Release(driver.Kind, driver.Handle) { b.live-- }

func TestBundlesFollowWhatIsReadOnly(t *testing.T) {
	device := &bundler{}
	segments := NewCache(store.NewDevice(device)).NewSegments()
	for _, pass := range []driver.Bundle{{}, {StencilReadOnly: true}, {DepthReadOnly: true, StencilReadOnly: true}, {}} {
		var handle driver.Handle
		for range firstPatience + 1 {
			segments.Begin(pass)
			handle, _ = segments.Next(make([]driver.Command, MinSegment))
			segments.End()
			if handle == 0 {
				continue
			}
			if b := device.made[handle-1]; b.DepthReadOnly != pass.DepthReadOnly || b.StencilReadOnly != pass.StencilReadOnly {
				t.Fatalf("a pass of %+v was given a bundle for another", pass)
			}
		}
		if handle == 0 || device.live != 1 {
			t.Fatalf("a pass of %+v has the bundle %d, and %d are alive", pass, handle, device.live)
		}
	}
}

func TestOnlyALackOfBundlesEndsThemForGood(t *testing.T) {
	for refusal, again := range map[error]bool{errors.New("the segment is invalid"): true, errors.ErrUnsupported: false} {
		device := &bundler{refusal: refusal}
		segments := NewCache(store.NewDevice(device)).NewSegments()
		render := func(frames int) (handle driver.Handle) {
			for range frames {
				segments.Begin(driver.Bundle{})
				handle, _ = segments.Next(make([]driver.Command, MinSegment))
				segments.End()
			}
			return handle
		}
		render(mostPatience)
		if device.refused != 1 {
			t.Errorf("%v: the driver was asked %d times", refusal, device.refused)
		}
		device.refusal = nil
		if (render(mostPatience) != 0) != again {
			t.Errorf("%v: a later segment is a bundle: %t", refusal, !again)
		}
	}
}
