package lower

import (
	"cmp"
	"strconv"

	"github.com/wgslgen/wgslgen/reflect/internal/check"
	"github.com/wgslgen/wgslgen/reflect/internal/constant"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// maxCountParts bounds a length that is written out, which overrides that name each other could make exponentially long.
const maxCountParts = 256

// workgroupArrays returns, by entry point, the arrays whose lengths depend on overrides. Their lines are those of Source.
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

// workgroupSides returns, by entry point, those sides of its workgroup that are neither constants nor overrides with a constant default or none.
func (m *module) workgroupSides() map[string][3]desc.Count {
	if !m.hasOverrides() {
		return nil
	}
	sides := map[string][3]desc.Count{}
	for _, f := range m.entryPoints() {
		var counts [3]desc.Count
		for _, a := range f.Decl.(*syntax.Func).Attrs {
			for axis := 0; a.Kind == syntax.AttrWorkgroupSize && axis < len(a.Args); axis++ {
				side := f.Function.Entry.WorkgroupSize[axis]
				if o := side.Override; side.Value != 0 || o != nil && (o.ConstDefault || o.Decl.(*syntax.Var).Init == nil) {
					continue
				}
				c := counter{m, maxCountParts}
				if count := c.count(a.Args[axis]); c.room >= 0 {
					counts[axis] = count
				}
			}
		}
		sides[m.name(f.Name)] = counts
	}
	return sides
}

// A counter writes an expression of scalars out, with the defaults of its overrides.
type counter struct {
	*module
	room int // for more parts. It is negative if the expression is too long, or has an operation that no count has.
}

func (c *counter) count(e syntax.Expr) desc.Count {
	t := c.typeOf(e)
	c.room--
	if c.room < 0 || !t.IsScalar() {
		return c.giveUp()
	}
	if c.isKnown(e) {
		return countOf(c.convertedValue(e), t.Kind)
	}
	op := func(name string, operands ...syntax.Expr) desc.Count {
		count := desc.Count{Op: name, Type: desc.Scalar(t.String())}
		for _, operand := range operands {
			count.Args = append(count.Args, c.count(operand))
		}
		return count
	}
	switch e := e.(type) {
	case *syntax.Paren:
		return c.count(e.X)
	case *syntax.Ident:
		return c.override(c.facts(e).Object)
	case *syntax.Unary:
		return op(e.Op.String(), e.X)
	case *syntax.Binary:
		return op(e.Op.String(), e.X, e.Y)
	case *syntax.Index:
		count := op("[]", e.Index)
		count.Args = append(count.Args, c.parts(e.X)...)
		return count
	case *syntax.Selector:
		if c.typeOf(e.X).Kind == types.Vector {
			return c.parts(e.X)[laneOf(rune(c.name(e.Name)[0]))]
		}
		return c.parts(e.X)[c.typeOf(e.X).MemberIndex(c.name(e.Name))]
	case *syntax.Call:
		if name := cmp.Or(c.builtinName(e), t.String()); name == t.String() || name == "sign" || nagaBuiltins[name] {
			return op(name, e.Args...)
		}
	}
	return c.giveUp()
}

func (c *counter) giveUp() desc.Count {
	c.room = -1
	return desc.Count{}
}

// parts returns the scalars of a composite that is a constant, or is put together from them.
func (c *counter) parts(e syntax.Expr) []desc.Count {
	t := c.typeOf(e)
	call, isCall := syntax.Unparen(e).(*syntax.Call)
	parts := make([]desc.Count, t.Len)
	for i := 0; i < len(parts) && c.room >= 0; i++ {
		switch {
		case c.isKnown(e) && t.Part(i).IsScalar():
			c.room--
			parts[i] = countOf(c.convertedValue(e).At(i), t.Part(i).Kind)
		case isCall && c.callee(call).IsType() && len(call.Args) > 0:
			parts[i] = c.count(call.Args[i%len(call.Args)]) // one may stand for all
		default:
			c.giveUp()
		}
	}
	return parts
}

func countOf(v constant.Value, k types.Kind) desc.Count {
	switch {
	case types.Floats.Has(k):
		return desc.Count{Value: v.Float()}
	case k == types.Bool && v.Bool():
		return desc.Count{Value: 1}
	}
	return desc.Count{Value: float64(v.Int())}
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
