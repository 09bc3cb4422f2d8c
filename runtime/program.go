package runtime

import (
	"fmt"
	"slices"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// pipelineCache holds what pipelines are made of, each once, under Device.mu.
// A program lives while a frame holds it or it is among the unheld, and the rest as long as the device.
type pipelineCache struct {
	shaders         map[*desc.Module]*future
	layouts         map[string]*layout
	pipelineLayouts map[string]driver.Handle
	programs        map[programKey]*program
	unheld          []*program // the oldest first, kept for a later Compile
	meshLayouts     []*meshLayout
}

func newPipelineCache() pipelineCache {
	return pipelineCache{
		shaders: map[*desc.Module]*future{}, layouts: map[string]*layout{}, pipelineLayouts: map[string]driver.Handle{},
		programs: map[programKey]*program{}, meshLayouts: []*meshLayout{noBuffers.layout},
	}
}

// program is a pipeline description, with a driver's pipeline for each way that meshes feed it.
type program struct {
	plan.Program
	key       programKey
	holders   int
	workgroup [3]int
	layouts   []*layout
	layout    driver.Handle
	variants  []*variant
}

// variant is a driver's pipeline.
type variant struct {
	future
	buffers []desc.VertexLayout
	strip   driver.IndexSize
}

// programKey is a description in a form that can be compared.
type programKey struct {
	vertex, fragment, compute *desc.Stage
	layout                    driver.Handle
	colors                    [desc.MaxColorTargets]desc.ColorState
	stencil                   desc.Stencil
	bias                      desc.DepthBias
	rest                      string
}

func keyOf(p *plan.Program, layout driver.Handle) programKey {
	s := &p.State
	rest := fmt.Sprint(s.Topology, " ", s.Cull, " ", s.Front, s.AlphaToCoverage, s.DepthTest, " ", s.DepthWrite, s.DepthClamp, s.Overrides, p.Attachments, p.Reversed)
	return programKey{p.Vertex, p.Fragment, p.Compute, layout, s.Colors, s.Stencil, s.DepthBias, rest}
}

// holdProgram returns the program of a description, and starts its pipelines if it is new.
func (d *Device) holdProgram(described *plan.Program) (*program, []*variant, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	layouts, pipelineLayout, err := d.pipelineLayout(described)
	if err != nil {
		return nil, nil, fmt.Errorf("making the layout of the pipeline %q: %w", described.Name, err)
	}
	key := keyOf(described, pipelineLayout)
	p := d.programs[key]
	if p == nil {
		p = &program{Program: *described, key: key, layouts: layouts, layout: pipelineLayout}
		d.programs[key] = p
		if p.Compute != nil {
			p.workgroup = plan.Workgroup(&p.Pipeline)
		}
		for _, mesh := range d.meshLayouts {
			d.variantsFor(p, mesh)
		}
		if p.variants == nil { // a driver's refusal should not wait for the first mesh
			d.variantsFor(p, naturalLayout(p.Vertex))
		}
	}
	d.hold(p)
	return p, slices.Clip(p.variants), nil
}

// hold keeps a program until dropProgram. It is called with mu held.
func (d *Device) hold(p *program) {
	if p.holders == 0 {
		d.unheld = slices.DeleteFunc(d.unheld, func(other *program) bool { return other == p })
	}
	p.holders++
}

// maxUnheld is how many programs a device keeps that no frame holds.
const maxUnheld = 64

// dropProgram undoes holdProgram.
func (d *Device) dropProgram(p *program) {
	d.whenIdle(func() {
		p.holders--
		switch {
		case p.holders > 0:
		case slices.ContainsFunc(p.variants, func(v *variant) bool { return !v.made() }):
			d.forget(p)
		default:
			d.unheld = append(d.unheld, p)
			if len(d.unheld) > maxUnheld {
				d.forget(d.unheld[0])
				d.unheld = slices.Delete(d.unheld, 0, 1)
			}
		}
	})
}

// forget releases a program that nothing holds. It is called from whenIdle.
func (d *Device) forget(p *program) {
	delete(d.programs, p.key)
	for _, v := range p.variants {
		d.discard(&v.future, p.kind())
	}
}

func (p *program) kind() driver.Kind {
	if p.Compute != nil {
		return driver.KindComputePipeline
	}
	return driver.KindRenderPipeline
}

// variantsFor returns the variants that draws of a mesh layout can need. It is called with mu held.
func (d *Device) variantsFor(p *program, mesh *meshLayout) (variants []*variant) {
	for _, withInstances := range [...]bool{false, true} {
		if withInstances && instanceLayout(p.Vertex) == nil {
			break
		}
		if f, err := feedOf(&p.Pipeline, mesh, withInstances); err == nil {
			variants = append(variants, d.variant(p, f))
		}
	}
	return variants
}

// variant returns the variant for a feed, and starts it if it is new. It is called with mu held.
func (d *Device) variant(p *program, f feed) *variant {
	for _, v := range p.variants {
		if v.strip == f.strip && sameLayouts(v.buffers, f.buffers) {
			return v
		}
	}
	v := &variant{buffers: f.buffers, strip: f.strip}
	d.startPipeline(p, v, d.shader)
	p.variants = append(p.variants, v)
	return v
}

// startPipeline starts to make a variant's pipeline. It is called with mu held.
func (d *Device) startPipeline(p *program, v *variant, shaderOf func(*desc.Module) *future) {
	stages := withBuiltins(&p.Program)
	shaders := make([]*future, len(stages))
	for i, stage := range stages {
		shaders[i] = shaderOf(stage.Module)
	}
	d.start(&v.future, shaders, func() (driver.Handle, error) {
		var made [2]driver.Stage
		for i, stage := range stages {
			made[i] = driver.Stage{Shader: shaders[i].handle, Entry: stage.Entry, Constants: p.constants(stage)}
		}
		handle, err := d.createPipeline(p, v, made)
		if err != nil {
			own := p.Stages()
			return 0, fmt.Errorf("%v: the driver refused the pipeline %q: %w", own[len(own)-1].At, p.Name, err)
		}
		return handle, nil
	})
}

// constants returns the values that the program gives to a stage's overrides.
func (p *program) constants(stage *desc.Stage) (constants []driver.Constant) {
	for _, o := range stage.Overrides {
		if value, ok := p.State.Overrides[o.Name]; ok {
			constants = append(constants, driver.Constant{Key: o.Key, Value: value})
		}
	}
	return constants
}

func (d *Device) createPipeline(p *program, v *variant, stages [2]driver.Stage) (driver.Handle, error) {
	if p.Compute != nil {
		return d.driver.CreateComputePipeline(d.alive, &driver.ComputePipeline{Label: p.Name, Layout: p.layout, Compute: stages[0]})
	}
	return d.driver.CreateRenderPipeline(d.alive, &driver.RenderPipeline{
		Label: p.Name, Layout: p.layout, Vertex: stages[0], Fragment: stages[1],
		Buffers: v.buffers, StripIndex: v.strip, Attachments: p.Attachments, State: p.State,
	})
}
