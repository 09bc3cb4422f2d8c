//go:build !js

package conformance

import (
	"context"
	"strings"
	"testing"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/impl"
)

// TestRenderPipelines requires the driver to make each render pipeline of the valid shaders that the planner allows.
func TestRenderPipelines(t *testing.T) {
	trials := validShaders(t)
	if _, whole := report(t, trials, sweep(t, "draw", trials)); whole[right] < whole.total() {
		t.Error(whole)
	}
}

// targetsOf returns a depth target, and a colour target that suits each output.
func targetsOf(graph *gpu.Graph, p *desc.Pipeline) targets {
	t := targets{depth: gpu.NewTarget(graph, "depth", gpu.Depth32Float)}
	if p.Fragment == nil {
		return t
	}
	for _, out := range p.Fragment.Outputs {
		t.colors = append(t.colors, make([]gpu.Resource, out.Location+1-len(t.colors))...)
		switch color := &t.colors[out.Location]; out.Scalar {
		case desc.I32:
			*color = gpu.NewTarget(graph, out.Name, gpu.R8Sint)
		case desc.U32:
			*color = gpu.NewTarget(graph, out.Name, gpu.R8Uint)
		default:
			*color = gpu.NewTarget(graph, out.Name, gpu.R8Unorm)
		}
	}
	return t
}

func draw(ctx context.Context, dev *gpu.Device, c *trial) outcome {
	pkg, err := generate(c.Source)
	if err != nil {
		return outcome{Verdict: refused, Cause: err.Error()}
	}
	for _, p := range pkg.Pipelines {
		if p.Compute != nil {
			continue
		}
		graph := gpu.NewGraph(dev)
		pass := gpu.NewPass(graph, "case", targetsOf(graph, p.Desc))
		pass.OnDraw(func() {})
		pass.Keep()
		impl.NewPipeline(pass.Pass, p.Desc, nil, onesFor(p.Desc)...)
		if frame, err := graph.Compile(ctx); err == nil {
			frame.Close()
		} else if strings.Contains(err.Error(), "the driver refused") {
			return outcome{Verdict: refused, Cause: err.Error()}
		}
	}
	return outcome{Verdict: right}
}
