package pipeline

import (
	"context"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// Own is a pipeline with which the runtime draws one texture to another, outside any user's pass.
type Own struct {
	Layout driver.Handle // of its one group
	handle driver.Handle
}

// Own makes a pipeline, which the device keeps. The source has the vertex stage "triangle", and a fragment stage that reads a texture.
func (c *Cache) Own(ctx context.Context, fragment, source string, texture desc.Binding, target desc.Format) (Own, error) {
	texture.Type, texture.Visibility = desc.SampledTexture, desc.Fragment
	described := plan.Builtin(desc.Pipeline{
		Name: fragment, Vertex: builtinStage("triangle", source), Fragment: builtinStage(fragment, source),
		Groups: []*desc.GroupLayout{{Name: fragment, Bindings: []desc.Binding{texture}}},
	}, target)
	p, err := c.Hold(&described, 0, nil)
	if err != nil {
		return Own{}, err
	}
	build := c.Prepare(p)[0]
	if err := build.Wait(ctx); err != nil {
		return Own{}, err
	}
	return Own{p.Layouts[0].Handle, build.handle}, nil
}

// HoldKernel is Hold for a compute pipeline of the runtime's own, which has one group.
func (c *Cache) HoldKernel(entry, source string, group *desc.GroupLayout) (*Program, error) {
	return c.Hold(&plan.Program{Pipeline: desc.Pipeline{Name: entry, Compute: builtinStage(entry, source), Groups: []*desc.GroupLayout{group}}}, 0, nil)
}

// Draw adds a render pass that draws three vertices of one instance.
func (o Own) Draw(list *driver.List, pass driver.Pass, group driver.Handle, firstVertex, instance int) {
	list.Commands = append(list.Commands,
		driver.Command{Op: driver.BeginRenderPass, Args: [driver.MaxOffsets]uint32{uint32(len(list.Passes))}},
		driver.Command{Op: driver.SetPipeline, Handle: o.handle},
		driver.Command{Op: driver.SetGroup, Handle: group},
		driver.Command{Op: driver.Draw, Args: [driver.MaxOffsets]uint32{3, 1, uint32(firstVertex), uint32(instance)}},
		driver.Command{Op: driver.EndPass})
	list.Passes = append(list.Passes, pass)
}
