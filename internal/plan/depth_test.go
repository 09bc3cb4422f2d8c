package plan

import (
	"slices"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/runtime/desc"
)

// inDepth returns a pass with a pipeline for each set of options.
func inDepth(name string, z View, states ...[]desc.Option) *Pass {
	pass := &Pass{Name: name, Custom: true, Colors: []View{theScreen}, Depth: z}
	for _, options := range states {
		pass.Pipelines = append(pass.Pipelines, draw(name, theScreen).testing(z, options...).Pipelines...)
	}
	return pass
}

var theScreen = screen()

func (p *Pass) clearing(depth float64) *Pass {
	p.Clears = append(p.Clears, Clear{View: p.Depth, Value: [4]float64{depth}})
	return p
}

func clearedTo(value float64) View {
	return with(depth("depth32float"), func(r *Resource) { r.Clear = &[4]float64{value} })
}

func state(options ...desc.Option) []desc.Option { return options }

// wantRefusal checks that a graph has one fault, with some words.
func wantRefusal(t *testing.T, words string, passes ...*Pass) {
	t.Helper()
	list := refusal(t, &Graph{Passes: passes, Screen: Nominal, Device: &desc.Capabilities{}})
	if len(list) != 1 || !strings.Contains(list.Error(), words) {
		t.Errorf("got %v, want one fault with %q", list, words)
	}
}

func TestTheFarPlaneDoesNotDependOnTheOrderOfPipelines(t *testing.T) {
	xray, nearer := state(desc.Greater, desc.DepthWriteOff), state(desc.Less, desc.DepthWriteOff)
	for _, c := range []struct {
		states [][]desc.Option
		want   float64
	}{
		{[][]desc.Option{xray, nil}, 1},
		{[][]desc.Option{nearer, state(desc.GreaterEqual)}, 0},
		{[][]desc.Option{xray, nearer, state(desc.Always)}, 1},
		{[][]desc.Option{xray, state(desc.Always)}, 0},
	} {
		for range 2 {
			slices.Reverse(c.states)
			p := mustPlan(t, inDepth("scene", depth("depth32float"), c.states...))
			if got := p.Steps[0].Uses[1].Clear[0]; got != c.want || p.Pipelines[0][0].Reversed != (got == 0) {
				t.Errorf("with %v the depth is cleared to %v, want %v", c.states, got, c.want)
			}
		}
	}
}

func TestOppositeDirectionsNeedAClearValue(t *testing.T) {
	z, greater := depth("depth32float"), state(desc.Greater)
	wantRefusal(t, "no one clear value suits both", inDepth("scene", z, nil, greater))
	wantRefusal(t, "no one clear value suits both", inDepth("first", z, greater), inDepth("second", z, nil))
	mustPlan(t, inDepth("scene", clearedTo(0.5), nil, greater))
	mustPlan(t, inDepth("scene", clearedTo(1), nil, greater))

	// Each clear starts afresh, with a direction of its own.
	p := mustPlan(t, inDepth("first", z, greater), inDepth("second", z, nil).clearing(1))
	if first, second := p.Pipelines[0][0].Reversed, p.Pipelines[1][0].Reversed; !first || second || p.Steps[0].Uses[1].Clear[0] != 0 {
		t.Errorf("reversed: %t and %t; the first clears to %v", first, second, p.Steps[0].Uses[1].Clear[0])
	}
	p = mustPlan(t, inDepth("first", z, greater).clearing(0).off(), inDepth("second", z, greater))
	if got := p.Steps[0].Uses[1].Clear[0]; got != 0 {
		t.Errorf("with the clear switched off, the depth is cleared to %v", got)
	}
}

func TestATestThatNothingCanPassIsRefused(t *testing.T) {
	wantRefusal(t, "clear it to 1", inDepth("scene", clearedTo(0), nil))
	wantRefusal(t, "clear it to 0", inDepth("scene", clearedTo(1), state(desc.GreaterEqual)))
	wantRefusal(t, "clear it to 1", inDepth("scene", depth("depth32float"), state(desc.LessEqual)).clearing(0))
	z := clearedTo(0)
	mustPlan(t, inDepth("scene", z, state(desc.Greater)), inDepth("x-ray", z, state(desc.Less, desc.DepthWriteOff)))

	z = depth("depth32float")
	wantRefusal(t, "use less-equal", inDepth("scene", z, nil), cover("sky", theScreen).testing(z, desc.Less))
	wantRefusal(t, "use greater-equal", inDepth("scene", z, state(desc.Greater)), cover("sky", theScreen).testing(z, desc.Greater))
	mustPlan(t, inDepth("scene", z, nil), cover("sky", theScreen).testing(z, desc.LessEqual), cover("fog", theScreen).testing(z, desc.Greater))
}

func TestDepthStateNeedsADepthTarget(t *testing.T) {
	for words, option := range map[string]desc.Option{
		"has the depth test less": desc.Less, "writes depth": desc.DepthWriteOn, "has a depth bias": desc.DepthBias{Constant: 1},
	} {
		wantRefusal(t, words+", but the pass has no depth target", inDepth("scene", View{}, state(option)))
		wantRefusal(t, "stencil8, which has no depth", inDepth("scene", depth("stencil8"), state(option)))
	}
	mustPlan(t, inDepth("scene", View{}, state(desc.Always, desc.DepthWriteOff)))
}
