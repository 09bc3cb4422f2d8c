// Package diagnose finds out why a frame is black. It renders the frame once,
// looks at what each pass did, and reports what is legal but suspect.
//
//	report, err := diagnose.Frame(ctx, frame, window)
//	fmt.Println(report)
package diagnose

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/internal/sealed"
)

// Kind is a kind of finding.
type Kind string

// The kinds.
const (
	Unset     Kind = "unset"     // a shader reads a uniform or storage that nothing has written
	Idle      Kind = "idle"      // a pass or a pipeline drew or dispatched nothing
	Invisible Kind = "invisible" // a pipeline drew, but none of its fragments reached the targets
	Partial   Kind = "partial"   // the faces that are in front are culled, clipped or drawn over
	NaN       Kind = "NaN"       // the first pass that wrote a NaN
	Flat      Kind = "flat"      // a pass left its targets one colour, and no earlier finding explains that
)

// Finding is something suspect in a pass.
type Finding struct {
	Kind    Kind
	Pass    string
	Symptom string // what was seen
	Cause   string // the likely cause, and what to do about it
}

func (f Finding) String() string {
	return fmt.Sprintf("pass %q: %s\n\t%s", f.Pass, f.Symptom, f.Cause)
}

// Report is the findings of a frame, in the order of its passes. Later ones often follow from the first.
type Report []Finding

func (r Report) String() string {
	if len(r) == 0 {
		return "nothing in the frame is suspect"
	}
	lines := make([]string, len(r))
	for i, f := range r {
		lines[i] = f.String()
	}
	return strings.Join(lines, "\n")
}

// Frame renders a frame once, in place of a call of its Render, and reports what is suspect.
// Buffers and targets end as Render would leave them, but the surface is not drawn on.
// It waits for the GPU after each pass, and makes pipelines of its own, so it can take seconds.
func Frame(ctx context.Context, frame *gpu.Frame, surface gpu.Surface) (Report, error) {
	inner := sealed.Of(frame)
	if inner == nil {
		return nil, errors.New("the frame is not set: make it with Graph.Compile")
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if v := reflect.ValueOf(surface); v.Kind() == reflect.Pointer && v.IsNil() {
		surface = nil
	}
	e := &examiner{ctx: ctx, dev: inner.Device()}
	if err := cmp.Or(inner.Watch(surface, e), e.err); err != nil {
		return nil, err
	}
	return e.report, nil
}
