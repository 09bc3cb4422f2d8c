package record

import "github.com/wgslgen/wgslgen/runtime/internal/store"

// table holds a value for each ID that a scope has met. Unlike a map, it is emptied at no cost, since
// a slot of an older scope counts as free. Neighbouring IDs get neighbouring slots, which suits the CPU's cache.
type table[V any] struct {
	slots []slot[V]
	scope uint64
	count int // of the scope's slots
}

type slot[V any] struct {
	id    store.ID
	scope uint64
	value V
}

// find returns the value of an ID in a scope, which is not zero. A value that is
// not known is left over from before. The pointer holds until the next call.
func (t *table[V]) find(id store.ID, scope uint64) (value *V, known bool) {
	if t.scope != scope {
		t.scope, t.count = scope, 0
	}
	if 2*t.count >= len(t.slots) {
		t.grow()
	}
	for i, mask := uint64(id), uint64(len(t.slots)-1); ; i += uint64(id)*0x9e3779b97f4a7c15>>32 | 1 {
		switch s := &t.slots[i&mask]; {
		case s.scope != scope:
			s.id, s.scope = id, scope
			t.count++
			return &s.value, false
		case s.id == id:
			return &s.value, true
		}
	}
}

func (t *table[V]) grow() {
	old := t.slots
	t.slots, t.count = make([]slot[V], max(16, 2*len(old))), 0
	for i := range old {
		if s := &old[i]; s.scope == t.scope {
			value, _ := t.find(s.id, s.scope)
			*value = s.value
		}
	}
}
