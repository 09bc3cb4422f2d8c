package constant

import (
	"fmt"
	"math"

	"github.com/x448/float16"

	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// maxF16 is the largest finite f16.
const maxF16 = 65504

// An Arith computes with scalars of one kind. It keeps the first error, and goes on with zeros.
type Arith struct {
	Kind types.Kind
	Err  error
}

// Fail records an error, unless there is one already.
func (a *Arith) Fail(format string, args ...any) Value {
	if a.Err == nil {
		a.Err = fmt.Errorf(format, args...)
	}
	return Value{}
}

// IsFloat reports whether the kind is a floating-point one.
func (a *Arith) IsFloat() bool { return types.Floats.Has(a.Kind) }

// Round rounds f to the kind, and reports whether the result is finite.
func (a *Arith) Round(f float64) (Value, bool) {
	switch a.Kind {
	case types.F32:
		f = float64(float32(f))
	case types.F16:
		if math.Abs(float64(float32(f))) > maxF16 {
			return Value{}, false
		}
		f = float64(float16.Fromfloat32(float32(f)).Float32())
	}
	return Float(f), !math.IsInf(f, 0) && !math.IsNaN(f)
}

// Wrap reduces i to the range of a concrete integer kind.
func (a *Arith) Wrap(i int64) Value {
	switch a.Kind {
	case types.I32:
		return Int(int64(int32(i)))
	case types.U32:
		return Int(int64(uint32(i)))
	}
	return Int(i)
}

// Of returns the small whole number n.
func (a *Arith) Of(n int) Value {
	if a.IsFloat() {
		return Float(float64(n))
	}
	return Int(int64(n))
}

func (a *Arith) overflow(x Value, op string, y Value) Value {
	return a.Fail("%s %s %s cannot be represented as %s", x.Format(a.Kind), op, y.Format(a.Kind), types.Scalar(a.Kind))
}

func (a *Arith) float(f float64, x Value, op string, y Value) Value {
	if v, ok := a.Round(f); ok {
		return v
	}
	return a.overflow(x, op, y)
}

// integer returns i, which has overflowed 64 bits unless exact. Concrete integers wrap.
func (a *Arith) integer(i int64, exact bool, x Value, op string, y Value) Value {
	if !exact && a.Kind == types.AbstractInt {
		return a.overflow(x, op, y)
	}
	return a.Wrap(i)
}

// Add returns x + y.
func (a *Arith) Add(x, y Value) Value {
	if a.IsFloat() {
		return a.float(x.Float()+y.Float(), x, "+", y)
	}
	sum := x.Int() + y.Int()
	return a.integer(sum, (sum > x.Int()) == (y.Int() > 0), x, "+", y)
}

// Sub returns x - y.
func (a *Arith) Sub(x, y Value) Value {
	if a.IsFloat() {
		return a.float(x.Float()-y.Float(), x, "-", y)
	}
	difference := x.Int() - y.Int()
	return a.integer(difference, (difference < x.Int()) == (y.Int() > 0), x, "-", y)
}

// Mul returns x * y.
func (a *Arith) Mul(x, y Value) Value {
	if a.IsFloat() {
		return a.float(x.Float()*y.Float(), x, "*", y)
	}
	i, j := x.Int(), y.Int()
	product := i * j
	return a.integer(product, j == 0 || product/j == i && (i != math.MinInt64 || j != -1), x, "*", y)
}

// Div returns x / y.
func (a *Arith) Div(x, y Value) Value {
	switch {
	case a.IsFloat():
		return a.float(x.Float()/y.Float(), x, "/", y)
	case !a.divides(x, y):
		return a.overflow(x, "/", y)
	}
	return Int(x.Int() / y.Int())
}

// Rem returns x % y.
func (a *Arith) Rem(x, y Value) Value {
	switch {
	case a.IsFloat():
		if _, finite := a.Round(x.Float() / y.Float()); !finite && a.Kind != types.F16 { // browsers go by the quotient, in f32 at least
			return a.overflow(x, "%", y)
		}
		return a.float(math.Mod(x.Float(), y.Float()), x, "%", y)
	case !a.divides(x, y):
		return a.overflow(x, "%", y)
	}
	return Int(x.Int() % y.Int())
}

func (a *Arith) divides(x, y Value) bool {
	lowest := x.Int() == math.MinInt64 || a.Kind == types.I32 && x.Int() == math.MinInt32
	return y.Int() != 0 && (!lowest || y.Int() != -1)
}

// Neg returns -x. The lowest integer is its own negation.
func (a *Arith) Neg(x Value) Value {
	if a.IsFloat() {
		return Float(-x.Float())
	}
	return a.Wrap(-x.Int())
}

// Shl returns x << y. It is an error to shift out a bit that matters.
func (a *Arith) Shl(x, y Value) Value {
	v := a.Wrap(x.Int() << y.Int())
	if v.Int()>>y.Int() != x.Int() {
		return a.overflow(x, "<<", y)
	}
	return v
}

// Less reports whether x < y.
func (a *Arith) Less(x, y Value) bool {
	if a.IsFloat() {
		return x.Float() < y.Float()
	}
	return x.Int() < y.Int()
}

// Equal reports whether x == y.
func (a *Arith) Equal(x, y Value) bool { return !a.Less(x, y) && !a.Less(y, x) }
