// Package pipeline holds shaders, layouts and pipelines by their descriptions, and makes each once, on workers.
package pipeline

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"weak"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/option"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// Cache may be used by any goroutine. It keeps a program while a frame holds it, and the
// latest few after that. It keeps shaders and layouts for as long as the device is open.
type Cache struct {
	dev     *store.Device
	batches bool
	workers
	replacing chan struct{} // holds a token during Replace
	spare     *Cache        // see tryOnSpare; only the holder of that token uses it
	revised   atomic.Uint64

	mu      sync.Mutex
	shaders map[shaderKey]*future
	layoutCache
	programs    map[programKey]*Program
	unheld      []*Program // the oldest first, kept for a later Compile
	meshLayouts []*MeshLayout

	revisions revisions
	edits     map[*desc.Module]bool // the modules of revisions, which were not generated
	outdated  map[*desc.Module]bool // the modules that no frame will take again
	frames    []weak.Pointer[Subscription]
}

// NewCache returns an empty cache. Unless batches is set, RowForms gives none.
func NewCache(dev *store.Device, batches bool) *Cache {
	return &Cache{
		dev: dev, batches: batches, workers: workers{dev, make(chan struct{}, max(4, runtime.GOMAXPROCS(0)))}, replacing: make(chan struct{}, 1),
		shaders: map[shaderKey]*future{}, layoutCache: layoutCache{dev.Driver, map[string]*Layout{}, map[string]driver.Handle{}},
		programs: map[programKey]*Program{}, meshLayouts: []*MeshLayout{NoBuffers},
		revisions: revisions{}, edits: map[*desc.Module]bool{}, outdated: map[*desc.Module]bool{},
	}
}

// Program is a pipeline description, with a driver's pipeline for each way that meshes feed it.
type Program struct {
	plan.Program
	key       programKey
	holders   int
	prepared  bool // it is built for each new mesh layout, before any draw asks
	Workgroup [3]int
	Layouts   []*Layout
	layout    driver.Handle
	builds    []*Build
}

// Build is a driver's pipeline: a program, for one way that meshes feed it.
type Build struct {
	future
	buffers []desc.VertexLayout
	strip   driver.IndexSize
}

// programKey is a description in a form that can be compared.
type programKey struct {
	vertex, fragment, compute *desc.Stage
	forms                     desc.Forms
	layout                    driver.Handle
	reversed                  bool
	values                    string // its state, attachments and overrides
}

var (
	// The key has only the overrides that a stage uses, and no features, as other features give other stages.
	stateKeyer       = sync.OnceValue(func() *option.Keyer[desc.State] { return option.NewKeyer[desc.State]("Overrides", "Features") })
	attachmentsKeyer = sync.OnceValue(func() *option.Keyer[driver.Attachments] { return option.NewKeyer[driver.Attachments]("Colors") })
)

func keyOf(p *plan.Program, forms desc.Forms, layout driver.Handle) programKey {
	values := attachmentsKeyer().Append(stateKeyer().Append(make([]byte, 0, 512), &p.State), &p.Attachments)
	values = append(values, byte(len(p.Colors)))
	for _, format := range p.Colors {
		values = option.AppendString(values, format)
	}
	for _, stage := range p.Stages() {
		for _, o := range stage.Overrides {
			if value, ok := p.State.Overrides[o.Name]; ok {
				values = binary.LittleEndian.AppendUint64(option.AppendString(values, o.Name), math.Float64bits(value))
			}
		}
	}
	return programKey{p.Vertex, p.Fragment, p.Compute, forms, layout, p.Reversed, string(values)}
}

// Hold returns the program of a description in some forms, with the bindings that those add. It starts no build.
func (c *Cache) Hold(plain *plan.Program, forms desc.Forms, hidden []Hidden) (*Program, error) {
	described, err := c.inForms(plain, forms, hidden)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	layouts, pipelineLayout, err := c.pipelineLayout(described)
	if err != nil {
		return nil, fmt.Errorf("making the layout of the pipeline %q: %w", described.Name, err)
	}
	key := keyOf(described, forms, pipelineLayout)
	p := c.programs[key]
	if p == nil {
		p = &Program{Program: *described, key: key, Layouts: layouts, layout: pipelineLayout}
		c.programs[key] = p
		if p.Compute != nil {
			p.Workgroup = plan.Workgroup(&p.Pipeline)
		}
	}
	c.hold(p)
	return p, nil
}

// Prepare starts the builds of a held program for every mesh layout, so far and to come, and returns those so far.
func (c *Cache) Prepare(p *Program) []*Build {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, mesh := range c.meshLayouts {
		c.buildsFor(p, mesh)
	}
	p.prepared = true
	if p.builds == nil { // a driver's refusal should not wait for the first mesh
		c.buildsFor(p, naturalLayout(p.Vertex))
	}
	return slices.Clip(p.builds)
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
	case c.isOutdated(p):
		c.forget(p)
		c.dropOutdatedShaders()
	case slices.ContainsFunc(p.builds, func(b *Build) bool { return !b.made() }):
		c.forget(p)
	default:
		c.unheld = append(c.unheld, p)
		if len(c.unheld) > maxUnheld {
			c.forget(c.unheld[0])
			c.unheld = slices.Delete(c.unheld, 0, 1)
		}
	}
}

// Handle returns the pipeline of a build that is made.
func (b *Build) Handle() driver.Handle { return b.handle }

// forget releases a program that nothing holds. It is called with mu held.
func (c *Cache) forget(p *Program) {
	delete(c.programs, p.key)
	for _, b := range p.builds {
		c.discard(&b.future, p.kind())
	}
}

func (p *Program) kind() driver.Kind {
	if p.Compute != nil {
		return driver.KindComputePipeline
	}
	return driver.KindRenderPipeline
}

// buildsFor starts the builds that draws of a mesh layout can need. It is called with mu held. It skips a layout that the
// device would refuse. Compile waits for every build, and must not fail because of a mesh that the pipeline may never draw.
func (c *Cache) buildsFor(p *Program, mesh *MeshLayout) {
	for _, withInstances := range [...]bool{false, true} {
		if withInstances && InstanceLayout(p.Vertex) == nil {
			break
		}
		if f, err := feedOf(&p.Pipeline, mesh, withInstances); err == nil && (mesh.ID == 0 || c.checkFeed(p, f) == nil) {
			c.build(p, f)
		}
	}
}

// build returns the build for a feed, and starts it if it is new. It is called with mu held.
func (c *Cache) build(p *Program, f Feed) *Build {
	for _, b := range p.builds {
		if b.strip == f.strip && sameLayouts(b.buffers, f.buffers) {
			return b
		}
	}
	b := &Build{buffers: f.buffers, strip: f.strip}
	c.startPipeline(p, b)
	p.builds = append(p.builds, b)
	return b
}

// startPipeline starts to make a build's pipeline. It is called with mu held.
func (c *Cache) startPipeline(p *Program, b *Build) {
	shaders := c.shadersOf(p)
	c.start(&b.future, shaders, func() (driver.Handle, error) {
		handle, err := c.createPipeline(p, b, p.driverStages(shaders))
		if err != nil {
			own := p.Stages()
			return 0, fmt.Errorf("%v: the driver refused the pipeline %q: %w", own[len(own)-1].At, p.Name, err)
		}
		return handle, nil
	})
}

// shadersOf is called with mu held.
func (c *Cache) shadersOf(p *Program) (shaders []*future) {
	for _, stage := range withBuiltins(&p.Program) {
		forms := p.key.forms
		if stage == p.Vertex {
			forms &^= desc.Prints
		}
		shaders = append(shaders, c.shader(stage.Module, forms))
	}
	return shaders
}

// driverStages returns the program's stages, once its shaders are made.
func (p *Program) driverStages(shaders []*future) (made [2]driver.Stage) {
	for i, stage := range withBuiltins(&p.Program) {
		made[i] = driver.Stage{Shader: shaders[i].handle, Entry: stage.Entry, Constants: constants(&p.Program, stage)}
	}
	return made
}

// constants returns the values that a program gives to a stage's overrides.
func constants(p *plan.Program, stage *desc.Stage) (constants []driver.Constant) {
	for _, o := range stage.Overrides {
		if value, ok := p.State.Overrides[o.Name]; ok {
			constants = append(constants, driver.Constant{Key: o.Key, Value: value})
		}
	}
	return constants
}

func (c *Cache) createPipeline(p *Program, b *Build, stages [2]driver.Stage) (driver.Handle, error) {
	if p.Compute != nil {
		return c.dev.Driver.CreateComputePipeline(c.dev.Alive, &driver.ComputePipeline{Label: p.Name, Layout: p.layout, Compute: stages[0]})
	}
	return c.dev.Driver.CreateRenderPipeline(c.dev.Alive, p.describe(b, stages))
}

// Describe returns what the driver was given for a build of a render program that is made. The device must be pinned.
func (c *Cache) Describe(ctx context.Context, p *Program, b *Build) (*driver.RenderPipeline, error) {
	c.mu.Lock()
	shaders := c.shadersOf(p)
	c.mu.Unlock()
	for _, shader := range shaders {
		if err := shader.Wait(ctx); err != nil {
			return nil, err
		}
	}
	return p.describe(b, p.driverStages(shaders)), nil
}

// VertexSource returns the WGSL that the driver was given for the vertex stage of a render program.
func (c *Cache) VertexSource(p *Program) (string, error) {
	return withBuiltins(&p.Program)[0].Module.SourceFor(&c.dev.Info.Capabilities, p.key.forms&^desc.Prints)
}

func (p *Program) describe(b *Build, stages [2]driver.Stage) *driver.RenderPipeline {
	return &driver.RenderPipeline{
		Label: p.Name, Layout: p.layout, Vertex: stages[0], Fragment: stages[1],
		Buffers: b.buffers, StripIndex: b.strip, Attachments: p.Attachments, State: p.State,
	}
}
