package plan

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/internal/sentinel"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

func (ps *pass) checkPipeline(index int, declared Pipeline, attachments driver.Attachments) Program {
	s := ps.site
	p := Program{Pipeline: *declared.Pipeline, Attachments: attachments}
	stages := p.Stages()
	if len(stages) == 0 {
		s.fail("one of its pipelines has no stage: give it a vertex stage, a fragment stage or both")
		return p
	}
	if (p.Compute != nil) != (ps.Kind == Compute) {
		s.fail("the pipeline %q does not suit this kind of pass: a compute pipeline goes in a compute pass, and any other in a render pass", p.Name)
		return p
	}
	s = s.near(placeOf(&p.Pipeline))
	for _, stage := range stages {
		for _, need := range stage.Module.Needs {
			s.near(need.At).need(need.Feature, "the shader of %q", p.Name)
		}
		if gap := GapOf(stage.Module, stage.Entry, s.Device); gap != nil {
			s.near(gap.At).fail(GapFormat, gap.What)
		}
	}
	if p.Fragment == Show.Fragment {
		if from, _ := declared.bound(0, 0); !s.checkShown(&p, from.View) {
			return p
		}
	}
	s.checkFeatures(&p.Pipeline)
	overridden := s.checkOverrides(&p.Pipeline)
	p.Groups, p.Idle = ps.checkGroups(index, declared)
	s.checkLayouts(&p.Pipeline, p.Idle)
	if p.Compute != nil {
		s.checkComputeState(&p.Pipeline)
		if overridden {
			s.checkWorkgroup(&p.Pipeline)
		}
		return p
	}
	if !ps.Custom && !p.FullScreen() {
		s.fail("nothing draws with the pipeline %q: give the pass a draw function", p.Name)
	}
	s.checkSlots(&p.Pipeline)
	s.checkFit(&p.Pipeline)
	s.deriveState(&p, ps.Depth.Resource)
	if ps.hasTargets() {
		s.checkOutputs(&p, ps.Colors)
	}
	if !ps.Custom && p.FullScreen() && p.UsesBlendConstant() {
		s.fail("%q blends by the constant, which nothing sets: give the pass a draw function that sets it", p.Name)
	}
	return p
}

// GapFormat is the message for a [desc.Gap], given its What.
const GapFormat = "the size of an array or a workgroup depends on this %s, which wgpu-native and Firefox " +
	"cannot evaluate for overrides: work the value out in Go, and give it as an override of its own"

// GapOf returns what keeps a device, which may be nil, from making a pipeline of an entry point, or nil.
func GapOf(m *desc.Module, entry string, device *desc.Capabilities) *desc.Gap {
	at := slices.IndexFunc(m.NativeGaps, func(gap desc.Gap) bool { return gap.Entry == entry })
	if at < 0 || device == nil || !device.Quirks.Has(desc.WantsNativeEdits) {
		return nil
	}
	return &m.NativeGaps[at]
}

// checkFeatures refuses a value for a feature that a pipeline's shaders do not know, or that they have the opposite of for good.
func (s site) checkFeatures(p *desc.Pipeline) {
	if len(p.State.Features) == 0 {
		return
	}
	var known []string
	var fixed []desc.Switch
	for _, stage := range p.Stages() {
		fixed = append(fixed, stage.Module.Linking.Fixed...)
		for _, f := range slices.Concat(stage.Module.Features, stage.Module.Linking.Fixed) {
			known = append(known, f.Name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.State.Features)) {
		switch on := p.State.Features[name]; {
		case slices.Contains(fixed, desc.Switch{Name: name, On: !on}):
			s.fail("the pipeline %q fixes the feature %q as %t, so it cannot be given %t: use a pipeline that does not fix it", p.Name, name, !on, on)
		case !slices.Contains(known, name):
			s.fail("the shaders of the pipeline %q have no feature %q%s", p.Name, name, didYouMean(name, known))
		}
	}
}

// checkOverrides reports whether a pipeline's overrides have the values that they need.
func (s site) checkOverrides(p *desc.Pipeline) bool {
	failed := s.failed
	var known []string
	for _, stage := range p.Stages() {
		known = append(known, stage.Module.Overrides...)
		for _, o := range stage.Overrides {
			known = append(known, o.Name)
			if value, ok := p.State.Overrides[o.Name]; !ok && o.Required {
				s.near(o.At).fail("the override %q has no default: give it a value", o.Name)
			} else if ok && !holds(o.Scalar, value) {
				s.near(o.At).fail("the override %q is %s, which cannot hold %v", o.Name, o.Scalar, value)
			} else if ok && sentinel.Hides(stage.Module.Source, value) {
				s.near(o.At).fail("the override %q cannot be %.10g, which the lowered shader takes for no value: give it another", o.Name, value)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.State.Overrides)) {
		if !slices.Contains(known, name) {
			s.fail("the pipeline %q uses no override %q%s", p.Name, name, didYouMean(name, known))
		}
	}
	return s.failed == failed
}

func holds(s desc.Scalar, v float64) bool {
	switch s {
	case desc.Bool:
		return v == 0 || v == 1
	case desc.I32:
		return v == math.Trunc(v) && math.MinInt32 <= v && v <= math.MaxInt32
	case desc.U32:
		return v == math.Trunc(v) && 0 <= v && v <= math.MaxUint32
	case desc.F16:
		return math.Abs(v) <= 65504
	}
	return math.Abs(v) <= math.MaxFloat32
}

// Workgroup returns a compute pipeline's workgroup size. A side that is not known is zero.
func Workgroup(p *desc.Pipeline) (size [3]int) {
	for i, side := range p.Compute.Workgroup {
		size[i] = side.Size
		if value, ok := p.State.Overrides[side.Override]; ok {
			size[i] = int(value)
		} else if isExpression(side) {
			size[i] = sideOf(side.Count, p)
		}
	}
	return size
}

func (s site) checkWorkgroup(p *desc.Pipeline) {
	invocations := 1
	for i, side := range Workgroup(p) {
		axis := "XYZ"[i : i+1]
		name := p.Compute.Workgroup[i].Override
		if _, set := p.State.Overrides[name]; set && side < 1 {
			s.fail("the override %q is a workgroup size, so it cannot be %d", name, side)
		} else if isExpression(p.Compute.Workgroup[i]) && side < 1 {
			s.fail("the overrides of %q give its workgroup the size %d along %c: it takes at least 1", p.Name, side, "xyz"[i])
		}
		if !s.limit(desc.Limit("maxComputeWorkgroupSize"+axis), side, "the workgroup size of %q in %s", p.Name, axis) {
			return
		}
		invocations *= min(max(side, 1), 1<<20)
	}
	s.limit("maxComputeInvocationsPerWorkgroup", invocations, "the number of invocations in a workgroup of %q", p.Name)
	s.checkWorkgroupMemory(p)
}

// checkSlots checks the highest locations of a render pipeline against the device's limits.
func (s site) checkSlots(p *desc.Pipeline) {
	const between = "maxInterStageShaderVariables"
	highest := func(varyings []desc.Varying, limit desc.Limit, slots string) {
		if n := len(varyings); n > 0 {
			v := varyings[n-1]
			s.near(v.At).limit(limit, v.Location+1, "the number of %s that %q takes", slots, v.Name)
		}
	}
	if p.FullScreen() {
		highest(p.Fragment.Inputs, between, "slots between stages")
		return
	}
	highest(p.Vertex.Inputs, "maxVertexAttributes", "attribute slots")
	highest(p.Vertex.Outputs, between, "slots between stages")
	s.checkComponents(p.Vertex)
	if p.State.Topology == desc.PointList {
		s.limit(between, len(p.Vertex.Outputs)+1, "with one for the size of a point, the number of outputs of %q", p.Vertex.Entry)
	}
}

// checkComponents checks a limit that WebGPU has dropped, on a device that still has it.
func (s site) checkComponents(vertex *desc.Stage) {
	const name = "maxInterStageShaderComponents"
	if s.Device == nil || s.Device.Limits[name] == 0 {
		return
	}
	components := 0
	for _, out := range vertex.Outputs {
		components += out.Components
	}
	if limit := s.Device.Limits[name]; int64(components) > limit {
		s.near(vertex.At).fail("the outputs of %q have %d components in all, over this device's %s of %d", vertex.Entry, components, name, limit)
	}
}

func typeName(v desc.Varying) string {
	if v.Components == 1 {
		return string(v.Scalar)
	}
	return fmt.Sprintf("vec%d<%s>", v.Components, v.Scalar)
}

// outputs returns the outputs of a pipeline's fragment stage, if it has one.
func (p *Program) outputs() []desc.Varying {
	if p.Fragment == nil {
		return nil
	}
	return p.Fragment.Outputs
}

// checkOutputs checks a pipeline's outputs against its pass's targets, and masks the targets that it does not write.
func (s site) checkOutputs(p *Program, targets []View) {
	for _, out := range p.outputs() {
		s := s.near(out.At)
		if out.Location >= len(targets) || targets[out.Location].Resource == nil {
			s.fail("%q writes %q to location %d, where the pass has no target: give the pass the pipeline's own targets struct", p.Name, out.Name, out.Location)
			continue
		}
		r := targets[out.Location].Resource
		s = s.on(r)
		switch info := format.Of(p.Colors[out.Location]); {
		case info == nil: // the target was refused
		case format.SampleOf(out.Scalar) != info.Sample:
			s.fail("the output %q is %s, which does not suit %q, which is %s", out.Name, typeName(out), r.Name, r.Format)
		case out.Components < info.Channels && r.Life == Screen:
			s.fail("the output %q is %s, but the screen takes 4 components: widen the output", out.Name, typeName(out))
		case out.Components < info.Channels:
			s.fail("the output %q is %s, but %q is %s and takes %d components: widen the output, or use a format with fewer channels", out.Name, typeName(out), r.Name, r.Format, info.Channels)
		default:
			s.checkBlend(p, out, r)
		}
	}
	for location := range p.State.Colors {
		if at(p.outputs(), location) == nil {
			p.State.Colors[location] = desc.ColorState{Masked: desc.AllChannels}
		}
	}
	if p.Fragment != nil && p.Fragment.DualSource {
		s.checkDualSource(p)
	}
	if p.State.AlphaToCoverage {
		s.checkCoverage(p)
	}
}

func (s site) checkDualSource(p *Program) {
	switch {
	case len(p.Colors) > 1:
		s.fail("%q has dual-source outputs, so its pass can have only one colour target", p.Name)
	case !blendsBy(&p.State, desc.Src1, desc.OneMinusSrc1, desc.Src1Alpha, desc.OneMinusSrc1Alpha): // wgpu refuses that
		s.fail("%q has an output with @blend_src(1) that no blend uses: blend by a factor such as src1, or drop the output", p.Name)
	}
}

func (s site) checkCoverage(p *Program) {
	switch {
	case len(p.Colors) > 0 && p.Colors[0] == "" && at(p.outputs(), 0) != nil: // that target has been refused
	case p.Samples == 1 || at(p.outputs(), 0) == nil || len(p.Colors) == 0 || !hasAlpha(p.Colors[0]):
		s.fail("%q has alpha to coverage, which takes a multisampled pass and a target with alpha at location 0", p.Name)
	case p.Fragment.WritesMask:
		s.fail("%q has alpha to coverage and writes the sample mask: WebGPU allows only one of them", p.Name)
	}
}

func hasAlpha(f desc.Format) bool {
	info := format.Of(f)
	return info != nil && info.Channels == 4 && info.Blend != format.Never
}

// covers reports whether one draw of the pipeline surely replaces every pixel of a target.
func (p *Program) covers(location int) bool {
	state := &p.State
	return p.FullScreen() && !p.Fragment.Discards && !p.tests() && !state.AlphaToCoverage &&
		state.Colors[location] == desc.ColorState{}
}
