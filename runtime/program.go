package runtime

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// pipelineCache holds what pipelines are made of, each once, under Device.mu.
// A program lives while a frame holds it, and the rest as long as the device.
type pipelineCache struct {
	shaders         map[*desc.Module]*shader
	layouts         map[string]*layout
	pipelineLayouts map[string]driver.Handle
	programs        map[programKey]*program
	meshLayouts     []*meshLayout
}

func newPipelineCache() pipelineCache {
	return pipelineCache{
		shaders: map[*desc.Module]*shader{}, layouts: map[string]*layout{}, pipelineLayouts: map[string]driver.Handle{},
		programs: map[programKey]*program{}, meshLayouts: []*meshLayout{noBuffers.layout},
	}
}

// future is an object that is being made in the background.
type future struct {
	done   chan struct{}
	handle driver.Handle
	err    error
}

func (f *future) wait(ctx context.Context) error {
	select {
	case <-f.done:
		return f.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// start makes an object on a worker, once the shaders that it needs are made.
func (d *Device) start(f *future, shaders []*shader, create func() (driver.Handle, error)) {
	f.done = make(chan struct{})
	go func() {
		defer close(f.done)
		for _, s := range shaders {
			if <-s.done; s.err != nil {
				f.err = s.err
				return
			}
		}
		d.workers <- struct{}{}
		defer func() { <-d.workers }()
		f.handle, f.err = create()
	}()
}

type shader struct {
	future
	module *desc.Module
}

func (d *Device) startShader(m *desc.Module) *shader {
	s := &shader{module: m}
	d.start(&s.future, nil, func() (driver.Handle, error) {
		handle, err := d.driver.CreateShader(d.alive, m.Path, m.Source)
		if refusal := (*driver.ShaderError)(nil); errors.As(err, &refusal) {
			return 0, fmt.Errorf("%v: the driver refused the shader: %s", m.Position(refusal.Line), refusal.Message)
		}
		return handle, err
	})
	return s
}

// layout is a bind group layout.
type layout struct {
	handle driver.Handle
}

// layoutKey spells out all that WebGPU knows of a layout.
func layoutKey(l *desc.GroupLayout) string {
	var key []byte
	for _, b := range l.Bindings {
		key = appendInts(key, b.Number, int(b.Visibility), b.MinSize, bit(b.Dynamic), bit(b.Multisampled))
		for _, s := range [...]string{string(b.Type), string(b.Dimension), string(b.Sample), string(b.Format), string(b.Access)} {
			key = append(append(key, s...), 0)
		}
	}
	return string(key)
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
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
	layouts, pipelineLayout, err := d.pipelineLayout(&described.Pipeline)
	if err != nil {
		return nil, nil, fmt.Errorf("making the layout of the pipeline %q: %w", described.Name, err)
	}
	key := keyOf(described, pipelineLayout)
	p := d.programs[key]
	if p == nil {
		p = &program{Program: *described, key: key, layouts: layouts, layout: pipelineLayout}
		if d.programs[key] = p; p.Compute != nil {
			p.workgroup = plan.Workgroup(&p.Pipeline)
		}
		for _, mesh := range d.meshLayouts {
			d.variantsFor(p, mesh)
		}
		if p.variants == nil { // a driver's refusal should not wait for the first mesh
			d.variantsFor(p, naturalLayout(p.Vertex))
		}
	}
	p.holders++
	return p, slices.Clip(p.variants), nil
}

func (d *Device) pipelineLayout(p *desc.Pipeline) (layouts []*layout, handle driver.Handle, err error) {
	var handles []driver.Handle
	var handlesKey []byte
	for _, described := range p.Groups {
		if described == nil {
			described = emptyLayout
		}
		key := layoutKey(described)
		if d.layouts[key] == nil {
			if handle, err = d.driver.CreateGroupLayout(described); err != nil {
				return nil, 0, err
			}
			d.layouts[key] = &layout{handle}
		}
		l := d.layouts[key]
		layouts, handles, handlesKey = append(layouts, l), append(handles, l.handle), appendHandle(handlesKey, l.handle)
	}
	if handle = d.pipelineLayouts[string(handlesKey)]; handle == 0 {
		if handle, err = d.driver.CreatePipelineLayout(p.Name, handles); err != nil {
			return nil, 0, err
		}
		d.pipelineLayouts[string(handlesKey)] = handle
	}
	return layouts, handle, nil
}

// dropProgram undoes holdProgram.
func (d *Device) dropProgram(p *program) {
	d.whenIdle(func() {
		if p.holders--; p.holders > 0 {
			return
		}
		delete(d.programs, p.key)
		for _, v := range p.variants {
			select {
			case <-v.done:
				d.releasePipeline(p, v.handle)
			default:
				go func() {
					<-v.done
					d.whenIdle(func() { d.releasePipeline(p, v.handle) })
				}()
			}
		}
	})
}

func (d *Device) releasePipeline(p *program, handle driver.Handle) {
	kind := driver.KindRenderPipeline
	if p.Compute != nil {
		kind = driver.KindComputePipeline
	}
	if handle != 0 {
		d.release(kind, handle)
	}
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
	d.startPipeline(&v.future, p, v)
	p.variants = append(p.variants, v)
	return v
}

// startPipeline makes a variant's pipeline from the current shaders. It is called with mu held.
func (d *Device) startPipeline(into *future, p *program, v *variant) {
	stages := withBuiltins(&p.Program)
	shaders := make([]*shader, len(stages))
	for i, stage := range stages {
		if d.shaders[stage.Module] == nil {
			d.shaders[stage.Module] = d.startShader(stage.Module)
		}
		shaders[i] = d.shaders[stage.Module]
	}
	d.start(into, shaders, func() (handle driver.Handle, err error) {
		var made [2]driver.Stage
		for i, stage := range stages {
			made[i] = driver.Stage{Shader: shaders[i].handle, Entry: stage.Entry}
			for _, o := range stage.Overrides {
				if value, ok := p.State.Overrides[o.Name]; ok {
					made[i].Constants = append(made[i].Constants, driver.Constant{Key: o.Key, Value: value})
				}
			}
		}
		if p.Compute != nil {
			handle, err = d.driver.CreateComputePipeline(d.alive, &driver.ComputePipeline{Label: p.Name, Layout: p.layout, Compute: made[0]})
		} else {
			handle, err = d.driver.CreateRenderPipeline(d.alive, &driver.RenderPipeline{
				Label: p.Name, Layout: p.layout, Vertex: made[0], Fragment: made[1],
				Buffers: v.buffers, StripIndex: v.strip, Attachments: p.Attachments, State: p.State,
			})
		}
		if own := p.Stages(); err != nil {
			err = fmt.Errorf("%v: the driver refused the pipeline %q: %w", own[len(own)-1].At, p.Name, err)
		}
		return handle, err
	})
}

// Modules returns the shader modules that the device's pipelines were generated from.
func (d *Device) Modules() []*desc.Module {
	d.mu.Lock()
	defer d.mu.Unlock()
	var modules []*desc.Module
	for m := range d.shaders {
		if m.Path != builtinPath {
			modules = append(modules, m)
		}
	}
	slices.SortFunc(modules, func(a, b *desc.Module) int { return strings.Compare(a.Path, b.Path) })
	return modules
}
