package record

import (
	"errors"
	"fmt"

	"github.com/wgslgen/wgslgen/internal/plan"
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
	Queries // the start and the end of each of Parts
	Parts   []TimedPart
}

// TimedPart is one WebGPU pass of a step. A step has several if a write has broken its pass, or if it makes mip levels.
type TimedPart struct {
	Step    *plan.Step
	Resumed bool // it goes on from the part before
}

func (t *Timer) attach(pass *driver.Pass, part TimedPart) {
	if t != nil && 2*len(t.Parts) < driver.MaxQueries {
		pass.Timestamps, pass.FirstTimestamp = t.set, 2*len(t.Parts)
		t.Parts = append(t.Parts, part)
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
	Asked map[*Pass]bool // the other passes make none
	Made  []Query
}

// Query is an occlusion query that was recorded, with the index that its pass's function gave it.
type Query struct {
	Pass  *Pass
	Index int
}

func (o *Occlusion) attach(described *driver.Pass, pass *Live) {
	described.Occlusion = 0
	if o != nil && pass != nil && o.Asked[pass.Declared] {
		described.Occlusion = o.set
	}
}

// maxQueryIndex bounds the length of an answer.
const maxQueryIndex = 1<<20 - 1

// resolveQueries ends the list with the results of its queries.
func (r *Recorder) resolveQueries() {
	if t := r.Timer; t != nil {
		t.resolve(&r.list, driver.ResolveTimestamps, 2*len(t.Parts))
	}
	if o := r.Occlusion; o != nil {
		o.resolve(&r.list, driver.ResolveOcclusion, len(o.Made))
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
	case r.query.open:
		r.fail(errors.New("a query cannot be made inside another"))
	case index < 0 || index > maxQueryIndex:
		r.fail(fmt.Errorf("a query cannot have the index %d: that is from 0 to %d", index, maxQueryIndex))
	}
	r.query = openQuery{open: true, index: index}
	defer func() { r.query = openQuery{} }()
	r.beginQuery()
	draw()
	r.endQuery()
}

// openQuery is the call of Query that a pass's function is in, if any.
type openQuery struct {
	open  bool
	index int
}

// isQueried reports whether the draws that come now are to be in an occlusion query.
func (r *Recorder) isQueried() bool {
	return r.query.open && r.Occlusion != nil && r.Occlusion.Asked[r.pass.Declared]
}

func (r *Recorder) beginQuery() {
	switch o := r.Occlusion; {
	case !r.isQueried():
	case len(o.Made) == driver.MaxQueries:
		r.fail(fmt.Errorf("a frame can have at most %d occlusion queries: put several draws in one query, or spread the queries over frames", driver.MaxQueries))
	default:
		r.betweenSegments(driver.Command{Op: driver.BeginOcclusion, Args: args{uint32(len(o.Made))}})
		o.Made = append(o.Made, Query{r.pass.Declared, r.query.index})
	}
}

func (r *Recorder) endQuery() {
	if r.isQueried() {
		r.betweenSegments(driver.Command{Op: driver.EndOcclusion})
	}
}
