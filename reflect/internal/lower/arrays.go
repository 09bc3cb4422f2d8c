package lower

import (
	"slices"
	"strconv"

	"github.com/wgslgen/wgslgen/reflect/internal/check"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// maxCountParts bounds a length that is written out, which overrides that name each other could make exponentially long.
const maxCountParts = 64

// workgroupArrays returns, by entry point, the arrays whose lengths are plain arithmetic on overrides. Their lines are those of Source.
func (m *module) workgroupArrays() map[string][]desc.WorkgroupArray {
	if !m.hasOverrides() {
		return nil
	}
	arrays := map[string][]desc.WorkgroupArray{}
	for _, f := range m.entryPoints() {
		for _, o := range f.Function.Entry.Uses {
			if o.Type.Kind != types.Array || !o.Type.Is(types.OverrideSized) {
				continue
			}
			t := o.Decl.(*syntax.Var).Type
			for t.Template() == nil {
				t = m.facts(t).Object.Decl.(*syntax.Alias).Type
			}
			c := counter{m, maxCountParts}
			if length := c.count(t.Template()[1]); c.room >= 0 {
				at := desc.Position{Line: m.line(o.Name.Span.Start)}
				arrays[m.name(f.Name)] = append(arrays[m.name(f.Name)], desc.WorkgroupArray{Length: length, Stride: int(o.Type.Stride()), At: at})
			}
		}
	}
	return arrays
}

// A counter writes an expression out, with the defaults of its overrides.
type counter struct {
	*module
	room int // for more parts. It is negative if the expression is too long, or not plain.
}

func (c *counter) count(e syntax.Expr) desc.Count {
	if c.room--; c.room < 0 || !types.Integers.Has(c.facts(e).Type.Kind) {
		c.room = -1
		return desc.Count{}
	}
	if c.isKnown(e) {
		return desc.Count{Value: int(c.valueOf(e).Int())}
	}
	switch e := e.(type) {
	case *syntax.Paren:
		return c.count(e.X)
	case *syntax.Ident:
		return c.override(c.facts(e).Object)
	case *syntax.Binary:
		if slices.Contains([]syntax.Token{syntax.Plus, syntax.Minus, syntax.Star, syntax.Slash, syntax.ShiftLeft, syntax.ShiftRight}, e.Op) {
			return desc.Count{Op: e.Op.String(), Args: []desc.Count{c.count(e.X), c.count(e.Y)}}
		}
	case *syntax.Call:
		if name := c.builtinName(e); name == "min" || name == "max" {
			return desc.Count{Op: name, Args: []desc.Count{c.count(e.Args[0]), c.count(e.Args[1])}}
		} else if name == "" {
			return c.count(e.Args[0])
		}
	}
	c.room = -1
	return desc.Count{}
}

func (c *counter) override(o *check.Object) desc.Count {
	count := desc.Count{Override: c.name(o.Name)}
	if o.ID >= 0 {
		count.Override = strconv.Itoa(int(o.ID))
	}
	if init := o.Decl.(*syntax.Var).Init; init != nil {
		count.Args = []desc.Count{c.count(init)}
	}
	return count
}
