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
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// An Expr is arithmetic on numbers, variables and the screen's size. Its constant parts are folded.
type Expr struct {
	// Op is an operator of Go, "min" or "max", with two Args. Otherwise it is empty.
	Op   string
	Args []*Expr
	// Variable is set for a parameter or the index of a repeat.
	Variable *Variable
	// Measure is "Width", "Height" or "Mips", of the target Of, or else of the screen.
	Measure string
	Of      *View
	Number  float64
	Float   bool

	at diag.Location
}

// A Variable is a parameter, or the index of a repeat.
type Variable struct {
	Name    string
	Doc     string
	Field   string // of a parameter, in the struct of inputs
	Default *Expr  // of a parameter
	Used    bool
}

// Constant reports whether the expression is its Number.
func (e *Expr) Constant() bool { return e.Op == "" && e.Variable == nil && e.Measure == "" }

// Sized reports whether the expression depends on the screen's size.
func (e *Expr) Sized() bool {
	return e != nil && (e.Measure != "" || slices.ContainsFunc(e.Args, (*Expr).Sized))
}

// scope is what expressions are evaluated in.
type scope struct {
	screen  plan.Size
	indices map[*Variable]int
}

func (s *scope) eval(e *Expr) float64 {
	switch {
	case e.Op != "":
		return plan.Apply(e.Op, s.eval(e.Args[0]), s.eval(e.Args[1]), e.Float)
	case e.Of != nil:
		return measure(e.Measure, e.Of.Texture.SizeOn(s.screen, nil))
	case e.Measure != "":
		return measure(e.Measure, s.screen)
	case e.Variable == nil:
		return e.Number
	case e.Variable.Default != nil:
		return e.Variable.Default.Number
	}
	return float64(s.indices[e.Variable])
}

func measure(name string, size plan.Size) float64 {
	return float64(map[string]int{"Width": size.Width, "Height": size.Height, "Mips": size.Mips()}[name])
}

// ranges holds the least and the greatest value of each Go type that a number can be for.
var ranges = map[string][2]float64{
	"bool": {0, 1}, "uint8": {0, math.MaxUint8}, "uint32": {0, math.MaxUint32},
	"int": {math.MinInt32, math.MaxInt32}, "int32": {math.MinInt32, math.MaxInt32},
	"float32": {-math.MaxFloat32, math.MaxFloat32}, "float64": {-math.MaxFloat32, math.MaxFloat32},
}

// misfit returns a fault unless a value of an expression is in the range of a Go type.
func misfit(e *Expr, value float64, goType string) *diag.Diagnostic {
	if limits := ranges[goType]; !(limits[0] <= value && value <= limits[1]) {
		return diag.Errorf(e.at, "this is %v, outside the range of %.10g to %.10g", value, limits[0], limits[1])
	}
	return nil
}

// expr reads a number, or a string of arithmetic, for a place of a Go type. After a fault it gives 1.
func (r *resolver) expr(n *node, goType string) *Expr {
	var e *Expr
	switch value, ok := n.numeric(); {
	case n.kind == unstable.Bool && goType == "bool":
		if e = (&Expr{}); n.text == "true" {
			e.Number = 1
		}
	case ok:
		e = &Expr{Number: value, Float: n.kind == unstable.Float}
	case n.kind != unstable.String:
		r.wrong(n, "a finite number, or arithmetic in a string")
	default:
		if tree := r.syntax(n, n.text); tree != nil {
			e = r.arithmetic(n, tree)
		}
	}
	return r.fit(e, n.at, goType)
}

func (r *resolver) fit(e *Expr, at diag.Location, goType string) *Expr {
	if e == nil {
		return &Expr{Number: 1, at: at}
	}
	e.at = at
	if e.Float && goType != "float32" && goType != "float64" {
		r.faults.Errorf(at, "this must be a whole number, with no decimal point")
	} else if fault := misfit(e, e.Number, goType); e.Constant() && fault != nil {
		r.faults = append(r.faults, fault)
	}
	r.sized = r.sized || e.Sized()
	return e
}

// syntax parses a text that is as long as a node's, and stands for it.
func (r *resolver) syntax(n *node, text string) ast.Expr {
	if len(text) > maxExprSize {
		r.faults.Errorf(n.at, "this has %d bytes, past the limit of %d for an expression", len(text), maxExprSize)
		return nil
	}
	tree, err := parser.ParseExpr(text)
	if err != nil {
		r.faults.Errorf(n.at, "cannot make sense of `%s`", n.text).Helpf("write arithmetic such as `i + 1`, and views such as `bloom.mip(i + 1)`")
		return nil
	}
	return tree
}

// within returns the place of a part of a string, or that of all of it if it has escapes.
func (n *node) within(part ast.Node) diag.Location {
	at := n.at
	if at.Text() == n.text {
		at.Start, at.End = at.Start+int32(part.Pos())-1, min(at.End, at.Start+int32(part.End())-1)
	}
	return at
}

var operators = []token.Token{token.ADD, token.SUB, token.MUL, token.QUO, token.REM, token.SHL, token.SHR}

// arithmetic returns nil after a fault.
func (r *resolver) arithmetic(n *node, tree ast.Expr) *Expr {
	at := n.within(tree)
	switch t := tree.(type) {
	case *ast.ParenExpr:
		return r.arithmetic(n, t.X)
	case *ast.BasicLit:
		if value, err := strconv.ParseFloat(t.Value, 64); err == nil {
			return r.folded(at, &Expr{Number: value, Float: t.Kind == token.FLOAT})
		}
	case *ast.Ident:
		return r.variable(at, t.Name)
	case *ast.SelectorExpr:
		if target, ok := t.X.(*ast.Ident); ok {
			return r.measureOf(n, target, t.Sel)
		}
	case *ast.UnaryExpr:
		if t.Op == token.SUB {
			return r.binary(at, "-", &Expr{}, r.arithmetic(n, t.X))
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

func (r *resolver) binary(at diag.Location, op string, a, b *Expr) *Expr {
	if a == nil || b == nil {
		return nil
	}
	e := &Expr{Op: op, Args: []*Expr{a, b}, Float: a.Float || b.Float}
	switch divides, shifts := op == "/" || op == "%", op == "<<" || op == ">>"; {
	case e.Float && (op == "%" || shifts):
		r.faults.Errorf(at, "`%s` takes whole numbers", op)
	case shifts && b.Constant() && (b.Number < 0 || b.Number > 31):
		r.faults.Errorf(at, "a shift is by 0 to 31")
	case divides && b.Constant() && math.Abs(b.Number) < math.SmallestNonzeroFloat32:
		r.faults.Errorf(at, "this divides by zero")
	case divides && !e.Float && !b.Constant():
		r.faults.Errorf(at, "a whole number can be divided only by a constant").Helpf("use >>, or a number with a decimal point")
	case a.Constant() && b.Constant():
		return r.folded(at, &Expr{Number: plan.Apply(op, a.Number, b.Number, e.Float), Float: e.Float})
	default:
		return e
	}
	return nil
}

// folded checks a constant that is a part of an expression.
func (r *resolver) folded(at diag.Location, e *Expr) *Expr {
	goType := "int"
	if e.at = at; e.Float {
		goType = "float64"
	}
	if fault := misfit(e, e.Number, goType); fault != nil {
		r.faults = append(r.faults, fault)
		return nil
	}
	return e
}

func (r *resolver) variable(at diag.Location, name string) *Expr {
	v := r.variables[name]
	if v == nil {
		fault := r.unknown(at, name, slices.Collect(maps.Keys(r.variables)), "`%s` is not a parameter, nor the index of a repeat around this", name)
		if slices.Contains(measures, name) {
			fault.DidYouMean("screen." + name)
		}
		return nil
	}
	v.Used = true
	return &Expr{Variable: v, Float: v.Default != nil && v.Default.Float}
}

var measures = []string{"width", "height", "mips", "layers"}

// measureOf resolves such as bloom.mips.
func (r *resolver) measureOf(n *node, target, what *ast.Ident) *Expr {
	of := r.declared[target.Name]
	if of == nil || of.Kind != Texture {
		r.unknown(n.within(target), target.Name, r.names(Texture), "there is no target `%s`", target.Name)
		return nil
	}
	t, name := &of.Texture, map[string]string{"width": "Width", "height": "Height", "mips": "Mips"}[what.Name]
	switch {
	case what.Name == "layers":
		return &Expr{Number: float64(t.LayersAt(0))}
	case name == "":
		r.unknown(n.within(what), what.Name, measures, "a target has no `%s`", what.Name)
		return nil
	case name == "Mips" && t.Mips != plan.AllMips && t.Life != plan.Screen:
		return &Expr{Number: float64(max(t.Mips, 1))}
	}
	e := &Expr{Measure: name}
	if t.Size != (plan.Size{}) && !of.resizable {
		e, of.Pinned = &Expr{Number: measure(name, t.Size)}, true
	} else if t.Life != plan.Screen {
		e.Of = &View{Resource: of}
	}
	if name == "Mips" && t.Dimension == desc.D3 { // its depth may be its longest side
		return r.binary(n.at, "max", e, &Expr{Number: measure(name, plan.Size{Width: t.LayersAt(0)})})
	}
	return e
}

// Minus returns the expression less a whole number.
func (e *Expr) Minus(n float64) *Expr {
	switch {
	case e.Constant():
		return &Expr{Number: e.Number - n}
	case e.Op == "-" && e.Args[1].Constant():
		return &Expr{Op: "-", Args: []*Expr{e.Args[0], {Number: e.Args[1].Number + n}}}
	}
	return &Expr{Op: "-", Args: []*Expr{e, {Number: n}}}
}
