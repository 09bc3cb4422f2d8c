package reload

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/wgslgen/wgslgen/reflect"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/internal/pipeline"
)

// checkEdit returns an error unless all that the generated Go relies on still
// holds of an edited module. The edit may use less than the module did, and
// change whatever stays within the shader, such as constants and what the stages pass on.
// It may also use more of a declared group: checkEdit returns the entry points, for the device to judge that.
func checkEdit(generated, edited *desc.Module) ([]pipeline.Entry, error) {
	before, err := reflect.Parse(generated.Path, []byte(generated.Source))
	if err != nil {
		return nil, err
	}
	after, err := reflect.Parse(edited.Path, []byte(edited.Source))
	if err != nil {
		return nil, err
	}
	c := &comparison{generated, edited, before, after, map[[2]*reflect.Type]bool{}, nil}
	err = cmp.Or(c.bindings(), c.overrides(), c.entryPoints(), c.pipelines())
	return c.entries, err
}

// comparison holds a module before and after an edit.
type comparison struct {
	generated, edited *desc.Module
	before, after     *reflect.Module
	sameTypes         map[[2]*reflect.Type]bool
	entries           []pipeline.Entry
}

// refuse returns the error for a declaration of the edited module.
func (c *comparison) refuse(d *reflect.Decl, change string, args ...any) error {
	return fmt.Errorf("%v: `%s` %s: %w", c.edited.Position(d.Pos.Line()), d.Name, fmt.Sprintf(change, args...), ErrRestart)
}

func (c *comparison) refuseRemoved(d *reflect.Decl) error {
	return fmt.Errorf("%s: `%s` is gone: %w", c.edited.Path, d.Name, ErrRestart)
}

func bindingNamed(list []*reflect.Binding, name string) *reflect.Binding {
	return find(list, func(b *reflect.Binding) bool { return b.Name == name })
}

func overrideNamed(list []*reflect.Override, name string) *reflect.Override {
	return find(list, func(o *reflect.Override) bool { return o.Name == name })
}

func find[T any](list []*T, wanted func(*T) bool) *T {
	if at := slices.IndexFunc(list, wanted); at >= 0 {
		return list[at]
	}
	return nil
}

func (c *comparison) bindings() error {
	for _, b := range c.after.Bindings {
		switch old := bindingNamed(c.before.Bindings, b.Name); {
		case old == nil && c.isImported(b): // linking had left it out, and a layout may have it
		case old == nil:
			return c.refuse(&b.Decl, "is a new binding")
		case b.Group != old.Group || b.Binding != old.Binding:
			return c.refuse(&b.Decl, "has another group or binding number")
		case b.Space != old.Space || b.Access != old.Access || !c.sameType(old.Type, b.Type):
			return c.refuse(&b.Decl, "has another type or layout")
		case !sameDirectives(old.Directives, b.Directives):
			return c.refuse(&b.Decl, "has other directives")
		}
	}
	for _, old := range c.before.Bindings {
		// Linking leaves out an imported binding that is no longer used.
		imported := c.generated.Position(old.Pos.Line()).File != c.generated.Path
		if !imported && bindingNamed(c.after.Bindings, old.Name) == nil {
			return c.refuseRemoved(&old.Decl)
		}
	}
	return nil
}

func (c *comparison) overrides() error {
	for _, old := range c.before.Overrides {
		switch o := overrideNamed(c.after.Overrides, old.Name); {
		case o == nil: // a driver refuses a value for it
			return c.refuseRemoved(&old.Decl)
		case o.ID != old.ID || o.Type.Kind != old.Type.Kind || old.HasDefault && !o.HasDefault:
			return c.refuse(&o.Decl, "has another type or @id, or has lost its default")
		}
	}
	return nil
}

func (c *comparison) entryPoints() error {
	for _, old := range c.before.EntryPoints {
		e := find(c.after.EntryPoints, func(e *reflect.EntryPoint) bool { return e.Name == old.Name && e.Stage == old.Stage })
		if e == nil {
			return c.refuseRemoved(&old.Decl)
		}
		use, err := c.uses(old, e)
		if err := cmp.Or(c.signature(old, e), err); err != nil {
			return err
		}
		entry := pipeline.Entry{Name: e.Name, Discards: e.Discards, Use: use}
		entry.Inputs, entry.Outputs = e.Located(func(at reflect.Location) desc.Position { return c.edited.Position(at.Line()) })
		c.entries = append(c.entries, entry)
	}
	return nil
}

func (c *comparison) signature(old, e *reflect.EntryPoint) error {
	switch {
	case e.Stage == reflect.Vertex && !slices.EqualFunc(old.Inputs, e.Inputs, c.sameVarying):
		return c.refuse(&e.Decl, "has other inputs")
	case e.Stage == reflect.Fragment && !slices.EqualFunc(old.Outputs, e.Outputs, c.sameVarying):
		return c.refuse(&e.Decl, "has other outputs")
	case !slices.EqualFunc(old.WorkgroupSize, e.WorkgroupSize, sameExtent) || !c.sameCounts(old, e):
		return c.refuse(&e.Decl, "has another workgroup size")
	case !sameDirectives(old.Directives, e.Directives):
		return c.refuse(&e.Decl, "has other directives")
	}
	return nil
}

// uses refuses a use that the entry point's layouts and constants were not made for. It returns nil unless that binds more than it did.
func (c *comparison) uses(old, e *reflect.EntryPoint) (*pipeline.Use, error) {
	use, more := new(pipeline.Use), false
	for _, b := range e.Bindings {
		use.Slots = append(use.Slots, slotOf(b))
		isNew := bindingNamed(old.Bindings, b.Name) == nil
		if isNew && !c.mayBeDeclared(b) {
			return nil, c.refuse(&e.Decl, "now uses the binding `%s`", b.Name)
		}
		more = more || isNew
	}
	for _, o := range e.Overrides {
		if overrideNamed(old.Overrides, o.Name) == nil {
			return nil, c.refuse(&e.Decl, "now uses the override `%s`", o.Name)
		}
	}
	for _, s := range e.Samplings {
		use.Sampled = append(use.Sampled, desc.Sampling{Texture: slotOf(s.Texture), Sampler: slotOf(s.Sampler)})
		isNew := !slices.ContainsFunc(old.Samplings, func(o reflect.Sampling) bool {
			return o.Texture.Name == s.Texture.Name && o.Sampler.Name == s.Sampler.Name
		})
		if isNew && !c.mayBeDeclared(s.Texture) {
			return nil, c.refuse(&e.Decl, "now samples `%s` with `%s`", s.Texture.Name, s.Sampler.Name)
		}
		more = more || isNew
	}
	if !more {
		return nil, nil
	}
	return use, nil
}

func slotOf(b *reflect.Binding) desc.Slot { return desc.Slot{Group: b.Group, Binding: b.Binding} }

func (c *comparison) isImported(b *reflect.Binding) bool {
	return c.edited.Position(b.Pos.Line()).File != c.edited.Path
}

// mayBeDeclared reports whether a binding may be in a declared group. The directive of an imported one need not be linked.
func (c *comparison) mayBeDeclared(b *reflect.Binding) bool {
	return c.isImported(b) || c.generated.Linking.WholeGroups || slices.ContainsFunc(c.after.Bindings, func(other *reflect.Binding) bool {
		return other.Group == b.Group && slices.ContainsFunc(other.Directives, func(d *reflect.Directive) bool { return d.Name == "group" })
	})
}

// pipelines compares the directives that declare pipelines, which need stand by no declaration.
func (c *comparison) pipelines() error {
	declared := func(m *reflect.Module) []*reflect.Directive {
		return slices.DeleteFunc(slices.Clone(m.Directives), func(d *reflect.Directive) bool { return d.Name != "pipeline" })
	}
	if !sameDirectives(declared(c.before), declared(c.after)) {
		return fmt.Errorf("%s: a //wgslgen:pipeline directive has changed: %w", c.edited.Path, ErrRestart)
	}
	return nil
}

func sameDirectives(a, b []*reflect.Directive) bool {
	return slices.EqualFunc(a, b, func(a, b *reflect.Directive) bool { return a.Name == b.Name && a.Args == b.Args })
}

// sameCounts reports whether the sides of a workgroup that are expressions of overrides still come to the same, with their constants and defaults.
func (c *comparison) sameCounts(old, e *reflect.EntryPoint) bool {
	if !slices.ContainsFunc(e.WorkgroupSize, func(side reflect.Extent) bool { return side.Value == 0 }) {
		return true
	}
	before, beforeErr := c.before.Lower(c.generated.Path)
	after, afterErr := c.after.Lower(c.edited.Path)
	return beforeErr == nil && afterErr == nil && fmt.Sprint(before.WorkgroupCounts(old)) == fmt.Sprint(after.WorkgroupCounts(e))
}

// sameExtent counts an override's default too, since dispatches by elements divide by it.
func sameExtent(a, b reflect.Extent) bool {
	if a.Value != b.Value || a.Expr != b.Expr {
		return false
	}
	if a.Override == nil || a.Override.Default == nil {
		return true
	}
	return b.Override != nil && b.Override.Default != nil && a.Override.Default.Int == b.Override.Default.Int
}

func (c *comparison) sameVarying(a, b *reflect.Varying) bool {
	sameSource := a.Param == nil || sameDirectives(a.Param.Directives, b.Param.Directives)
	if a.Struct != nil && b.Struct != nil {
		sameSource = sameSource && sameDirectives(a.Struct.Directives, b.Struct.Directives)
	}
	sameName := a.Name == b.Name || a.Builtin != ""
	return sameSource && sameName && a.IO == b.IO && c.sameType(a.Type, b.Type) && sameDirectives(a.Directives, b.Directives)
}

// sameType remembers its answers, as a type can be exponentially larger than its source.
func (c *comparison) sameType(a, b *reflect.Type) bool {
	pair := [2]*reflect.Type{a, b}
	if same, known := c.sameTypes[pair]; known {
		return same
	}
	same := a.String() == b.String() && a.Kind == b.Kind && a.Size == b.Size
	switch {
	case same && a.Kind == reflect.Array:
		same = c.sameType(a.Elem, b.Elem)
	case same && a.Kind == reflect.Structure:
		same = slices.EqualFunc(a.Struct.Members, b.Struct.Members, func(a, b *reflect.Member) bool {
			return a.Name == b.Name && a.Offset == b.Offset && c.sameType(a.Type, b.Type)
		})
	}
	c.sameTypes[pair] = same
	return same
}
