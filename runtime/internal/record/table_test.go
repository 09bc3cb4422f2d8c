package record

import (
	"math/rand/v2"
	"testing"

	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

func TestTableAgreesWithAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var got table[int]
	for scope := uint64(1); scope < 40; scope++ {
		want := map[store.ID]int{}
		for i := range random.IntN(3000) {
			id := store.ID(1 + random.IntN(500) + random.IntN(3)<<16) // three runs that fall on the same slots
			value, known := got.find(id, scope)
			if was, ok := want[id]; known != ok || known && *value != was {
				t.Fatalf("scope %d has %d, %v for %d; want %d, %v", scope, *value, known, id, was, ok)
			}
			*value, want[id] = i, i
		}
	}
}
