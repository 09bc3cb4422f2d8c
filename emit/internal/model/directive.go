package model

import (
	"go/token"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/internal/suggest"
	"github.com/wgslgen/wgslgen/reflect"
)

// A place is a set of kinds of declaration.
type place uint

const (
	named place = 1 << iota // anything with a name in Go
	binding
	buffer
	uniform
	member
	vertexInput  // a @location that a vertex stage can read
	vertexStruct // a struct of those, or a parameter of such a type
)

// A directiveRule says where a directive belongs, and what follows it.
type directiveRule struct {
	name  string
	on    place
	where string
	check func(*builder, *reflect.Directive)
}

var directiveRules = []directiveRule{
	{"dynamic", uniform, "a `var<uniform>`", (*builder).checkNoArgument},
	{"format", vertexInput, "a @location input of a vertex stage", (*builder).checkFormat},
	{"group", binding, "a variable with @group and @binding", (*builder).checkName},
	{"instance", vertexInput | vertexStruct, "an input of a vertex stage, or a struct of them", (*builder).checkNoArgument},
	{"length", 0, "a `test_` function of a shader test", nil}, // which reflect checks
	{"name", named, "a struct, a member, a constant, an override, a binding, an entry point or a vertex input", (*builder).checkName},
	{"type", member | buffer | vertexInput, "a struct member, a buffer or a vertex input", (*builder).checkType},
}

// freeDirectives belong to no declaration, and may stand any number of times.
var freeDirectives = []string{"assert", "features", "pipeline", "print"}

// find returns a declaration's directive of some name, or nil.
func find(d *reflect.Decl, name string) *reflect.Directive {
	for _, directive := range d.Directives {
		if directive.Name == name {
			return directive
		}
	}
	return nil
}

// checkDirectives reports those that are unknown, misplaced, repeated or
// malformed. Later steps pass over them in silence.
func (b *builder) checkDirectives(s *Shader) {
	if s.combinations != nil {
		for _, c := range s.combinations {
			b.checkDirectives(&Shader{Path: s.Path, Module: c.Module})
		}
		return
	}
	if len(s.Module.Directives) == 0 {
		return
	}
	places := b.places(s.Module)
	for _, d := range s.Module.Directives {
		if slices.Contains(freeDirectives, d.Name) {
			continue
		}
		i := slices.IndexFunc(directiveRules, func(r directiveRule) bool { return r.name == d.Name })
		switch {
		case i < 0:
			b.unknownDirective(d)
		case places[d]&directiveRules[i].on != 0:
			directiveRules[i].check(b, d)
		case b.Path(d.Pos.Filename()) == s.Path: // linking may have dropped what an imported one is on
			b.faults.Errorf(d.Pos, "misplaced directive `%s`", d.Name).
				Helpf("put it directly above %s", directiveRules[i].where)
		}
	}
}

func (b *builder) unknownDirective(d *reflect.Directive) {
	names := DirectiveNames()
	at := d.Pos
	at.Start += int32(strings.Index(at.Text(), ":") + 1)
	at.End = min(at.End, at.Start+int32(len(d.Name)))
	b.faults.Errorf(at, "unknown directive `%s`", d.Name).
		Helpf("use one of %s", strings.Join(names, ", ")).DidYouMean(suggest.Among(d.Name, names))
}

// places says what each directive is on, and reports repeats.
func (b *builder) places(m *reflect.Module) map[*reflect.Directive]place {
	places := map[*reflect.Directive]place{}
	mark := func(d *reflect.Decl, p place) {
		for _, directive := range d.Directives {
			places[directive] |= p
			if first := find(d, directive.Name); first != directive && !slices.Contains(freeDirectives, first.Name) {
				b.faults.Errorf(directive.Pos, "`%s` has the directive `%s` twice", d.Name, first.Name).
					Notef(first.Pos, "the first is here")
			}
		}
	}
	for _, s := range m.Structs {
		mark(&s.Decl, named)
		for _, mem := range s.Members {
			mark(&mem.Decl, named|member)
			if mem.IO != nil && mem.IO.Builtin == "" { // the stage that reads it may be in another file
				mark(&mem.Decl, vertexInput)
				mark(&s.Decl, vertexStruct)
			}
		}
	}
	for _, c := range m.Constants {
		mark(&c.Decl, named)
	}
	for _, o := range m.Overrides {
		mark(&o.Decl, named)
	}
	bySpace := map[reflect.AddressSpace]place{reflect.Uniform: buffer | uniform, reflect.Storage: buffer}
	for _, v := range m.Bindings {
		mark(&v.Decl, named|binding|bySpace[v.Space])
	}
	for _, e := range m.EntryPoints {
		mark(&e.Decl, named)
		for _, in := range e.Inputs {
			switch {
			case e.Stage != reflect.Vertex || in.Builtin != "":
			case in.Struct == nil:
				mark(&in.Decl, named|vertexInput)
			default:
				mark(&in.Param.Decl, vertexStruct)
			}
		}
	}
	return places
}

// argumentAt returns where a directive's arguments are, or else where it is.
func argumentAt(d *reflect.Directive) reflect.Location {
	at := d.Pos
	if i := strings.LastIndex(at.Text(), d.Args); d.Args != "" && i >= 0 {
		at.Span = diag.Span{Start: at.Start + int32(i), End: at.Start + int32(i+len(d.Args))}
	}
	return at
}

func (b *builder) checkNoArgument(d *reflect.Directive) {
	if d.Args != "" {
		b.faults.Errorf(argumentAt(d), "the directive `%s` takes no argument", d.Name)
	}
}

func isExported(name string) bool { return token.IsIdentifier(name) && token.IsExported(name) }

func (b *builder) checkName(d *reflect.Directive) {
	if !isExported(d.Args) {
		b.faults.Errorf(argumentAt(d), "the directive `%s` takes one exported Go name", d.Name).
			Helpf("write it as in //wgslgen:%s Sun", d.Name)
	}
}

func (b *builder) checkType(d *reflect.Directive) {
	if _, err := parseGoType(d.Args); err != nil {
		b.faults.Errorf(argumentAt(d), "%v", err)
	}
}

func (b *builder) checkFormat(d *reflect.Directive) {
	if _, ok := parseVertexFormat(d.Args); !ok {
		b.faults.Errorf(argumentAt(d), "unknown vertex format `%s`", d.Args).
			Helpf("use a GPUVertexFormat, such as unorm8x4").DidYouMean(suggest.Among(d.Args, format.VertexNames))
	}
}
