package frame

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/wgslgen/wgslgen/runtime/internal/readback"
	"github.com/wgslgen/wgslgen/runtime/internal/record"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// Timing is the time that the GPU spent on a pass.
type Timing = struct {
	Pass string
	Time time.Duration
}

// questions is what has been asked about a graph's next rendering.
type questions struct {
	mu  sync.Mutex
	all []question
}

// question asks for the times of a frame, or else for the occlusion queries of a pass.
type question struct {
	frame   *Frame
	pass    *Pass
	request request
	// start starts the request, once a rendering has been submitted.
	start func(record.Input, *Pass)
}

// request is a readback.Request of any type.
type request interface {
	Pending() bool
	Fail(error)
}

// maxAsked is how many times one question can wait, as when it is asked in each frame of a minimised window.
const maxAsked = 64

// ask adds a question. If too many of its like are waiting, the oldest fails.
func (qs *questions) ask(q question) {
	qs.mu.Lock()
	defer qs.mu.Unlock()
	qs.all = append(slices.DeleteFunc(qs.all, func(q question) bool { return !q.request.Pending() }), q)
	asked := 0
	for i, earlier := range slices.Backward(qs.all) {
		if earlier.frame == q.frame && earlier.pass == q.pass {
			asked++
			if asked > maxAsked {
				earlier.request.Fail(fmt.Errorf("the request was replaced: the same was asked %d more times before a frame was rendered", maxAsked))
				qs.all = slices.Delete(qs.all, i, i+1)
			}
		}
	}
}

// putBack undoes take.
func (qs *questions) putBack(taken []question) {
	qs.mu.Lock()
	defer qs.mu.Unlock()
	qs.all = append(qs.all, taken...)
}

// take removes and returns the questions that match.
func (qs *questions) take(match func(question) bool) (taken []question) {
	qs.mu.Lock()
	defer qs.mu.Unlock()
	qs.all = slices.DeleteFunc(qs.all, func(q question) bool {
		if match(q) {
			taken = append(taken, q)
		}
		return match(q)
	})
	return taken
}

// TimeLater asks for the GPU's time for each render and compute pass of the frame's next rendering. T is the public Timing.
func TimeLater[T ~Timing](f *Frame) *readback.Request[[]T] {
	r := &readback.Request[[]T]{}
	f.graph.questions.ask(question{frame: f, request: r, start: func(in record.Input, _ *Pass) {
		parts, period := in.Timer.Parts, f.dev.Info.TimestampPeriod
		pending, err := f.dev.Reader.Buffer(in.Timer.Results, "timings", 0, 16*len(parts))
		r.Start(pending, err, func(data []byte) (timings []T, _ error) {
			for i, ticks := range store.ElementsOf[[2]uint64](data) {
				timing := Timing{parts[i].Step.Name, time.Duration(float64(max(ticks[0], ticks[1])-ticks[0]) * period)}
				if last := len(timings) - 1; parts[i].Resumed {
					timing.Time += Timing(timings[last]).Time
					timings = timings[:last]
				}
				timings = append(timings, T(timing))
			}
			return timings, nil
		})
	}})
	if f.closed.Load() {
		f.refuseQuestions()
	}
	return r
}

// VisibleLater asks for the results of a pass's occlusion queries in the graph's next rendering.
func (p *Pass) VisibleLater() *readback.Request[[]bool] {
	r := &readback.Request[[]bool]{}
	p.Graph.questions.ask(question{pass: p, request: r, start: func(in record.Input, ran *Pass) {
		made := in.Occlusion.Made
		pending, err := p.Graph.Dev.Reader.Buffer(in.Occlusion.Results, "occlusion queries", 0, 8*len(made))
		r.Start(pending, err, func(data []byte) (visible []bool, _ error) {
			for i, samples := range store.ElementsOf[uint64](data) {
				if q := made[i]; q.Pass == ran.Pass {
					visible = append(visible, make([]bool, max(0, q.Index+1-len(visible)))...)
					visible[q.Index] = visible[q.Index] || samples > 0
				}
			}
			return visible, nil
		})
	}})
	return r
}

// refuseQuestions ends the requests of a frame that is closed.
func (f *Frame) refuseQuestions() {
	for _, q := range f.graph.questions.take(func(q question) bool { return q.frame == f }) {
		q.request.Fail(fmt.Errorf("cannot time the frame: %w", store.ErrClosed))
	}
}

// takeQuestions returns the questions that a rendering answers, and gives its input the queries for them.
func (f *Frame) takeQuestions(in *record.Input) (asked []question) {
	if in.Watcher != nil && !in.Faithful { // a diagnosis makes queries of its own
		return nil
	}
	for _, q := range f.graph.questions.take(func(q question) bool { return q.frame == nil || q.frame == f }) {
		var err error
		if q.pass != nil {
			q.pass, err = f.queried(q.pass)
		}
		if err == nil {
			err = f.prepare(q, in)
		}
		if err != nil {
			q.request.Fail(err)
			continue
		}
		asked = append(asked, q)
	}
	return asked
}

// queried returns the one of the frame's passes that makes a pass's queries.
// That is itself or, if its section has been called again, the pass of that name which the section added then.
func (f *Frame) queried(p *Pass) (*Pass, error) {
	if slices.ContainsFunc(f.passes, func(live *record.Live) bool { return live.Declared == p.Pass }) {
		return p, nil
	}
	var namesakes []*Pass
	for _, other := range f.sectionPasses {
		if p.within != nil && other.Name == p.Name {
			namesakes = append(namesakes, other)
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

// prepare gives a rendering's input the queries that answer a question.
func (f *Frame) prepare(q question, in *record.Input) (err error) {
	if q.frame != nil {
		if f.timestamps.Results == nil {
			f.timestamps, err = f.dev.NewTimestamps()
		}
		if err == nil {
			in.Timer = &record.Timer{Queries: f.timestamps}
		}
		return err
	}
	for _, d := range in.Plan.Dropped {
		if d.Pass < len(f.passes) && f.passes[d.Pass].Declared == q.pass.Pass && !f.passes[d.Pass].Off {
			return fmt.Errorf("pass %q makes no occlusion queries, since it is dropped, as %s: call its Keep before Compile", d.Name, d.Why)
		}
	}
	if f.occlusion.Results == nil {
		f.occlusion, err = f.dev.NewOcclusionQueries()
		if err != nil {
			return err
		}
	}
	if in.Occlusion == nil {
		in.Occlusion = &record.Occlusion{Queries: f.occlusion, Asked: map[*record.Pass]bool{}}
	}
	in.Occlusion.Asked[q.pass.Pass] = true
	return nil
}

// answer starts to read the results of a rendering's queries. If that was not submitted, the questions wait for the next.
func (f *Frame) answer(asked []question, in record.Input, submitted bool) {
	if !submitted {
		f.graph.questions.putBack(asked)
		return
	}
	for _, q := range asked {
		q.start(in, q.pass)
	}
}
