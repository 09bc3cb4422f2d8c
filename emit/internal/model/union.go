package model

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/reflect"
)

// A declName is the same for a declaration in each combination, also where @if and @else give it two forms.
type declName struct{ file, name string }

func nameOf(d *reflect.Decl) declName { return declName{d.Pos.Filename(), d.Name} }

func inSourceOrder(a, b *reflect.Decl) int {
	return cmp.Or(strings.Compare(a.Pos.Filename(), b.Pos.Filename()), cmp.Compare(a.Pos.Start, b.Pos.Start))
}

// A union gathers one kind of declaration from all the combinations of a shader.
type union[T any] struct {
	decl  func(*T) *reflect.Decl
	first map[string]*gathered[T]
}

type gathered[T any] struct {
	of      *T
	shape   string // all that Go knows of it
	in      *Combination
	differs bool
}

func newUnion[T any](decl func(*T) *reflect.Decl) *union[T] {
	return &union[T]{decl, map[string]*gathered[T]{}}
}

// add adds a declaration under a key. It returns the first of that key, and whether this is the first to differ from it.
func (u *union[T]) add(key any, of *T, shape string, in *Combination) (_ *gathered[T], clashes bool) {
	g := cmp.Or(u.first[fmt.Sprint(key)], &gathered[T]{of: of, shape: shape, in: in})
	clashes = g.shape != shape && !g.differs
	u.first[fmt.Sprint(key)], g.differs = g, g.differs || clashes
	return g, clashes
}

func (u *union[T]) named(of *T) *gathered[T] { return u.first[fmt.Sprint(nameOf(u.decl(of)))] }

// list returns the declarations in the order of their source. It has those that differ between combinations only if all is set.
func (u *union[T]) list(all bool) (list []*T) {
	for _, g := range u.first {
		if all || !g.differs {
			list = append(list, g.of)
		}
	}
	slices.SortFunc(list, func(a, b *T) int { return inSourceOrder(u.decl(a), u.decl(b)) })
	return slices.Compact(list)
}

// A uniter makes one module of a shader's combinations.
type uniter struct {
	*builder
	structs   *union[reflect.Struct]
	constants *union[reflect.Constant]
	overrides *union[reflect.Override]
	bindings  *union[reflect.Binding]
}

func declOfBinding(v *reflect.Binding) *reflect.Decl   { return &v.Decl }
func declOfOverride(o *reflect.Override) *reflect.Decl { return &o.Decl }
func declOfVarying(v *reflect.Varying) *reflect.Decl   { return &v.Decl }

// uniteCombinations gives a shader a module with all that any of its combinations has, so that one set of Go
// types serves them all. A struct or a constant that differs between them, and that Go need not supply, is left out.
func (b *builder) uniteCombinations(s *Shader) {
	if s.combinations == nil {
		return
	}
	u := &uniter{
		b, newUnion(func(s *reflect.Struct) *reflect.Decl { return &s.Decl }), newUnion(func(c *reflect.Constant) *reflect.Decl { return &c.Decl }),
		newUnion(declOfOverride), newUnion(declOfBinding),
	}
	united, faults := *s.Module, len(b.faults)
	for i := range s.combinations {
		c := &s.combinations[i]
		u.addDeclarations(c)
		b.faults = append(b.faults, c.Module.Warnings...)
	}
	united.Structs, united.Constants, united.Overrides, united.Bindings = u.structs.list(false), u.constants.list(false), u.overrides.list(true), u.bindings.list(true)
	u.checkEntryPoints()
	united.EntryPoints = nil
	if !b.faults[faults:].HasErrors() {
		for _, e := range s.Module.EntryPoints {
			united.EntryPoints = append(united.EntryPoints, u.entryPoint(e))
		}
	}
	s.Module = &united
	if b.faults[faults:].HasErrors() {
		s.Module = nil
	}
}

func (u *uniter) addDeclarations(c *Combination) {
	for _, s := range c.Module.Structs {
		shape := fmt.Sprint(s.Size)
		for _, m := range s.Members {
			shape += fmt.Sprint(" ", m.Name, " ", m.Type, " ", m.Offset, " ", m.Size)
		}
		u.structs.add(nameOf(&s.Decl), s, shape, c)
	}
	for _, k := range c.Module.Constants {
		u.constants.add(nameOf(&k.Decl), k, k.Type.String()+u.values.hash(k.Value), c)
	}
	for _, o := range c.Module.Overrides {
		agree(u, u.overrides, nameOf(&o.Decl), o, fmt.Sprint(o.Type, o.HasDefault), c, "has another type, or no default,")
	}
	for _, v := range c.Module.Bindings {
		agree(u, u.bindings, nameOf(&v.Decl), v, fmt.Sprint(slotOf(v), u.shapeOf(v)), c, "has another type, layout or slot")
	}
}

// shapeOf returns a text that is the same for variables that one Go field can supply.
func (u *uniter) shapeOf(v *reflect.Binding) string {
	r := *u.newResource(v)
	r.Name = ""
	return groupKey([]resource{r}, false)
}

// agree adds a declaration that Go supplies, and reports it if it differs from that of another combination.
func agree[T any](u *uniter, in *union[T], key any, of *T, shape string, c *Combination, how string) {
	if first, clashes := in.add(key, of, shape, c); clashes {
		d, features := in.decl(of), u.current.Choices
		fault := u.faults.Errorf(d.Pos, "with %s: `%s` %s than with %s", spell(features, c.Values), cmp.Or(d.Name, "the result"), how, spell(features, first.in.Values)).
			Helpf("one Go type serves every combination: a feature can add a binding, an input or an output, but not change one")
		if other := in.decl(first.of); inSourceOrder(d, other) != 0 {
			fault.Notef(other.Pos, "`%s` is declared here", cmp.Or(other.Name, "the other"))
		}
	}
}

// checkEntryPoints reports one that only some combinations have.
func (u *uniter) checkEntryPoints() {
	s := u.current
	for _, c := range s.combinations {
		for _, pair := range [][2]Combination{{c, s.combinations[s.usual]}, {s.combinations[s.usual], c}} {
			for _, e := range pair[0].Module.EntryPoints {
				if entryIn(pair[1], e) == nil {
					u.faults.Errorf(e.Pos, "with %s: there is no %s entry point `%s`", spell(s.Choices, pair[1].Values), e.Stage, e.Name).
						Helpf("every combination has the same entry points: put the condition inside it, or give it an @else")
					return
				}
			}
		}
	}
}

// entryIn returns a combination's form of an entry point, or nil.
func entryIn(c Combination, e *reflect.EntryPoint) *reflect.EntryPoint {
	if at := slices.IndexFunc(c.Module.EntryPoints, func(o *reflect.EntryPoint) bool { return o.Name == e.Name && o.Stage == e.Stage }); at >= 0 {
		return c.Module.EntryPoints[at]
	}
	return nil
}

// entryPoint returns an entry point with all that any of its forms takes, gives and uses.
func (u *uniter) entryPoint(usual *reflect.EntryPoint) *reflect.EntryPoint {
	united := *usual
	united.Samplings, united.WorkgroupSize = nil, nil
	bindings, overrides, inputs, outputs := newUnion(declOfBinding), newUnion(declOfOverride), newUnion(declOfVarying), newUnion(declOfVarying)
	for i := range u.current.combinations {
		c := &u.current.combinations[i]
		e := entryIn(*c, usual)
		for _, v := range e.Bindings {
			agree(u, bindings, slotOf(v), u.bindings.named(v).of, u.shapeOf(v), c, "puts another type in its slot")
		}
		for _, o := range e.Overrides {
			overrides.add(nameOf(&o.Decl), u.overrides.named(o).of, "", c)
		}
		for _, s := range e.Samplings {
			s = (reflect.Sampling{Texture: u.bindings.named(s.Texture).of, Sampler: u.bindings.named(s.Sampler).of})
			if !slices.Contains(united.Samplings, s) {
				united.Samplings = append(united.Samplings, s)
			}
		}
		u.addVaryings(inputs, e.Inputs, c, e.Stage == reflect.Vertex)
		u.addVaryings(outputs, e.Outputs, c, e.Stage == reflect.Fragment)
	}
	united.Bindings, united.Overrides, united.Inputs, united.Outputs = bindings.list(true), overrides.list(true), inputs.list(true), outputs.list(true)
	slices.SortStableFunc(united.Inputs, func(a, b *reflect.Varying) int { return inSourceOrder(&a.Param.Decl, &b.Param.Decl) })
	return &united
}

// addVaryings adds inputs or outputs. Those that face Go must be the same wherever they are.
func (u *uniter) addVaryings(to *union[reflect.Varying], all []*reflect.Varying, c *Combination, facesGo bool) {
	for _, v := range all {
		v, key, shape := new(*v), fmt.Sprint(v.Builtin, v.Location, v.BlendSrc), ""
		if v.Struct != nil {
			g := u.structs.named(v.Struct)
			if g.differs && g.of.HostShareable {
				g.of = new(*g.of)
				g.of.HostShareable = false // so that it is taken for no buffer's struct
			}
			v.Struct = g.of
		}
		if facesGo && v.Builtin == "" {
			shape = v.Type.String()
			if v.Param != nil {
				format, _ := u.formatOf(v)
				shape += fmt.Sprint(format.name, isInstanced(v))
			}
		}
		agree(u, to, key, v, shape, c, "puts another type at its location")
	}
}
