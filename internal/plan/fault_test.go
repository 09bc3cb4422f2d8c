package plan

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/runtime/desc"
)

func kept(v View) View { return with(v, func(r *Resource) { r.Life = Kept }) }

func formatted(f desc.Format) View { return with(texture("t"), func(r *Resource) { r.Format = f }) }

func TestEveryFaultIsReportedOnce(t *testing.T) {
	broken, unwritten, half := formatted("rgba8unrom"), texture("unwritten"), with(texture("half"), func(r *Resource) { r.Scale = 0.5 })
	misfit := cover("misfit", half, unwritten).testing(depth("depth32float"), desc.Stencil{NoRead: 1}, desc.Topology("fan"))
	list := refusal(t, &Graph{Screen: Nominal, Passes: []*Pass{
		cover("first", broken).testing(View{}, desc.Less), misfit, cover("show", screen(), broken, half, texture("missing")),
	}})
	want := []string{
		"first: unknown format", "first: no depth target",
		"misfit: must have one size", "misfit: is no topology", "misfit: uses the stencil", `misfit: reads "unwritten"`,
		`show: reads "missing"`,
	}
	if len(list) != len(want) {
		t.Fatalf("got\n%v\nwant %q", list, want)
	}
	for i, e := range list {
		if pass, words, _ := strings.Cut(want[i], ": "); e.PassName != pass || !strings.Contains(e.Message, words) {
			t.Errorf("got %v, want %s", e, want[i])
		}
	}
}

func TestTheCallersFaultsLeadToNoOthers(t *testing.T) {
	gone := texture("gone")
	g := &Graph{Screen: Nominal, Refused: map[*Resource]bool{gone.Resource: true}, Passes: []*Pass{cover("show", screen(), gone)}}
	if err := Check(g); err != nil {
		t.Error(err)
	}
	g.Passes = append(g.Passes, cover("other", screen(), texture("missing")))
	if err := fmt.Sprint(Check(g)); !strings.Contains(err, "missing") || strings.Contains(err, "\n") {
		t.Errorf("got %v", err)
	}
}

// Each suggested format must mend the graph that it was suggested for.
func TestASuggestedFormatWorks(t *testing.T) {
	suggested := 0
	for _, f := range []desc.Format{"r32uint", "rg32sint", "rgba32uint", "rgba32float", "r32float", "rg11b10ufloat", "rgb9e5ufloat", "rg8snorm", "r8uint"} {
		for _, change := range []func(*Pass){
			func(*Pass) {}, func(p *Pass) { p.Multisample = true }, func(p *Pass) { desc.BlendAdd.Apply(&p.Pipelines[0].State) },
		} {
			scalar := map[string]desc.Scalar{"uint": desc.U32, "sint": desc.I32}[string(f[len(f)-4:])]
			try := func(f desc.Format) error {
				pass := cover("pass", formatted(f))
				pass.Keep = true
				if scalar != "" {
					pass.Pipelines[0].Fragment = &desc.Stage{Module: fragment.Module, Outputs: []desc.Varying{{Scalar: scalar, Components: 4}}}
				}
				change(pass)
				_, err := Make(&Graph{Passes: []*Pass{pass}, Screen: Nominal, Device: &desc.Capabilities{}})
				return err
			}
			if _, advice, ok := strings.Cut(fmt.Sprint(try(f)), "a format such as "); ok {
				suggested++
				other, _, _ := strings.Cut(advice, ",")
				if err := try(desc.Format(other)); err != nil {
					t.Errorf("%s was suggested for %s, but: %v", other, f, err)
				}
			}
		}
	}
	if suggested < 12 {
		t.Errorf("only %d formats were suggested", suggested)
	}
}

func TestAdviceOnAHazardSuitsItsCase(t *testing.T) {
	buffer := View{Resource: &Resource{Name: "b", Buffer: true, Life: Imported}}
	writes, reads := desc.Binding{Type: desc.Storage}, desc.Binding{Type: desc.ReadOnlyStorage}
	one := store("one", buffer)
	one.Pipelines[0] = binding(one.Pipelines[0], reads, buffer)
	wantRefusal(t, ": use two buffers, even for parts", one)

	two := draw("two", screen())
	two.Pipelines = []Pipeline{binding(two.Pipelines[0], writes, buffer), binding(draw("", View{}).Pipelines[0], reads, buffer)}
	wantRefusal(t, "or a pass for each pipeline", two)
	wantRefusal(t, "copy to another resource", &Pass{Kind: Copy, From: buffer, To: buffer})
}

func TestAFaultInASharedGroupNamesThePipelinesFile(t *testing.T) {
	for module, want := range map[*desc.Module]string{
		{Path: "test.wgsl"}: "test.wgsl:7",
		{Path: "own.wgsl"}:  "own.wgsl:2",
		{Path: "own.wgsl", Lines: []desc.LineRun{{From: desc.Position{File: "test.wgsl"}}}}: "test.wgsl:7",
	} {
		pass := cover("show", screen(), texture("missing"))
		pass.Pipelines[0].Fragment = &desc.Stage{Module: module, At: desc.Position{File: module.Path, Line: 2}, Outputs: colourOutput}
		wantRefusal(t, want+`: pass "show"`, pass)
	}
}

func TestAFullScreenPipelineThatCanDrawNothing(t *testing.T) {
	for words, options := range map[string][]desc.Option{
		"culls its one triangle":      {desc.Clockwise, desc.CullBack},
		"give it no culling":          {desc.CullFront},
		"as a line-list it draws":     {desc.LineList},
		"constant, which nothing set": {desc.BlendConstant},
	} {
		wantRefusal(t, words, cover("fill", screen()).testing(View{}, options...))
	}
	mustPlan(t, cover("fill", screen()).testing(View{}, desc.Clockwise, desc.CullFront, desc.TriangleStrip))
}

func TestSamplingLevelsThatNothingFills(t *testing.T) {
	sample := func(v View) *Pass {
		pass := cover("show", screen(), v)
		pass.Pipelines[0].Fragment = &desc.Stage{Module: fragment.Module, Outputs: colourOutput, Sampled: []desc.Sampling{{}}}
		return pass
	}
	chain := func(preserve bool) View {
		return with(kept(texture("chain")), func(r *Resource) { r.Mips, r.Preserve = 2, preserve })
	}
	lasting, history := chain(true), chain(false)
	wantRefusal(t, `it samples mip level 1 of "chain", which nothing fills`, cover("top", lasting), sample(lasting))
	wantRefusal(t, "as Mip(0) does", cover("top", history), sample(history.OfPrevious()))
	wantRefusal(t, "as Mip(0) does", cover("top", history), sample(history))
	mustPlan(t, cover("top", lasting), sample(mip(lasting, 0)))
	mustPlan(t, sample(lasting), cover("top", lasting), cover("down", mip(lasting, 1)))
	mustPlan(t, cover("top", lasting), cover("loads a level", screen(), lasting))
}

func TestSwitchingOffWhatPartsPlainFromMultisampled(t *testing.T) {
	out := kept(texture("out"))
	passes := func(between *Pass, last *Pass) []*Pass { return []*Pass{cover("plain", out), between, last} }
	mustPlan(t, passes(cover("smooth", out).multisampled(), draw("more", out).multisampled())...)
	const off = `while the pass "smooth" is switched off, it `
	wantRefusal(t, off+"is multisampled and would lose", passes(cover("smooth", out).multisampled().off(), draw("more", out).multisampled())...)
	wantRefusal(t, off+"reads the samples", passes(cover("smooth", out).multisampled().off(), cover("show", screen(), out.OfSamples()))...)
	wantSteps(t, mustPlan(t, cover("smooth", out).multisampled().off(), cover("show", screen(), out.OfSamples())),
		"clear out: out@A clear+store", "show: screen@B clear+store, out@A read", "clear out: out@C clear+store")
}

func TestQuirksAreRefused(t *testing.T) {
	mine := func(f desc.Format) View {
		return with(formatted(f), func(r *Resource) { r.Life, r.Size = Imported, Size{Width: 1, Height: 1} })
	}
	both, stencil, wide := cover("both", screen()), cover("stencil", screen()), draw("wide", screen())
	picture := mine("rgba8unorm")
	stored := desc.Binding{Type: desc.StorageTexture, Dimension: desc.D2, Format: "rgba8unorm", Access: desc.ReadOnly}
	both.Pipelines[0] = binding(reading(both.Pipelines[0], []View{picture}), stored, picture)
	stencil.Pipelines[0] = binding(stencil.Pipelines[0], desc.Binding{Type: desc.SampledTexture, Dimension: desc.D2, Sample: desc.Uint}, mine("stencil8").OfStencil())
	wide.Pipelines[0].Vertex = &desc.Stage{Module: vertex.Module, Outputs: []desc.Varying{{Components: 4}, {Location: 1, Components: 3}}}
	g := &Graph{Passes: []*Pass{both, stencil, wide}, Screen: Nominal, Device: &desc.Capabilities{}}
	if _, err := Make(g); err != nil {
		t.Fatal(err)
	}
	g.Device = &desc.Capabilities{Quirks: desc.ReadStorageIsExclusive | desc.StencilReadsWrong, Limits: desc.Limits{"maxInterStageShaderComponents": 6}}
	if list := refusal(t, g); len(list) != 3 {
		t.Errorf("got %v", list)
	}
}

func TestNeedsTakeTheStrictest(t *testing.T) {
	const alignment, size = "minStorageBufferOffsetAlignment", "maxBufferSize"
	var a, b Needs
	for _, offset := range []int{0, 512, 192, 128} {
		a.Aligned(alignment, offset)
	}
	a.AtLeast(size, 1<<29)
	a.Feature("shader-f16")
	b.AtLeast(size, 1<<30)
	b.AtLeast("maxBindGroups", 4)
	b.Aligned(alignment, 128)
	b.Feature("float32-filterable")
	b.Add(desc.Capabilities(a))
	if got, want := fmt.Sprint(b.Features, b.Limits), "[float32-filterable shader-f16] map[maxBufferSize:1073741824 minStorageBufferOffsetAlignment:64]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
