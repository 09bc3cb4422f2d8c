package record

import (
	"slices"
	"unsafe"

	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// Arguments is all that one dispatch of a pipeline takes.
type Arguments struct {
	Groups []*Material // by number; a gap is nil
	Values [][]byte    // of its dynamic bindings, in order
	Work   Work
}

// NeedNoPlan reports whether the arguments are only buffers of the device, each bound once.
// The checks that a dispatch makes of its materials cover all that can be wrong with those.
func (a *Arguments) NeedNoPlan() bool {
	isPlain := func(o *store.Object) bool { return o != nil && o.Buffer && o.Owner == nil }
	seen := make([]*store.Object, 0, 8)
	for _, m := range a.Groups {
		for i := 0; m != nil && i < len(m.bindings); i++ {
			if o := m.bindings[i].Object; isPlain(o) && !slices.Contains(seen, o) {
				seen = append(seen, o)
			} else if !m.layout.Bindings[i].Dynamic {
				return false
			}
		}
	}
	return a.Work.Kind == InWorkgroups || a.Work.Kind == InElements || isPlain(a.Work.Of.Object)
}

// Bind gives the values and the work to a pipeline that was made with the groups, in a pass with no function.
func (a *Arguments) Bind(p *Pipeline) {
	for n, value := range a.Values {
		p.BindValue(n, value)
	}
	p.BindWork(a.Work)
}

// Dispatch makes the dispatch from the function of a pipeline's pass, which then holds on to none of the arguments.
func (a *Arguments) Dispatch(p *Pipeline) {
	for group, m := range a.Groups {
		if m != nil {
			p.SetMaterial(group, m)
		}
	}
	for n, value := range a.Values {
		p.SetValue(n, unsafe.Pointer(unsafe.SliceData(value)), uintptr(len(value)))
	}
	p.Dispatch(&a.Work)
	for i := range p.live.groups {
		p.live.groups[i].material = nil
	}
}
