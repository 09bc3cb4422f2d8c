package pipeline

import (
	"cmp"
	"context"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// Own is a pipeline that the runtime runs for itself, outside any user's pass.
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
	return c.own(ctx, &described)
}

// OwnShow is Own for the pipeline that draws one texture's nearest texels on another.
func (c *Cache) OwnShow(ctx context.Context, target desc.Format) (Own, error) {
	return c.own(ctx, new(plan.Builtin(*plan.Show, target)))
}

// OwnKernel is Own for a compute stage that binds some buffers, numbered from 0.
func (c *Cache) OwnKernel(ctx context.Context, entry, source string, buffers ...desc.BindingType) (Own, error) {
	group := &desc.GroupLayout{Name: entry}
	for number, kind := range buffers {
		group.Bindings = append(group.Bindings, desc.Binding{Number: number, Type: kind, Visibility: desc.Compute})
	}
	return c.own(ctx, &plan.Program{Pipeline: desc.Pipeline{Name: entry, Compute: builtinStage(entry, source), Groups: []*desc.GroupLayout{group}}})
}

func (c *Cache) own(ctx context.Context, described *plan.Program) (Own, error) {
	p, err := c.Hold(described, 0, nil)
	if err != nil {
		return Own{}, err
	}
	build := c.Prepare(p)[0]
	if err := build.Wait(ctx); err != nil {
		return Own{}, cmp.Or(c.dev.Err(), err)
	}
	return Own{p.Layouts[0].Handle, build.handle}, nil
}

// Draw adds a render pass that draws three vertices of one instance.
func (o Own) Draw(list *driver.List, pass driver.Pass, group driver.Handle, firstVertex, instance int) {
	o.add(list, driver.BeginRenderPass, pass, o.Commands(group, Triangle(firstVertex, instance)))
}

// Dispatch adds a compute pass of some workgroups in a row.
func (o Own) Dispatch(list *driver.List, label string, group driver.Handle, workgroups int) {
	o.add(list, driver.BeginComputePass, driver.Pass{Label: label}, o.Commands(group, Workgroups(workgroups)))
}

// Workgroups returns the command that dispatches some workgroups in a row.
func Workgroups(count int) driver.Command {
	return driver.Command{Op: driver.Dispatch, Args: [driver.MaxOffsets]uint32{uint32(count), 1, 1}}
}

// Triangle returns the command that draws three vertices of one instance.
func Triangle(firstVertex, instance int) driver.Command {
	return driver.Command{Op: driver.Draw, Args: [driver.MaxOffsets]uint32{3, 1, uint32(firstVertex), uint32(instance)}}
}

// Commands returns the body of a pass that makes one draw or dispatch.
func (o Own) Commands(group driver.Handle, work driver.Command) [3]driver.Command {
	return [...]driver.Command{{Op: driver.SetPipeline, Handle: o.handle}, {Op: driver.SetGroup, Handle: group}, work}
}

func (Own) add(list *driver.List, begin driver.Op, pass driver.Pass, body [3]driver.Command) {
	list.Commands = append(list.Commands, driver.Command{Op: begin, Args: [driver.MaxOffsets]uint32{uint32(len(list.Passes))}})
	list.Commands = append(append(list.Commands, body[:]...), driver.Command{Op: driver.EndPass})
	list.Passes = append(list.Passes, pass)
}
