package record

import (
	"errors"
	"fmt"

	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// Queries is a query set that renderings use one after another, with the buffer that it is resolved to.
type Queries struct {
	// Results gets a uint64 for each query that the latest rendering used.
	Results *store.Memory

	dev *Device
	set driver.Handle
}

func (d *Device) newQueries(label string, create func(string, int) (driver.Handle, error)) (Queries, error) {
	results, err := d.NewBufferMemory(label, 8*driver.MaxQueries, driver.BufferQueryResolve|driver.BufferCopySrc)
	if err != nil {
		return Queries{}, err
	}
	set, err := create(label, driver.MaxQueries)
	if err != nil {
		results.Retire()
		return Queries{}, fmt.Errorf("making the query set for %s: %w", label, err)
	}
	return Queries{results, d, set}, nil
}

// Retire gives up the set, if there is one.
func (q Queries) Retire() {
	if q.set != 0 {
		q.Results.Retire()
		q.dev.Retire(func() { q.dev.Release(driver.KindQuerySet, q.set) })
	}
}

func (q Queries) resolve(list *driver.List, op driver.Op, count int) {
	if count > 0 {
		addCopy(list, op, driver.Copy{From: q.set, To: q.Results.Handle, Size: count})
	}
}

// NewTimestamps returns the queries for a Timer.
func (d *Device) NewTimestamps() (Queries, error) {
	if !d.Info.Has("timestamp-query") {
		return Queries{}, fmt.Errorf("timing takes the feature \"timestamp-query\", which this device lacks: %w", errors.ErrUnsupported)
	}
	return d.newQueries("timings", d.Driver.CreateTimestamps)
}

// Timer gives the passes of one rendering their timestamps.
type Timer struct {
	Queries // the start and the end of each of Passes
	Passes  []string
}

func (t *Timer) attach(pass *driver.Pass) {
	if t != nil && 2*len(t.Passes) < driver.MaxQueries {
		pass.Timestamps, pass.FirstTimestamp = t.set, 2*len(t.Passes)
		t.Passes = append(t.Passes, pass.Label)
	}
}

// NewOcclusionQueries returns the queries for an Occlusion.
func (d *Device) NewOcclusionQueries() (Queries, error) {
	querier, ok := d.Driver.(driver.OcclusionQuerier)
	if !ok {
		return Queries{}, fmt.Errorf("this driver has no occlusion queries: %w", errors.ErrUnsupported)
	}
	return d.newQueries("occlusion queries", querier.CreateOcclusionQueries)
}

// Occlusion gives the passes of one rendering their occlusion queries.
type Occlusion struct {
	Queries
	Asked map[*Pass]bool // the other passes run none
	Run   []Query
}

// Query is an occlusion query that was recorded, with the index that its pass's function gave it.
type Query struct {
	Pass  *Pass
	Index int
}

// QueriedAmong returns the one of a frame's passes that runs the pass's queries.
// That is itself or, if the function given to Sized has been called again, its namesake.
func (p *Pass) QueriedAmong(passes []*Live) (*Pass, error) {
	var namesakes []*Pass
	for _, other := range passes {
		switch {
		case other.Declared == p:
			return p, nil
		case p.build != 0 && other.Declared.build != 0 && other.Name == p.Name:
			namesakes = append(namesakes, other.Declared)
		}
	}
	switch len(namesakes) {
	case 0:
		return nil, fmt.Errorf("pass %q makes no occlusion queries, since it is not in the frame that was rendered", p.Name)
	case 1:
		return namesakes[0], nil
	}
	return nil, fmt.Errorf("the occlusion queries of pass %q cannot follow a resize, since Sized adds several passes of that name: give it its own", p.Name)
}

func (o *Occlusion) attach(described *driver.Pass, pass *Live) {
	if o != nil && pass != nil && o.Asked[pass.Declared] {
		described.Occlusion = o.set
	}
}

// maxQueryIndex bounds the length of an answer.
const maxQueryIndex = 1<<20 - 1

// resolveQueries ends the list with the results of its queries.
func (r *Recorder) resolveQueries() {
	if t := r.Timer; t != nil {
		t.resolve(&r.list, driver.ResolveTimestamps, 2*len(t.Passes))
	}
	if o := r.Occlusion; o != nil {
		o.resolve(&r.list, driver.ResolveOcclusion, len(o.Run))
	}
}

// Query calls draw, within an occlusion query if the pass's have been asked for.
func (p *Pass) Query(index int, draw func()) {
	r := p.recording("Query")
	switch {
	case r == nil:
		return
	case draw == nil:
		r.fail(errors.New("the query has no function, so it draws nothing"))
		return
	case r.querying:
		r.fail(errors.New("a query cannot be made inside another"))
	case index < 0 || index > maxQueryIndex:
		r.fail(fmt.Errorf("a query cannot have the index %d: that is from 0 to %d", index, maxQueryIndex))
	}
	r.querying = true
	defer func() { r.querying = false }()
	switch o := r.Occlusion; {
	case o == nil || !o.Asked[p]:
		draw()
	case len(o.Run) == driver.MaxQueries:
		r.fail(fmt.Errorf("a frame can have at most %d occlusion queries", driver.MaxQueries))
	default:
		r.betweenRuns(driver.Command{Op: driver.BeginOcclusion, Args: args{uint32(len(o.Run))}})
		o.Run = append(o.Run, Query{p, index})
		draw()
		r.betweenRuns(driver.Command{Op: driver.EndOcclusion})
	}
}
