package plan

import (
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/runtime/driver"
)

// share merges the transient stores that have one shape and lives that do not overlap.
func (p *planner) share() {
	stores, steps := p.plan.Stores, p.plan.Steps
	last := make([]int, len(stores))
	for i, step := range steps {
		for _, use := range step.Uses {
			last[use.Store] = i
		}
	}
	var merged []Store
	moved := slices.Repeat([]int{-1}, len(stores))
	for i, store := range stores {
		if store.Resource != nil {
			moved[i] = len(merged)
			merged = append(merged, store)
		}
	}
	free := map[driver.Texture][]int{}
	for i, step := range steps {
		for _, use := range step.Uses {
			if store := &stores[use.Store]; moved[use.Store] < 0 {
				moved[use.Store], merged = place(store, merged, free)
			}
		}
		for j, use := range step.Uses {
			step.Uses[j].Store = moved[use.Store]
			if store := &stores[use.Store]; store.Resource == nil && last[use.Store] == i && !p.Unshared {
				free[shape(store)] = append(free[shape(store)], moved[use.Store])
				last[use.Store] = -1
			}
		}
	}
	for i := range merged {
		store := &merged[i]
		for _, step := range store.Init {
			step.Uses[0].Store = i
		}
		if store.Resource == nil {
			store.Label = strings.Join(store.Holds[:min(len(store.Holds), 8)], ", ")
		}
	}
	p.plan.Stores = merged
}

// place puts a store into a free one of its shape, or into a new one.
func place(store *Store, merged []Store, free map[driver.Texture][]int) (int, []Store) {
	candidates := free[shape(store)]
	if len(candidates) == 0 {
		return len(merged), append(merged, *store)
	}
	index := candidates[len(candidates)-1]
	free[shape(store)] = candidates[:len(candidates)-1]
	into := &merged[index]
	into.Usage |= store.Usage
	if name := store.Holds[0]; into.Holds[len(into.Holds)-1] != name {
		into.Holds = append(into.Holds, name)
	}
	return index, merged
}

func shape(store *Store) driver.Texture {
	t := store.Texture
	t.Label, t.Usage = "", 0
	return t
}
