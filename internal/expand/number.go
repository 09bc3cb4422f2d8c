package expand

import (
	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// A Place is what a number is for: a desc.Scalar, or one of the constants.
type Place string

// The places that are not scalars. Each takes a whole number.
const (
	Rounds  Place = "the number of rounds"
	Length  Place = "the length"
	Count   Place = "the count"
	Stencil Place = "the stencil reference"
)

// Length returns the number of elements in a scratch buffer that has a Length.
func (x *Expander[V]) Length(b *desc.FrameBuffer) int { return int(x.number(b.Length, Length)) }

// Measure returns the "width", the "height" or the number of "mips" of a size.
func Measure(name string, size plan.Size) float64 {
	switch name {
	case "width":
		return float64(size.Width)
	case "height":
		return float64(size.Height)
	}
	return float64(size.Mips())
}

func (x *Expander[V]) eval(e *desc.Expr) float64 {
	value := e.Value
	switch {
	case e.Op != "":
		value = plan.Apply(e.Op, x.eval(e.Args[0]), x.eval(e.Args[1]), e.Float)
	case e.Measure != "":
		value = Measure(e.Measure, x.SizeOf(e.Of))
	case e.Variable != "":
		value = x.Variables[e.Variable]
	}
	if value == 0 {
		return 0 // never -0, which a shader could tell from the 0 that the frame file means
	}
	return value
}

func (x *Expander[V]) number(e *desc.Expr, place Place) float64 {
	value := x.eval(e)
	if place == Place(desc.Bool) && value != 0 {
		return 1
	}
	if x.Check != nil {
		return x.Check(e, value, place)
	}
	return value
}

func (x *Expander[V]) numbers(list []*desc.Expr, place Place) []float64 {
	return each(list, func(e *desc.Expr) float64 { return x.number(e, place) })
}

func (x *Expander[V]) integers(list []*desc.Expr, place Place) []int {
	return each(list, func(e *desc.Expr) int { return int(x.number(e, place)) })
}

// value returns the memory of a dynamic binding's value. That of an input is the program's own, so each frame sees its changes.
func (x *Expander[V]) value(v desc.FrameValue) []byte {
	if v.Input != "" {
		return x.Inputs[v.Input]
	}
	data := make([]byte, v.Size)
	for _, n := range v.Numbers {
		format.StoreScalar(data[n.Offset:], n.Scalar, x.number(n.Value, Place(n.Scalar)))
	}
	return data
}
