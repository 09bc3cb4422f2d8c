package frame

import (
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/internal/expand"
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// A Variable is a parameter, or the index of a repeat.
type Variable struct {
	Name    string
	Doc     string
	Field   string     // of a parameter, in the struct of inputs
	Default *desc.Expr // of a parameter
	Used    bool
}

// The places that most numbers are for.
const (
	whole    = expand.Place(desc.I32)
	fraction = expand.Place(desc.F32)
)

func isFloat(place expand.Place) bool { return place == fraction || place == expand.Place(desc.F16) }

// misfit returns a fault unless a place can hold a value.
func misfit(at diag.Location, value float64, place expand.Place) *diag.Diagnostic {
	var low, high float64
	switch {
	case isFloat(place):
		low, high = -math.MaxFloat32, math.MaxFloat32
	case place == expand.Place(desc.Bool):
		high = 1
	case place == expand.Stencil:
		high = math.MaxUint8
	case place == expand.Place(desc.U32):
		high = math.MaxUint32
	default:
		low, high = math.MinInt32, math.MaxInt32
	}
	if !(low <= value && value <= high) {
		return diag.Errorf(at, "this is %v, outside the range of %.10g to %.10g", value, low, high)
	}
	return nil
}

// expr reads a number, or a string of arithmetic, for a place. After a fault it gives 1.
func (r *resolver) expr(n *node, place expand.Place) *desc.Expr {
	var e *desc.Expr
	switch value, ok := numeric(n); {
	case n.Kind == unstable.Bool && place == expand.Place(desc.Bool):
		e = (&desc.Expr{})
		if n.Text == "true" {
			e.Value = 1
		}
	case ok:
		e = &desc.Expr{Value: value, Float: n.Kind == unstable.Float}
	case n.Kind != unstable.String:
		r.wrong(n, "a finite number, or arithmetic in a string")
	default:
		if tree := r.syntax(n, n.Text); tree != nil {
			e = r.arithmetic(n, tree)
		}
	}
	return r.fit(e, n.At, place)
}

func (r *resolver) exprs(nodes []*node, place expand.Place) (list []*desc.Expr) {
	for _, n := range nodes {
		list = append(list, r.expr(n, place))
	}
	return list
}

func (r *resolver) fit(e *desc.Expr, at diag.Location, place expand.Place) *desc.Expr {
	if e == nil {
		e = &desc.Expr{Value: 1}
	}
	r.frame.places[e] = at
	if e.Float && !isFloat(place) {
		r.faults.Errorf(at, "this must be a whole number, with no decimal point")
	} else if fault := misfit(at, e.Value, place); e.Constant() && fault != nil {
		r.faults = append(r.faults, fault)
	}
	r.measured = append(r.measured, e.Measures()...)
	return e
}

// syntax parses a text that is as long as a node's, and stands for it.
func (r *resolver) syntax(n *node, text string) ast.Expr {
	if len(text) > maxExprSize {
		r.faults.Errorf(n.At, "this has %d bytes, past the limit of %d for an expression", len(text), maxExprSize)
		return nil
	}
	tree, err := parser.ParseExpr(text)
	if err != nil {
		r.faults.Errorf(n.At, "cannot make sense of `%s`", n.Text).Helpf("write arithmetic such as `i + 1`, and views such as `bloom.mip(i + 1)`")
		return nil
	}
	return tree
}

// within returns the place of a part of a string, or that of all of it if it has escapes.
func within(n *node, part ast.Node) diag.Location {
	at := n.At
	if at.Text() == n.Text {
		at.Start, at.End = at.Start+int32(part.Pos())-1, min(at.End, at.Start+int32(part.End())-1)
	}
	return at
}

var operators = []token.Token{token.ADD, token.SUB, token.MUL, token.QUO, token.REM, token.SHL, token.SHR}

// arithmetic returns nil after a fault.
func (r *resolver) arithmetic(n *node, tree ast.Expr) *desc.Expr {
	at := within(n, tree)
	switch t := tree.(type) {
	case *ast.ParenExpr:
		return r.arithmetic(n, t.X)
	case *ast.BasicLit:
		if value, err := strconv.ParseFloat(t.Value, 64); err == nil {
			return r.folded(at, &desc.Expr{Value: value, Float: t.Kind == token.FLOAT})
		}
	case *ast.Ident:
		return r.variable(at, t.Name)
	case *ast.SelectorExpr:
		if target, ok := t.X.(*ast.Ident); ok {
			return r.measureOf(n, target, t.Sel)
		}
	case *ast.UnaryExpr:
		if t.Op == token.SUB {
			return r.binary(at, "-", &desc.Expr{}, r.arithmetic(n, t.X))
		}
	case *ast.BinaryExpr:
		if slices.Contains(operators, t.Op) {
			return r.binary(at, t.Op.String(), r.arithmetic(n, t.X), r.arithmetic(n, t.Y))
		}
	case *ast.CallExpr:
		if f, ok := t.Fun.(*ast.Ident); ok && (f.Name == "min" || f.Name == "max") && len(t.Args) == 2 {
			return r.binary(at, f.Name, r.arithmetic(n, t.Args[0]), r.arithmetic(n, t.Args[1]))
		}
	}
	r.faults.Errorf(at, "arithmetic has only decimal numbers, names, + - * / %% << >>, min(a, b) and max(a, b)")
	return nil
}

func (r *resolver) binary(at diag.Location, op string, a, b *desc.Expr) *desc.Expr {
	if a == nil || b == nil {
		return nil
	}
	e := &desc.Expr{Op: op, Args: []*desc.Expr{a, b}, Float: a.Float || b.Float}
	switch divides, shifts := op == "/" || op == "%", op == "<<" || op == ">>"; {
	case e.Float && (op == "%" || shifts):
		r.faults.Errorf(at, "`%s` takes whole numbers", op)
	case shifts && b.Constant() && (b.Value < 0 || b.Value > 31):
		r.faults.Errorf(at, "a shift is by 0 to 31")
	case divides && b.Constant() && math.Abs(b.Value) < math.SmallestNonzeroFloat32:
		r.faults.Errorf(at, "this divides by zero")
	case divides && !e.Float && !b.Constant():
		r.faults.Errorf(at, "a whole number can be divided only by a constant").Helpf("use >>, or a number with a decimal point")
	case a.Constant() && b.Constant():
		return r.folded(at, &desc.Expr{Value: plan.Apply(op, a.Value, b.Value, e.Float), Float: e.Float})
	default:
		return e
	}
	return nil
}

// folded checks a constant that is a part of an expression.
func (r *resolver) folded(at diag.Location, e *desc.Expr) *desc.Expr {
	place := whole
	if e.Float {
		place = fraction
	}
	if fault := misfit(at, e.Value, place); fault != nil {
		r.faults = append(r.faults, fault)
		return nil
	}
	return e
}

func (r *resolver) variable(at diag.Location, name string) *desc.Expr {
	v := r.variables[name]
	if v == nil {
		fault := r.unknown(at, name, slices.Collect(maps.Keys(r.variables)), "`%s` is not a parameter, nor the index of a repeat around this", name)
		if slices.Contains(measures, name) {
			fault.DidYouMean("screen." + name)
		}
		return nil
	}
	v.Used = true
	return &desc.Expr{Variable: name, Float: v.Default != nil && v.Default.Float}
}

var measures = []string{"width", "height", "mips", "layers"}

// measureOf resolves such as bloom.mips.
func (r *resolver) measureOf(n *node, target, what *ast.Ident) *desc.Expr {
	of := r.declared[target.Name]
	if of == nil || of.Kind != Texture {
		r.unknown(within(n, target), target.Name, r.names(Texture), "there is no target `%s`", target.Name)
		return nil
	}
	t, name := &of.planned, what.Name
	switch {
	case !slices.Contains(measures, name):
		r.unknown(within(n, what), name, measures, "a target has no `%s`", name)
		return nil
	case name == "layers":
		return &desc.Expr{Value: float64(t.LayersAt(0))}
	case name == "mips" && t.Mips != plan.AllMips && t.Life != plan.Screen:
		return &desc.Expr{Value: float64(max(t.Mips, 1))}
	}
	e := &desc.Expr{Measure: name, Of: of.Key}
	if t.Size != (plan.Size{}) && !of.resizable {
		e, of.target.Pinned = &desc.Expr{Value: expand.Measure(name, t.Size)}, !of.Input
	}
	if name == "mips" && t.Dimension == desc.D3 { // its depth may be its longest side
		return r.binary(n.At, "max", e, &desc.Expr{Value: expand.Measure(name, plan.Size{Width: t.LayersAt(0)})})
	}
	return e
}
