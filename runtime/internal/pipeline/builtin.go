package pipeline

import (
	"cmp"
	"fmt"
	"sync"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// builtins holds one value for each of our own shaders, since caches know them by address.
var builtins = struct {
	sync.Mutex
	modules map[string]*desc.Module
	stages  map[[2]string]*desc.Stage
}{modules: map[string]*desc.Module{}, stages: map[[2]string]*desc.Stage{}}

// builtinStage returns an entry point of one of our own shaders.
func builtinStage(entry, source string) *desc.Stage {
	builtins.Lock()
	defer builtins.Unlock()
	if builtins.modules[source] == nil {
		builtins.modules[source] = &desc.Module{Path: plan.BuiltinPath, Source: source}
	}
	key := [2]string{entry, source}
	if builtins.stages[key] == nil {
		builtins.stages[key] = &desc.Stage{Module: builtins.modules[source], Entry: entry, At: desc.Position{File: plan.BuiltinPath}}
	}
	return builtins.stages[key]
}

// triangleSource covers the viewport with one counter-clockwise triangle at the
// far plane. Its coordinate is (0, 0) at the top left and (1, 1) at the bottom right.
const triangleSource = `
struct Corner {
	@builtin(position) position: vec4f,
	@location(%d) @interpolate(%s) uv: vec2f,
}

@vertex
fn triangle(@builtin(vertex_index) index: u32) -> Corner {
	let uv = vec2f(f32(index >> 1u) * 2.0, f32(index & 1u) * 2.0);
	return Corner(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, %s, 1.0), uv);
}`

// withBuiltins returns a program's stages, with those that it lacks: the
// full-screen triangle, or a fragment stage to go with masked colour targets.
func withBuiltins(p *plan.Program) []*desc.Stage {
	switch {
	case p.FullScreen():
		location, interpolation, far := 0, "perspective, center", "1.0"
		for _, in := range p.Fragment.Inputs {
			location, interpolation = in.Location, cmp.Or(in.Interpolation, interpolation)
		}
		if p.Reversed {
			far = "0.0"
		}
		return []*desc.Stage{builtinStage("triangle", fmt.Sprintf(triangleSource, location, interpolation, far)), p.Fragment}
	case p.Compute == nil && p.Fragment == nil && len(p.Colors) > 0:
		return []*desc.Stage{p.Vertex, builtinStage("nothing", "@fragment fn nothing() {}")}
	}
	return p.Stages()
}
