// Package pipeline holds shaders, layouts and pipelines by their descriptions, and makes each once, on workers.
package pipeline

import (
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// Cache may be used by any goroutine. A program lives while a frame holds it
// or it is among the unheld, and the rest as long as the device.
type Cache struct {
	dev       *store.Device
	workers   chan struct{} // holds a token for each shader or pipeline that is being made
	replacing chan struct{} // holds a token during Replace
	edits     atomic.Uint64

	mu              sync.Mutex
	shaders         map[shaderKey]*future
	replaced        map[*desc.Module]*desc.Module // by the generated module
	layouts         map[string]*Layout
	pipelineLayouts map[string]driver.Handle
	programs        map[programKey]*Program
	unheld          []*Program // the oldest first, kept for a later Compile
	meshLayouts     []*MeshLayout
}

// NewCache returns an empty cache.
func NewCache(dev *store.Device) *Cache {
	return &Cache{
		dev: dev, workers: make(chan struct{}, max(4, runtime.GOMAXPROCS(0))), replacing: make(chan struct{}, 1),
		shaders: map[shaderKey]*future{}, replaced: map[*desc.Module]*desc.Module{},
		layouts: map[string]*Layout{}, pipelineLayouts: map[string]driver.Handle{},
		programs: map[programKey]*Program{}, meshLayouts: []*MeshLayout{NoBuffers},
	}
}

// Program is a pipeline description, with a driver's pipeline for each way that meshes feed it.
type Program struct {
	plan.Program
	key       programKey
	holders   int
	Workgroup [3]int
	Layouts   []*Layout
	layout    driver.Handle
	variants  []*Variant
}

// Variant is a driver's pipeline.
type Variant struct {
	future
	buffers []desc.VertexLayout
	strip   driver.IndexSize
}

// programKey is a description in a form that can be compared.
type programKey struct {
	vertex, fragment, compute *desc.Stage
	forms                     desc.Forms
	layout                    driver.Handle
	colors                    [desc.MaxColorTargets]desc.ColorState
	stencil                   desc.Stencil
	bias                      desc.DepthBias
	rest                      string
}

func keyOf(p *plan.Program, forms desc.Forms, layout driver.Handle) programKey {
	s := &p.State
	rest := fmt.Sprint(s.Topology, " ", s.Cull, " ", s.Front, s.AlphaToCoverage, s.DepthTest, " ", s.DepthWrite, s.DepthClamp, s.Overrides, p.Attachments, p.Reversed)
	return programKey{p.Vertex, p.Fragment, p.Compute, forms, layout, s.Colors, s.Stencil, s.DepthBias, rest}
}

// Hold returns the program of a description, and starts its pipelines if it is new.
func (c *Cache) Hold(described *plan.Program) (*Program, []*Variant, error) {
	return c.holdIn(described, 0)
}

func (c *Cache) holdIn(described *plan.Program, forms desc.Forms) (*Program, []*Variant, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	layouts, pipelineLayout, err := c.pipelineLayout(described)
	if err != nil {
		return nil, nil, fmt.Errorf("making the layout of the pipeline %q: %w", described.Name, err)
	}
	key := keyOf(described, forms, pipelineLayout)
	p := c.programs[key]
	if p == nil {
		p = &Program{Program: *described, key: key, Layouts: layouts, layout: pipelineLayout}
		c.programs[key] = p
		if p.Compute != nil {
			p.Workgroup = plan.Workgroup(&p.Pipeline)
		}
		for _, mesh := range c.meshLayouts {
			c.variantsFor(p, mesh)
		}
		if p.variants == nil { // a driver's refusal should not wait for the first mesh
			c.variantsFor(p, naturalLayout(p.Vertex))
		}
	}
	c.hold(p)
	return p, slices.Clip(p.variants), nil
}

// hold keeps a program until Drop. It is called with mu held.
func (c *Cache) hold(p *Program) {
	if p.holders == 0 {
		c.unheld = slices.DeleteFunc(c.unheld, func(other *Program) bool { return other == p })
	}
	p.holders++
}

// maxUnheld is how many programs a device keeps that no frame holds.
const maxUnheld = 64

// Drop undoes Hold.
func (c *Cache) Drop(p *Program) {
	c.mu.Lock()
	defer c.mu.Unlock()
	p.holders--
	switch {
	case p.holders > 0:
	case slices.ContainsFunc(p.variants, func(v *Variant) bool { return !v.made() }):
		c.forget(p)
	default:
		c.unheld = append(c.unheld, p)
		if len(c.unheld) > maxUnheld {
			c.forget(c.unheld[0])
			c.unheld = slices.Delete(c.unheld, 0, 1)
		}
	}
}

// Handle returns the pipeline of a variant that is made. It holds until Edits changes, and for any pin from before that.
func (c *Cache) Handle(v *Variant) driver.Handle {
	c.mu.Lock()
	defer c.mu.Unlock()
	return v.handle
}

// forget releases a program that nothing holds. It is called with mu held.
func (c *Cache) forget(p *Program) {
	delete(c.programs, p.key)
	for _, v := range p.variants {
		c.discard(&v.future, p.kind())
	}
}

func (p *Program) kind() driver.Kind {
	if p.Compute != nil {
		return driver.KindComputePipeline
	}
	return driver.KindRenderPipeline
}

// variantsFor returns the variants that draws of a mesh layout can need. It is called with mu held.
func (c *Cache) variantsFor(p *Program, mesh *MeshLayout) (variants []*Variant) {
	for _, withInstances := range [...]bool{false, true} {
		if withInstances && InstanceLayout(p.Vertex) == nil {
			break
		}
		if f, err := feedOf(&p.Pipeline, mesh, withInstances); err == nil {
			variants = append(variants, c.variant(p, f))
		}
	}
	return variants
}

// variant returns the variant for a feed, and starts it if it is new. It is called with mu held.
func (c *Cache) variant(p *Program, f Feed) *Variant {
	for _, v := range p.variants {
		if v.strip == f.strip && sameLayouts(v.buffers, f.buffers) {
			return v
		}
	}
	v := &Variant{buffers: f.buffers, strip: f.strip}
	c.startPipeline(p, v, c.shader)
	p.variants = append(p.variants, v)
	return v
}

// startPipeline starts to make a variant's pipeline. It is called with mu held.
func (c *Cache) startPipeline(p *Program, v *Variant, shaderOf func(*desc.Module, desc.Forms) *future) {
	stages := withBuiltins(&p.Program)
	shaders := make([]*future, len(stages))
	for i, stage := range stages {
		shaders[i] = shaderOf(stage.Module, p.key.forms)
	}
	c.start(&v.future, shaders, func() (driver.Handle, error) {
		var made [2]driver.Stage
		for i, stage := range stages {
			made[i] = driver.Stage{Shader: shaders[i].handle, Entry: stage.Entry, Constants: p.constants(stage)}
		}
		handle, err := c.createPipeline(p, v, made)
		if err != nil {
			own := p.Stages()
			return 0, fmt.Errorf("%v: the driver refused the pipeline %q: %w", own[len(own)-1].At, p.Name, err)
		}
		return handle, nil
	})
}

// constants returns the values that the program gives to a stage's overrides.
func (p *Program) constants(stage *desc.Stage) (constants []driver.Constant) {
	for _, o := range stage.Overrides {
		if value, ok := p.State.Overrides[o.Name]; ok {
			constants = append(constants, driver.Constant{Key: o.Key, Value: value})
		}
	}
	return constants
}

func (c *Cache) createPipeline(p *Program, v *Variant, stages [2]driver.Stage) (driver.Handle, error) {
	if p.Compute != nil {
		return c.dev.Driver.CreateComputePipeline(c.dev.Alive, &driver.ComputePipeline{Label: p.Name, Layout: p.layout, Compute: stages[0]})
	}
	return c.dev.Driver.CreateRenderPipeline(c.dev.Alive, &driver.RenderPipeline{
		Label: p.Name, Layout: p.layout, Vertex: stages[0], Fragment: stages[1],
		Buffers: v.buffers, StripIndex: v.strip, Attachments: p.Attachments, State: p.State,
	})
}
