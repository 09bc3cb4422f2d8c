package builtin

import (
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/reflect/internal/constant"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// MaxArgs is the most arguments that any overload takes.
const MaxArgs = 7

// A Call is one use of a Func. The checker fills in the arguments, and can use a Call again and again.
type Call struct {
	// N counts the arguments.
	N int
	// Types holds the types of the arguments. Match replaces them with those of the parameters.
	Types [MaxArgs]*types.Type
	// Values holds the constant arguments, as values of the parameters' types, and Known has a bit for each.
	Values [MaxArgs]constant.Value
	Known  uint8

	// Params and Result are set by Match. Result is nil if the function returns nothing.
	Params []Param
	Result *types.Type

	constant.Arith
}

// bindings are what a match has learned of an overload's variables.
type bindings struct {
	allowed types.Set // the scalars that any parameter may have
	t       types.Set
	size    [dimensions]uint8
	stored  *types.Type // what "constructible" stands for
}

// Match chooses the overload for c's arguments, and reports whether there is one.
// Parameters are abstract only if allConst says that every argument is a const-expression.
func (f *Func) Match(c *Call, allConst bool, table *types.Table) bool {
	overloads := f.load()
	for i := range overloads {
		o := &overloads[i]
		if c.N < o.required || c.N > len(o.params) {
			continue
		}
		var b bindings
		if o.accepted(&b, c.Types[:c.N], allConst) < c.N {
			continue
		}
		for i, arg := range c.Types[:c.N] {
			if p := &o.params[i].pattern; arg.Is(types.Abstract) {
				c.Types[i] = types.Mat(b.scalar(p, arg.Scalar.Targets()), arg.Columns, arg.Rows)
			}
		}
		c.Params, c.Result = o.params, b.instantiate(&o.result, table)
		return true
	}
	return false
}

// accepted returns how many of the arguments match before the first that does not.
func (o *overload) accepted(b *bindings, args []*types.Type, allConst bool) int {
	b.allowed = types.Scalars
	if !allConst {
		b.allowed &^= types.Abstracts
	}
	b.t = o.t & b.allowed
	for i, arg := range args {
		if i == len(o.params) || !b.match(&o.params[i].pattern, arg) {
			return i
		}
	}
	return len(args)
}

func (b *bindings) match(p *pattern, t *types.Type) bool {
	switch p.shape {
	case anyWidth:
		return t.Kind <= types.Vector && b.bind(varN, t.Rows) && b.matchScalar(p, t)
	case numeric:
		return t.Kind <= types.Matrix && b.matchSize(p.rows, t.Rows) && b.matchSize(p.columns, t.Columns) && b.matchScalar(p, t)
	case texture:
		return t.Kind == types.Texture && p.textures>>t.Texture&1 != 0 && t.Access&p.access == p.access && b.matchScalar(p, t)
	case sampler:
		return t.Kind == types.Sampler
	case comparisonSampler:
		return t.Kind == types.ComparisonSampler
	case pointer:
		return t.Kind == types.Pointer && p.spaces>>t.Space&1 != 0 && b.match(p.elem, t.Elem)
	case atomic:
		return t.Kind == types.Atomic && b.match(p.elem, t.Elem)
	case runtimeArray:
		return t.Kind == types.Array && t.Is(types.RuntimeSized)
	case buffer:
		return t.Kind == types.Buffer
	default:
		b.stored = t
		return t.Is(types.Constructible)
	}
}

func (b *bindings) matchSize(want, got uint8) bool {
	if want < varN {
		return want == got
	}
	return got > 1 && b.bind(want, got)
}

func (b *bindings) bind(variable, size uint8) bool {
	if b.size[variable] == 0 {
		b.size[variable] = size
	}
	return b.size[variable] == size
}

func (b *bindings) matchScalar(p *pattern, t *types.Type) bool {
	if p.scalars != 0 {
		return p.scalars&b.allowed&t.Scalar.Targets() != 0
	}
	b.t &= t.Scalar.Targets()
	return b.t != 0
}

// scalar returns the best kind among the candidates for the leaves of p.
func (b *bindings) scalar(p *pattern, candidates types.Set) types.Kind {
	if p.scalars == 0 {
		return b.t.Best()
	}
	return (p.scalars & b.allowed & candidates).Best()
}

func (b *bindings) instantiate(p *pattern, table *types.Table) *types.Type {
	switch p.shape {
	case numeric, anyWidth:
		rows, columns := p.rows, p.columns
		if rows >= varN {
			rows = b.size[rows]
		}
		if columns >= varN {
			columns = b.size[columns]
		}
		return types.Mat(b.scalar(p, types.Scalars), columns, rows)
	case frexpResult:
		return table.Result(types.Frexp, types.Vec(b.t.Best(), b.size[varN]))
	case modfResult:
		return table.Result(types.Modf, types.Vec(b.t.Best(), b.size[varN]))
	case exchangeResult:
		return table.Result(types.Exchange, types.Scalar(b.t.Best()))
	case constructible:
		return b.stored
	}
	return nil
}

// Candidates describes f's overloads for a message, those that come nearest to the arguments first.
// It also returns the index of the first argument that the nearest one refuses, or len(args).
func (f *Func) Candidates(args []*types.Type) (candidates []string, refused int) {
	score := func(o overload) int {
		n := 2 * o.accepted(new(bindings), args, true)
		if len(args) >= o.required && len(args) <= len(o.params) {
			n++
		}
		return n
	}
	sorted := slices.Clone(f.load())
	slices.SortStableFunc(sorted, func(a, b overload) int { return score(b) - score(a) })
	for _, o := range sorted {
		candidates = append(candidates, f.describe(o))
	}
	return candidates, score(sorted[0]) / 2
}

func (f *Func) describe(o overload) string {
	text := f.Name + o.text
	if f.IsOperator() {
		operands, result, _ := strings.Cut(o.text, ")")
		text = strings.NewReplacer("(e: ", strings.Replace(f.Name, "neg", "-", 1), "(a: ", "", ", b:", " "+f.Name).Replace(operands) + result
	}
	var kinds []string
	for k := types.I32; k <= types.Bool; k++ {
		if (o.t &^ types.Abstracts).Has(k) {
			kinds = append(kinds, types.Scalar(k).String())
		}
	}
	if kinds != nil {
		text += " where T is " + strings.Join(kinds, "|")
	}
	return text
}
