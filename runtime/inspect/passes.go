package inspect

import (
	"errors"
	"slices"
	"time"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/diagnose"
	"github.com/wgslgen/wgslgen/runtime/internal/sealed"
)

// description is a survey with the GPU's times, which only this request waits for.
type description struct {
	*survey
	Passes []timedPass `json:"passes"`
	// Milliseconds is the GPU's time for all passes, the planner's clears included. A device with no timestamps has none.
	Milliseconds *float64 `json:"milliseconds,omitempty"`
}

type timedPass struct {
	*pass
	Dropped      string   `json:"dropped,omitempty"` // why it does not run, though it is switched on
	Milliseconds *float64 `json:"milliseconds,omitempty"`
}

func (s *Server) describe(q *query) (description, error) {
	if err := q.err(); err != nil {
		return description{}, err
	}
	var asked gpu.Request[[]gpu.Timing]
	defer func() { asked.Close() }()
	seen, err := s.render(q.ctx, &request{before: func(f *gpu.Frame) error {
		asked = f.TimeLater()
		return nil
	}})
	if err != nil {
		return description{}, err
	}
	timings, err := asked.Wait(q.ctx)
	if err != nil && !errors.Is(err, errors.ErrUnsupported) {
		return description{}, unavailable(err)
	}
	d := description{survey: seen}
	for _, p := range seen.Passes {
		d.Passes = append(d.Passes, timedPass{pass: p})
	}
	for _, dropped := range seen.plan.Dropped {
		if p := seen.passAt(dropped.Pass); p.On {
			d.Passes[p.Number-1].Dropped = dropped.Why
		}
	}
	for i, t := range timings {
		addTime(&d.Milliseconds, t.Time)
		if p := seen.timed[i]; p != nil {
			addTime(&d.Passes[p.Number-1].Milliseconds, t.Time)
		}
	}
	return d, nil
}

func addTime(sum **float64, d time.Duration) {
	if *sum == nil {
		*sum = new(float64)
	}
	**sum += float64(d) / float64(time.Millisecond)
}

// switchPass is Pass.Enable, except that it refuses what would make Render fail.
func (s *Server) switchPass(q *query) (struct{}, error) {
	which, state := q.text("pass", ""), q.text("to", "")
	if err := q.err(); err != nil {
		return struct{}{}, err
	}
	if which == "" || !slices.Contains([]string{"on", "off"}, state) {
		return struct{}{}, errors.New("give a pass, and to=on or to=off")
	}
	return withSurvey(q.ctx, s, func(known *survey) (struct{}, error) {
		p, err := known.pass(which)
		if err == nil {
			_, err = s.render(q.ctx, &request{before: func(f *gpu.Frame) error { return sealed.Of(f).TrySwitch(p.declared, state == "on") }})
		}
		return struct{}{}, err
	})
}

type finding struct {
	Kind    diagnose.Kind `json:"kind"`
	Pass    string        `json:"pass"`
	Symptom string        `json:"symptom"`
	Cause   string        `json:"cause"`
}

func (s *Server) diagnose(q *query) ([]finding, error) {
	if err := q.err(); err != nil {
		return nil, err
	}
	findings := []finding{}
	_, err := s.render(q.ctx, &request{instead: func(f *gpu.Frame, surface gpu.Surface) error {
		report, err := diagnose.Frame(q.ctx, f, surface)
		for _, found := range report {
			findings = append(findings, finding{found.Kind, found.Pass, found.Symptom, found.Cause})
		}
		if err != nil {
			return unavailable(err)
		}
		return nil
	}})
	return findings, err
}
