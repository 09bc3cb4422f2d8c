package frame

import (
	"cmp"
	"fmt"
	"maps"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/internal/record"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// Sizing is how the size of a graph's object follows another.
type Sizing struct {
	// Texture is the one whose size it follows. For a texture, nil stands for the screen.
	Texture *store.Object
	// Derive, unless it is nil, turns the size that a texture would have into the one that it has.
	Derive func(plan.Size) plan.Size

	// A scratch array has elements of Stride bytes: one for each of another array, or as many as Length gives for a mip level of Texture.
	Stride      int
	Array       store.Span
	ArrayStride int
	Length      func(plan.Size) int
	Mip         int
}

// Resize gives a target, which may be nil, a size in place of its declared one.
func Resize(o *store.Object, size plan.Size) {
	if o == nil {
		return
	}
	switch t := targetOf(o); {
	case t == nil || o.Life == plan.Screen:
		o.Fail(fmt.Errorf("%q cannot be resized: only a graph's target can", o.Name))
	case t.pinned.Load() && size != o.Size:
		o.Fail(fmt.Errorf("%q cannot be resized, since its frame file uses its size as a constant: give it resizable = true", o.Name))
	default:
		if now := t.resized.Load(); now == nil || *now != size {
			t.resized.Store(new(size))
			t.contents.resizes.Add(1)
		}
	}
}

// PinSize notes that a frame file has taken a target's declared size as a constant.
func PinSize(o *store.Object) {
	if t := targetOf(o); t != nil {
		t.pinned.Store(true)
	}
}

// SetStrides says what elements a new scratch array of bytes has, and the array whose length it follows.
func SetStrides(o *store.Object, followed, own int) {
	if t := targetOf(o); t != nil && t.Array.Object != nil {
		t.ArrayStride, t.Stride = followed, own
		o.Bytes = t.followedSize()
		o.SetByteLen(o.Bytes)
	}
}

// SizeOn returns the size that a texture has now on a screen.
func SizeOn(o *store.Object, screen plan.Size) plan.Size {
	s := newSizes(screen)
	s.addTexture(o)
	return o.SizeOn(screen, s.resized)
}

// sizes holds the sizes of a graph's objects for one size of the screen. A Resize calls for new ones.
type sizes struct {
	screen  plan.Size                    // zero if the graph has had none
	resized map[*plan.Resource]plan.Size // of the textures that Resize or a function gives one
	bytes   map[*plan.Resource]int       // of the scratch arrays whose length comes from a function
	others  map[*store.Object]plan.Size  // see SizeOf

	// While there is no screen.
	unknown *store.Object // the first whose size is therefore not known, or nil
	partial bool          // some passes are left out, as they depend on a function that takes the screen's size
}

func newSizes(screen plan.Size) *sizes {
	return &sizes{screen: screen, resized: map[*plan.Resource]plan.Size{}}
}

func (s *sizes) equal(other *sizes) bool {
	return maps.Equal(s.resized, other.resized) && maps.Equal(s.bytes, other.bytes)
}

// leaveOut notes that some passes must wait for a screen, because of an object's size unless that is nil.
func (s *sizes) leaveOut(cause *store.Object) { s.partial, s.unknown = true, cmp.Or(s.unknown, cause) }

// awaitsScreen reports whether a user's function works out a texture's size from the screen's.
// Such a function is never given a made-up size, so the texture cannot be checked until there is a screen.
func awaitsScreen(o *store.Object) bool {
	derived := false
	for t := targetOf(o); t != nil && !t.Buffer && t.resized.Load() == nil; t = targetOf(t.Texture) {
		derived = derived || t.Derive != nil
		if t.Texture == nil {
			return derived && t.Size == plan.Size{}
		}
	}
	return false
}

// add works out the size of an object that a pass names. It calls a user's function only with a real size.
func (s *sizes) add(o *store.Object) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = record.PanicError(fmt.Sprintf("the function that gives %q its size", o.Name), cause)
		}
	}()
	var known bool
	if o.Buffer {
		known, err = s.addArray(o)
	} else {
		known = s.addTexture(o)
	}
	if !known && s.unknown == nil {
		s.unknown = o
	}
	return err
}

// addTexture reports whether the texture's size is a real one.
func (s *sizes) addTexture(o *store.Object) (known bool) {
	t := targetOf(o)
	if t == nil {
		return true
	}
	if size := t.resized.Load(); size != nil {
		s.resized[&o.Resource] = *size
		return true
	}
	known = o.Size != plan.Size{} || s.screen != plan.Size{}
	if t.Texture != nil {
		known = s.addTexture(t.Texture)
	}
	if _, done := s.resized[&o.Resource]; known && !done && t.Derive != nil {
		size := t.Derive(o.SizeOn(s.screen, s.resized))
		s.resized[&o.Resource] = plan.Size{Width: max(size.Width, 1), Height: max(size.Height, 1)}
	}
	return known
}

func (s *sizes) addArray(o *store.Object) (known bool, _ error) {
	t := targetOf(o)
	switch _, done := s.bytes[&o.Resource]; {
	case t == nil || done:
		return true, nil
	case t.Array.Object != nil:
		known, err := s.addArray(t.Array.Object)
		if followed, ok := s.bytes[&t.Array.Resource]; ok {
			s.bytes[&o.Resource] = t.sizeFollowing(followed)
		}
		return known, err
	case t.Length == nil:
		return true, nil
	case !s.addTexture(t.Texture):
		return false, nil
	}
	size := t.Texture.SizeOn(s.screen, s.resized).Mip(t.Mip)
	length, most := t.Length(size), store.MaxBufferSize/t.Stride
	if length < 0 || length > most {
		return true, fmt.Errorf("the function of %q gives it %d elements at %d × %d, but an array of that type can have 0 to %d", o.Name, length, size.Width, size.Height, most)
	}
	if s.bytes == nil {
		s.bytes = map[*plan.Resource]int{}
	}
	s.bytes[&o.Resource] = length * t.Stride
	return true, nil
}

// SizeOf implements record.Sizer.
func (s *sizes) SizeOf(o *store.Object) (plan.Size, error) {
	if o.Owner == nil {
		return o.Size, nil
	}
	if size, ok := s.others[o]; ok {
		return size, nil
	}
	own := newSizes(s.screen) // s.resized must not change, as plans share it
	if err := own.add(o); err != nil {
		return plan.Size{}, err
	}
	if own.unknown != nil {
		return plan.Size{}, errNoScreen(o)
	}
	if s.others == nil {
		s.others = map[*store.Object]plan.Size{}
	}
	s.others[o] = o.SizeOn(s.screen, own.resized)
	return s.others[o], nil
}

func errNoScreen(o *store.Object) error {
	if o.Buffer {
		return fmt.Errorf("the length of %q follows the screen's size, but the graph has no screen: have it follow a target of a Fixed size", o.Name)
	}
	return fmt.Errorf("%q follows the screen's size, but the graph has no screen: give it a size with Fixed, or draw to Graph.Screen and render to a surface", o.Name)
}

// giveLength gives a scratch array the length that it has in the rendering that begins.
func (s *sizes) giveLength(t *target) {
	switch {
	case t == nil:
	case t.Length != nil:
		t.SetByteLen(s.bytes[&t.Resource])
	case t.Array.Object != nil:
		s.giveLength(targetOf(t.Array.Object))
		t.SetByteLen(t.followedSize())
	}
}

func (t *target) followedSize() int { return t.sizeFollowing(t.Array.ByteLen()) }

// sizeFollowing returns the size of a scratch array while the buffer whose length it follows has another.
func (t *target) sizeFollowing(other int) int {
	return t.Array.LengthIn(other) / t.ArrayStride * t.Stride
}
