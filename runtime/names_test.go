package runtime_test

import (
	"fmt"
	"runtime"
	"slices"
	"sync"
	"testing"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/internal/fixture/arrays/gen"
	fills "github.com/wgslgen/wgslgen/runtime/internal/fixture/rules/gen"
)

// nextLine returns the place of the line after its call, as the name of a pass has it.
func nextLine() string {
	_, _, line, _ := runtime.Caller(1)
	return fmt.Sprintf("(names_test.go:%d)", line+1)
}

func newScaleGroup(r *rig) gen.ScaleGroup {
	return gen.ScaleGroup{Input: gpu.NewArray[uint32](r.dev, 1), Output: gpu.NewArray[uint32](r.dev, 1)}
}

func TestPassesOfOneNameHaveNumbersAndLines(t *testing.T) {
	r := newUnmergedRig(t)
	group, factor := newScaleGroup(r), new(uint32)
	var inLoop string
	for range 2 {
		inLoop = nextLine()
		gen.AddScale(r.g, group, factor, gpu.Workgroups(1))
	}
	gen.AddScale(r.g, group, factor, gpu.Workgroups(1)).Rename("alone")
	gen.AddScale(r.g, group, factor, gpu.Workgroups(1)).Remove()
	last := nextLine()
	pass := gpu.NewComputePass(r.g, "scale")
	scale, work := gen.NewScale(pass, group), gpu.Workgroups(1)
	pass.OnDispatch(func() { scale.Dispatch(work, 1) })
	r.compute()
	want := []string{"scale #1 " + inLoop, "scale #2 " + inLoop, "alone", "scale #3 " + last}
	r.equal("labels", "["+r.sent.passNames()+"]", fmt.Sprintf("[%s, %s, %s, %s]", want[0], want[1], want[2], want[3]))

	work = gpu.Workgroups(-1)
	wantError(r, r.try(nil), fmt.Sprintf("pass %q", want[3]))
	work = gpu.Workgroups(1)

	r.needs("timestamp-query")
	times, err := r.frame.Time(t.Context(), nil)
	must(t, err)
	if !slices.EqualFunc(times, want, func(got gpu.Timing, name string) bool { return got.Pass == name }) {
		t.Errorf("the times are %v, want those of %q", times, want)
	}
}

func TestNumbersFollowTheSizeOfTheScreen(t *testing.T) {
	r := newUnmergedRig(t)
	group := newScaleGroup(r)
	var inside string
	r.g.Sized(func(size gpu.Size) {
		for range size.Width - 1 {
			inside = nextLine()
			gen.AddScale(r.g, group, new(uint32), gpu.Workgroups(1))
		}
	})
	outside := nextLine()
	gen.AddScale(r.g, group, new(uint32), gpu.Workgroups(1))
	fills.AddFill(r.g, &inkRed, r.g.Screen())
	narrow, wide := gpu.NewOffscreen(r.dev, 1, 1), gpu.NewOffscreen(r.dev, 2, 1)
	for range 2 {
		must(t, r.try(wide))
		r.equal("passes", r.sent.passNames(), "scale #1 "+inside+", scale #2 "+outside+", fill")
		must(t, r.try(narrow))
		r.equal("passes", r.sent.passNames(), "scale, fill")
	}
}

func TestAMistakeInALoopIsReportedForItsFirstPass(t *testing.T) {
	r := newRig(t)
	gen.AddScale(r.g, newScaleGroup(r), new(uint32), gpu.Workgroups(1))
	var line string
	for range 37 {
		both := gpu.NewArray[uint32](r.dev, 1)
		line = nextLine()
		gen.AddScale(r.g, gen.ScaleGroup{Input: both, Output: both}, new(uint32), gpu.Workgroups(1))
	}
	r.refused(`pass "scale #2 `+line+`"`, `it writes "input"`)
}

func TestABufferWithNoNameGoesByItsFirstBinding(t *testing.T) {
	r := newRig(t)
	group := newScaleGroup(r)
	group.Input = group.Input.Named("weights")
	wantError(r, group.Output.At(1).Err(), `"[]uint32"`)
	var others sync.WaitGroup
	others.Go(func() { _ = group.Output.At(1).Err() }) // for the race detector
	must(t, gen.RunScale(t.Context(), r.dev, group, 1, gpu.Workgroups(1)))
	others.Wait()
	must(t, gen.RunScale(t.Context(), r.dev, gen.ScaleGroup{Input: group.Output, Output: group.Input}, 1, gpu.Workgroups(1)))
	wantError(r, group.Output.At(1).Err(), `"output"`)
	wantError(r, group.Input.At(1).Err(), `"weights"`)
	wantError(r, group.Output.Named("sums").At(1).Err(), `"sums"`)
}
