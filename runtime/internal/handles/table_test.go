package handles

import (
	"maps"
	"math/rand/v2"
	"testing"

	"github.com/wgslgen/wgslgen/runtime/driver"
)

func TestTableAgreesWithAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var table Table[int]
	model, peak := map[driver.Handle]Entry[int]{}, 0
	for step := range 2000 {
		kind, h := driver.Kind(random.IntN(2)), driver.Handle(random.IntN(peak+2))
		if random.IntN(4) == 0 {
			h = table.Add(Entry[int]{Kind: kind, Object: step})
			_, taken := model[h]
			model[h] = Entry[int]{Kind: kind, Object: step, live: true}
			peak = max(peak, len(model))
			if taken || h == 0 || int(h) > peak {
				t.Fatalf("Add gave handle %d (taken: %v) with at most %d objects", h, taken, peak)
			}
			continue
		}
		want := model[h]
		got, removed := table.Remove(kind, h)
		if removed != (want.live && want.Kind == kind) || removed && got != want {
			t.Fatalf("Remove(%d, %d) = %v, %v; the entry is %v", kind, h, got, removed, want)
		}
		if removed {
			delete(model, h)
		}
	}
	if got := maps.Collect(table.All()); !maps.Equal(got, model) {
		t.Errorf("the table holds %v, want %v", got, model)
	}
}
