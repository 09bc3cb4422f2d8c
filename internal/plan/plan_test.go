package plan

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

var (
	colourOutput = []desc.Varying{{Name: "color", Scalar: desc.F32, Components: 4}}
	fragment     = &desc.Stage{Module: &desc.Module{}, Entry: "fragment", Outputs: colourOutput}
	vertex       = &desc.Stage{Module: &desc.Module{}, Entry: "vertex"}
	kernel       = &desc.Stage{Module: &desc.Module{}, Entry: "kernel"}
)

func texture(name string) View { return View{Resource: &Resource{Name: name, Format: "rgba8unorm"}} }

func depth(f desc.Format) View { return View{Resource: &Resource{Name: "depth", Format: f}} }

func screen() View { return with(texture("screen"), func(r *Resource) { r.Life = Screen }) }

func with(v View, change func(*Resource)) View {
	change(v.Resource)
	return v
}

func mip(v View, level int) View {
	v.Mip, v.Mips = level, 1
	return v
}

func plane(v View, p Plane) View {
	v.Plane = p
	return v
}

// binding gives a pipeline one more group, of one binding.
func binding(p Pipeline, b desc.Binding, v View) Pipeline {
	b.Name, b.Visibility, b.At = "source", desc.Fragment, desc.Position{File: "test.wgsl", Line: 7}
	p.Groups = append(p.Groups, &desc.GroupLayout{Bindings: []desc.Binding{b}})
	p.Bound = append(p.Bound, []Bound{{View: v}})
	return p
}

func reading(p Pipeline, sources []View) Pipeline {
	for _, v := range sources {
		p = binding(p, desc.Binding{Type: desc.SampledTexture, Dimension: desc.D2, Sample: desc.UnfilterableFloat, Multisampled: v.Plane == Samples}, v)
	}
	return p
}

// cover is a full-screen pass.
func cover(name string, to View, sources ...View) *Pass {
	p := Pipeline{Pipeline: &desc.Pipeline{Name: name, Fragment: fragment}}
	return &Pass{Name: name, Colors: []View{to}, Pipelines: []Pipeline{reading(p, sources)}}
}

// draw is a pass that draws meshes.
func draw(name string, to View, sources ...View) *Pass {
	p := cover(name, to, sources...)
	p.Custom, p.Pipelines[0].Vertex = true, vertex
	return p
}

// store is a compute pass that writes a storage texture or a buffer.
func store(name string, to View, sources ...View) *Pass {
	b := desc.Binding{Type: desc.StorageTexture, Dimension: desc.D2, Format: "rgba8unorm", Access: desc.WriteOnly}
	if to.Resource.Buffer {
		b = desc.Binding{Type: desc.Storage}
	}
	p := binding(Pipeline{Pipeline: &desc.Pipeline{Name: name, Compute: kernel}}, b, to)
	return &Pass{Name: name, Kind: Compute, Pipelines: []Pipeline{reading(p, sources)}}
}

func (p *Pass) testing(d View, options ...desc.Option) *Pass {
	p.Depth = d
	for _, option := range options {
		option.Apply(&p.Pipelines[0].State)
	}
	return p
}

func (p *Pass) off() *Pass {
	p.Off = true
	return p
}

func (p *Pass) multisampled() *Pass {
	p.Multisample = true
	return p
}

func mustPlan(t *testing.T, passes ...*Pass) *Plan {
	t.Helper()
	p, err := Make(&Graph{Passes: passes, Screen: Size{Width: 8, Height: 4}})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func spellOps(ops driver.Ops) string {
	load := map[driver.Load]string{driver.LoadClear: "clear", driver.LoadKeep: "load", driver.LoadReadOnly: "read-only"}[ops.Load]
	if ops.Load == driver.LoadNone || ops.Load == driver.LoadReadOnly {
		return load
	}
	return load + map[bool]string{true: "+store", false: "+discard"}[ops.Store]
}

// wantSteps checks a plan's steps. A use is its resource, a letter for its
// store by first use, and its operations or else its role.
func wantSteps(t *testing.T, p *Plan, want ...string) {
	t.Helper()
	roles := map[Role]string{Read: "read", Storage: "write", Resolve: "resolve", From: "from", To: "to"}
	var got []string
	var stores []int
	for _, step := range p.Steps {
		var uses []string
		for _, use := range step.Uses {
			if !slices.Contains(stores, use.Store) {
				stores = append(stores, use.Store)
			}
			how := strings.TrimSpace(roles[use.Role] + spellOps(use.Ops) + " " + spellOps(use.StencilOps))
			uses = append(uses, fmt.Sprintf("%s@%c %s", use.Resource.Name, 'A'+slices.Index(stores, use.Store), how))
		}
		got = append(got, step.Name+": "+strings.Join(uses, ", "))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got the steps\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestOperations(t *testing.T) {
	image, z := texture("image"), depth("depth24plus-stencil8")
	wantSteps(t, mustPlan(t,
		draw("first", image).testing(z),
		draw("second", image).testing(z, desc.DepthWriteOff),
		draw("third", image).testing(z, desc.Stencil{Front: desc.StencilFace{Pass: desc.StencilZero}}),
		cover("show", screen(), image),
	),
		"first: image@A clear+store, depth@B clear+store clear+store",
		"second: image@A load+store, depth@B load+store load+store",
		"third: image@A load+store, depth@B load+discard load+discard",
		"show: screen@C clear+store, image@A read")
}

func TestSwitchedOffPasses(t *testing.T) {
	image, lit := texture("image"), texture("lit")
	p := mustPlan(t, draw("first", image).off(), draw("second", image), draw("light", lit).off(), cover("show", screen(), image, lit))
	wantSteps(t, p,
		"second: image@A clear+store",
		"clear lit: lit@B clear+store",
		"show: screen@C clear+store, image@A read, lit@B read")
	wantSteps(t, mustPlan(t, draw("only", screen()).off()), "clear screen: screen@A clear+store")
}

func TestDropping(t *testing.T) {
	a, b, c := texture("a"), texture("b"), texture("c")
	pinned := draw("pinned", texture("d"))
	pinned.Keep = true
	p := mustPlan(t,
		draw("feeds a dead end", a), cover("dead end", b, a), draw("covered", c), cover("covers", c), pinned, draw("off", c).off(),
		draw("mine", with(texture("mine"), func(r *Resource) { r.Life, r.Size = Imported, Size{Width: 1, Height: 1} })),
		cover("show", screen(), c))
	want := []Dropped{
		{Name: "feeds a dead end", Why: `nothing reads what it writes to "a"`, Pass: 0},
		{Name: "dead end", Why: `nothing reads what it writes to "b"`, Pass: 1},
		{Name: "covered", Why: `nothing reads what it writes to "c"`, Pass: 2},
		{Name: "off", Why: "it is switched off", Pass: 5},
	}
	if !slices.Equal(p.Dropped, want) {
		t.Errorf("dropped %v, want %v", p.Dropped, want)
	}
	wantSteps(t, p, "covers: c@A clear+store", "pinned: d@B clear+discard", "mine: mine@C load+store", "show: screen@D clear+store, c@A read")
}

func TestSharing(t *testing.T) {
	a, b, c, half := texture("a"), texture("b"), texture("c"), with(texture("half"), func(r *Resource) { r.Scale = 0.5 })
	kept := with(texture("kept"), func(r *Resource) { r.Life = Kept })
	p := mustPlan(t, draw("1", a), cover("2", b, a), store("3", c, b), cover("4", half, c), cover("5", kept, half))
	wantSteps(t, p,
		"1: a@A clear+store",
		"2: b@B clear+store, a@A read",
		"clear c: c@A clear+store",
		"3: c@A write, b@B read",
		"4: half@C clear+store, c@A read",
		"5: kept@D clear+store, half@C read")
	shared, bytes := p.Stores[p.Steps[0].Uses[0].Store], 0
	if shared.Label != "a, c" || shared.Usage != driver.TextureAttachment|driver.TextureSampled|driver.TextureStorage {
		t.Errorf("the shared texture is %+v", shared.Texture)
	}
	for _, s := range p.Stores {
		bytes += s.Bytes()
	}
	if want := 4 * (3*8*4 + 4*2); bytes != want {
		t.Errorf("the plan takes %d bytes, want %d", bytes, want)
	}
}

func TestSharingCanBeTurnedOff(t *testing.T) {
	a, b, c := texture("a"), texture("b"), texture("c")
	p, err := Make(&Graph{Passes: []*Pass{draw("1", a), cover("2", b, a), cover("3", c, b), cover("4", screen(), c)}, Screen: Nominal, Unshared: true})
	if err != nil || len(p.Stores) != 4 {
		t.Errorf("got %v, and the stores %v", err, p)
	}
}

func TestReadingWhatIsWritten(t *testing.T) {
	image := texture("image")
	wantSteps(t, mustPlan(t, draw("seed", image), cover("ping", image, image), cover("pong", image, image), draw("part", image, image), cover("show", screen(), image)),
		"seed: image@A clear+store",
		"ping: image@B clear+store, image@A read",
		"pong: image@A clear+store, image@B read",
		"copy image: image@A from, image@B to",
		"part: image@A load+store, image@B read",
		"show: screen@C clear+store, image@A read")

	chain := with(texture("chain"), func(r *Resource) { r.Mips = 2 })
	wantSteps(t, mustPlan(t, draw("top", mip(chain, 0)), cover("down", mip(chain, 1), mip(chain, 0)), cover("show", screen(), chain)),
		"top: chain@A clear+store",
		"down: chain@A clear+store, chain@A read",
		"show: screen@B clear+store, chain@A read")
}

func TestResolves(t *testing.T) {
	image := texture("image")
	wantSteps(t, mustPlan(t, draw("first", image).multisampled(), draw("second", image).multisampled(), cover("show", screen(), image)),
		"first: image@A clear+store",
		"second: image@A load+discard, image@B resolve",
		"show: screen@C clear+store, image@B read")
	wantSteps(t, mustPlan(t, draw("only", image).multisampled(), cover("show", screen(), plane(image, Samples))),
		"only: image@A clear+store",
		"show: screen@B clear+store, image@A read")

	layer := with(texture("array"), func(r *Resource) { r.Dimension, r.Layers = desc.D2Array, 2 })
	layer.Layer, layer.Layers, layer.Dimension = 1, 1, desc.D2
	wantSteps(t, mustPlan(t, draw("only", layer).multisampled(), cover("show", screen(), layer)),
		"only: array@A clear+discard, array (resolved)@B resolve",
		"copy array (resolved): array (resolved)@B from, array@C to",
		"show: screen@D clear+store, array@C read")
}

func TestHistorySwapsEvenWhenItsWriterIsOff(t *testing.T) {
	for _, off := range []bool{false, true} {
		trail := texture("trail")
		writer := cover("fade", trail, plane(trail, Previous))
		writer.Off = off
		p := mustPlan(t, writer, cover("show", screen(), plane(trail, Previous)))
		var got []string
		for _, s := range p.Stores {
			if s.History {
				got = append(got, fmt.Sprintf("plane %d swap %t init %d", s.Plane, s.Swap, len(s.Init)))
			}
		}
		slices.Sort(got)
		if want := []string{"plane 0 swap true init 0", "plane 1 swap false init 1"}; !slices.Equal(got, want) {
			t.Errorf("off %t: got %q, want %q", off, got, want)
		}
	}
}

func TestWhatCannotBeDrawnToIsZeroed(t *testing.T) {
	pass := store("count", View{Resource: &Resource{Name: "counts", Buffer: true, Bytes: 16}})
	pass.Keep = true
	p := mustPlan(t, pass)
	wantSteps(t, p, "clear counts: counts@A to", "count: counts@A write")
	if p.Steps[0].Kind != Zero {
		t.Errorf("the first step is of kind %d", p.Steps[0].Kind)
	}
}

func TestDepthIsClearedToTheFarPlane(t *testing.T) {
	for test, want := range map[desc.Compare]float64{"": 1, desc.LessEqual: 1, desc.Greater: 0, desc.GreaterEqual: 0, desc.Always: 1} {
		p := mustPlan(t, draw("scene", screen()).testing(depth("depth32float"), test))
		if got := p.Steps[0].Uses[1].Clear[0]; got != want || p.Pipelines[0][0].Reversed != (want == 0) {
			t.Errorf("under %q the depth is cleared to %v, want %v", test, got, want)
		}
	}
}

func TestNeedsAndADeviceThatLacksThem(t *testing.T) {
	wide := with(depth("depth32float-stencil8"), func(r *Resource) { r.Life, r.Size = Kept, Size{Width: 9000, Height: 1} })
	graph := &Graph{Passes: []*Pass{{Name: "clear", Depth: wide}}, Screen: Nominal}
	needs := mustPlan(t, graph.Passes...).Needs
	if got, want := fmt.Sprint(needs.Features, needs.Limits), "[depth32float-stencil8] map[maxTextureDimension2D:9000]"; got != want {
		t.Errorf("needs %s, want %s", got, want)
	}
	graph.Device = &needs
	if _, err := Make(graph); err != nil {
		t.Errorf("with all that it needs: %v", err)
	}
	graph.Device = &desc.Capabilities{}
	if list := refusal(t, graph); len(list) != 2 {
		t.Errorf("with none of it: %v", list)
	}
}

func refusal(t *testing.T, g *Graph) Errors {
	t.Helper()
	_, err := Make(g)
	list, ok := errors.AsType[Errors](err)
	if !ok {
		t.Fatalf("got the error %v", err)
	}
	return list
}

func TestAnErrorNamesThePassTheResourceAndTheLine(t *testing.T) {
	for _, off := range []bool{false, true} {
		missing := texture("missing")
		show := cover("show", screen(), missing)
		show.Off = off
		list := refusal(t, &Graph{Passes: []*Pass{draw("fine", texture("a")), show}, Screen: Nominal})
		if e := list[0]; len(list) != 1 || e.Pass != 1 || e.Resource != missing.Resource || !strings.HasPrefix(e.Error(), `test.wgsl:7: pass "show": it reads "missing"`) {
			t.Errorf("off %t: got %v", off, list)
		}
	}
}

func TestLimitsOnAPipelineAreReportedOnce(t *testing.T) {
	many := func(n int, b desc.Binding) func(*desc.Pipeline) {
		return func(p *desc.Pipeline) {
			layout := &desc.GroupLayout{}
			for b.Number = range n {
				b.Name, b.Visibility = fmt.Sprint("b", b.Number), desc.Fragment
				layout.Bindings = append(layout.Bindings, b)
			}
			p.Groups = []*desc.GroupLayout{layout}
		}
	}
	outputs := func(n int, topology desc.Topology) func(*desc.Pipeline) {
		return func(p *desc.Pipeline) {
			p.Vertex, p.State.Topology = &desc.Stage{Module: vertex.Module}, topology
			for location := range n {
				p.Vertex.Outputs = append(p.Vertex.Outputs, desc.Varying{Location: location})
			}
		}
	}
	for want, change := range map[string]func(*desc.Pipeline){
		`with "b16", the number of such bindings`: many(20, desc.Binding{Type: desc.SampledTexture}),
		`move "b7" to another`:                    many(8, desc.Binding{Type: desc.Uniform, Dynamic: true}),
		"maxUniformBufferBindingSize":             many(1, desc.Binding{Type: desc.Uniform, MinSize: 1 << 20}),
		"texture-formats-tier2":                   many(1, desc.Binding{Type: desc.StorageTexture, Format: "rgba8unorm", Access: desc.ReadWrite}),
		"maxBindGroups":                           func(p *desc.Pipeline) { p.Groups = make([]*desc.GroupLayout, 5) },
		"is 20, over":                             outputs(20, ""),
		"the size of a point":                     outputs(16, desc.PointList),
	} {
		pass := draw("scene", screen())
		change(pass.Pipelines[0].Pipeline)
		if list := refusal(t, &Graph{Passes: []*Pass{pass}, Screen: Nominal, Device: &desc.Capabilities{}}); len(list) != 1 || !strings.Contains(list.Error(), want) {
			t.Errorf("got %v, want one error with %q", list, want)
		}
	}
}

func TestSizes(t *testing.T) {
	for _, c := range []struct {
		r            Resource
		screen, want Size
	}{
		{Resource{}, Size{7, 5}, Size{7, 5}},
		{Resource{Scale: 0.5}, Size{7, 5}, Size{3, 2}},
		{Resource{Scale: 0.01}, Size{7, 5}, Size{1, 1}},
		{Resource{Size: Size{2, 3}}, Size{7, 5}, Size{2, 3}},
		{Resource{Mips: 5}, Size{7, 5}, Size{7, 5}}, // it has fewer levels
	} {
		if got := c.r.SizeOn(c.screen, nil); got != c.want {
			t.Errorf("%+v on %v is %v, want %v", c.r, c.screen, got, c.want)
		}
	}
}

func TestDepthIsReadOnlyOnlyWhereItIsSampled(t *testing.T) {
	z := depth("depth32float")
	wantSteps(t, mustPlan(t,
		draw("first", screen()).testing(z),
		draw("samples", screen(), z).testing(z, desc.DepthWriteOff),
		draw("tests", screen()).testing(z, desc.DepthWriteOff),
	),
		"first: screen@A clear+store, depth@B clear+store",
		"samples: screen@C clear+store, depth@B read-only, depth@B read",
		"tests: screen@D clear+store, depth@B load+discard")

	// Only a material could hold a texture of the device, so it takes a binding that suits one.
	mine := with(depth("depth32float"), func(r *Resource) { r.Life, r.Size = Imported, Size{Width: 8, Height: 4} })
	wantSteps(t, mustPlan(t, draw("tests", screen()).testing(mine, desc.DepthWriteOff)), "tests: screen@A clear+store, depth@B load+store")
	byMaterial := draw("tests", screen(), View{}).testing(mine, desc.DepthWriteOff)
	byMaterial.Pipelines[0].Bound = nil
	wantSteps(t, mustPlan(t, byMaterial), "tests: screen@A clear+store, depth@B read-only")
}

func TestABindingThatNoStageUsesIsNoRead(t *testing.T) {
	sampled := desc.Binding{Type: desc.SampledTexture, Dimension: desc.D2, Sample: desc.UnfilterableFloat}
	all := &desc.GroupLayout{Bindings: []desc.Binding{sampled, sampled}}
	all.Bindings[1].Number = 3
	using := func(count int, views ...View) Pipeline {
		stage := &desc.Stage{Module: vertex.Module, Groups: []*desc.GroupLayout{all}, Unused: []desc.Slot{{Binding: 3}}[:2-count]}
		d := &desc.Pipeline{Vertex: stage, Fragment: fragment, Groups: []*desc.GroupLayout{all}}
		return Pipeline{Pipeline: d, Bound: [][]Bound{{{View: views[0]}, {View: views[1]}}}}
	}
	noise, shadow := texture("noise"), texture("shadow")
	pass := func(name string, to View, pipelines ...Pipeline) *Pass {
		return &Pass{Name: name, Custom: true, Colors: []View{to}, Pipelines: pipelines}
	}
	p := mustPlan(t, draw("noise", noise),
		pass("shadow", shadow, using(1, noise, shadow), using(1, noise, View{})),
		pass("scene", screen(), using(1, noise, shadow), using(2, noise, shadow)))
	wantSteps(t, p,
		"noise: noise@A clear+store",
		"shadow: shadow@B clear+store, noise@A read, noise@A read",
		"scene: screen@C clear+store, noise@A read, shadow@B read, noise@A read, shadow@B read")
	if got := fmt.Sprint(p.Pipelines[1][0].Idle, p.Pipelines[1][1].Idle, p.Pipelines[2][0].Idle); got != "[{0 3}] [{0 3}] []" {
		t.Errorf("the idle bindings are %s", got)
	}
}
