package builtin

import (
	"math"

	"github.com/wgslgen/wgslgen/reflect/internal/constant"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

type value = constant.Value

// An evaluator computes a @const function.
type evaluator struct {
	eval func(*Call) value
	// check finds the errors that some constant arguments cause whatever the others are.
	check func(*Call)
}

// Evaluate checks the Known arguments of a matched call. If all are known
// and f is Const, it returns the call's value.
func (f *Func) Evaluate(c *Call) (constant.Value, error) {
	c.Arith = constant.Arith{}
	if c.N > 0 {
		c.Kind = c.Types[0].Scalar
	}
	if f.check != nil {
		f.check(c)
	}
	if c.Err != nil || f.eval == nil || c.Known != 1<<c.N-1 {
		return value{}, c.Err
	}
	v := f.eval(c)
	return v, c.Err
}

func evaluatorOf(name string) evaluator {
	for _, find := range []func(string) func(*Call) value{operator, elementary, arithmetic, geometric, bitwise, packing} {
		if eval := find(name); eval != nil {
			return evaluator{eval, checkOf(name)}
		}
	}
	return evaluator{}
}

// build makes a value of a scalar, vector or matrix type from its components.
func build(t *types.Type, component func(i int) value) value {
	if t.IsScalar() {
		return component(0)
	}
	parts := make([]value, t.Len)
	for i := range parts {
		parts[i] = component(i)
	}
	return constant.Composite(parts)
}

// unary, binary and ternary apply a scalar function component-wise. A scalar argument goes with every component.
func unary(f func(c *Call, x value) value) func(*Call) value {
	return ternary(func(c *Call, x, _, _ value) value { return f(c, x) })
}

func binary(f func(c *Call, x, y value) value) func(*Call) value {
	return ternary(func(c *Call, x, y, _ value) value { return f(c, x, y) })
}

func ternary(f func(c *Call, x, y, z value) value) func(*Call) value {
	var apply func(c *Call, t *types.Type, x, y, z value) value
	apply = func(c *Call, t *types.Type, x, y, z value) value {
		if t.IsScalar() {
			return f(c, x, y, z)
		}
		return build(t, func(i int) value { return apply(c, t.Elem, x.At(i), y.At(i), z.At(i)) })
	}
	return func(c *Call) value {
		clear(c.Values[min(c.N, 3):3])
		return apply(c, c.Result, c.Values[0], c.Values[1], c.Values[2])
	}
}

func operator(name string) func(*Call) value {
	switch name {
	case "neg":
		return unary((*Call).Neg)
	case "!":
		return unary(func(_ *Call, x value) value { return constant.Bool(!x.Bool()) })
	case "~":
		return unary(func(c *Call, x value) value { return c.Wrap(^x.Int()) })
	case "+":
		return binary((*Call).Add)
	case "-":
		return binary((*Call).Sub)
	case "*":
		return multiply(binary((*Call).Mul))
	case "/":
		return binary((*Call).Div)
	case "%":
		return binary((*Call).Rem)
	case "==", "!=":
		return binary(func(c *Call, x, y value) value { return constant.Bool(c.Equal(x, y) == (name == "==")) })
	case "<", ">=":
		return binary(func(c *Call, x, y value) value { return constant.Bool(c.Less(x, y) == (name == "<")) })
	case ">", "<=":
		return binary(func(c *Call, x, y value) value { return constant.Bool(c.Less(y, x) == (name == ">")) })
	case "&", "&&":
		return binary(func(_ *Call, x, y value) value { return constant.Int(x.Int() & y.Int()) })
	case "|", "||":
		return binary(func(_ *Call, x, y value) value { return constant.Int(x.Int() | y.Int()) })
	case "^":
		return binary(func(_ *Call, x, y value) value { return constant.Int(x.Int() ^ y.Int()) })
	case "<<":
		return binary((*Call).Shl)
	case ">>":
		return binary(func(_ *Call, x, y value) value { return constant.Int(x.Int() >> y.Int()) })
	}
	return nil
}

// elementary returns the functions of one floating-point argument.
func elementary(name string) func(*Call) value {
	f := elementaryFuncs[name]
	if f == nil {
		return nil
	}
	return unary(func(c *Call, x value) value { return c.apply(name, f, x) })
}

var elementaryFuncs = map[string]func(float64) float64{
	"acos": math.Acos, "acosh": math.Acosh, "asin": math.Asin, "asinh": math.Asinh, "atan": math.Atan, "atanh": math.Atanh,
	"cos": math.Cos, "cosh": math.Cosh, "sin": math.Sin, "sinh": math.Sinh, "tan": math.Tan, "tanh": math.Tanh,
	"exp": math.Exp, "exp2": math.Exp2, "log": math.Log, "log2": math.Log2, "sqrt": math.Sqrt,
	"ceil": math.Ceil, "floor": math.Floor, "round": math.RoundToEven, "trunc": math.Trunc,
	"degrees":     func(x float64) float64 { return x * (180 / math.Pi) },
	"radians":     func(x float64) float64 { return x * (math.Pi / 180) },
	"fract":       func(x float64) float64 { return x - math.Floor(x) },
	"inverseSqrt": func(x float64) float64 { return 1 / math.Sqrt(x) },
	"saturate":    func(x float64) float64 { return min(max(x, 0), 1) },
}

func (c *Call) apply(name string, f func(float64) float64, x value) value {
	y := f(x.Float())
	v, ok := c.Round(y)
	switch {
	case math.IsNaN(y):
		return c.Fail("%s is not defined for %s", name, x.Format(c.Kind))
	case !ok:
		return c.Fail("%s(%s) cannot be represented as %s", name, x.Format(c.Kind), types.Scalar(c.Kind))
	}
	return v
}

func arithmetic(name string) func(*Call) value {
	switch name {
	case "all", "any":
		return func(c *Call) value {
			for i := range int(c.Types[0].Rows) {
				if c.Values[0].At(i).Bool() == (name == "any") {
					return c.Values[0].At(i)
				}
			}
			return constant.Bool(name == "all")
		}
	case "select":
		return ternary(func(_ *Call, f, t, cond value) value { return choose(cond.Bool(), t, f) })
	case "abs":
		return unary((*Call).abs)
	case "sign":
		return unary(func(c *Call, x value) value {
			return choose(c.Less(x, value{}), c.Of(-1), choose(c.Less(value{}, x), c.Of(1), value{}))
		})
	case "min":
		return binary(func(c *Call, x, y value) value { return choose(c.Less(y, x), y, x) })
	case "max":
		return binary(func(c *Call, x, y value) value { return choose(c.Less(x, y), y, x) })
	case "clamp":
		return ternary((*Call).clamp)
	case "step":
		return binary(func(c *Call, edge, x value) value { return choose(c.Less(x, edge), value{}, c.Of(1)) })
	case "fma":
		return ternary(func(c *Call, x, y, z value) value { return c.Add(c.Mul(x, y), z) })
	case "mix":
		return ternary(func(c *Call, x, y, t value) value { return c.Add(c.Mul(x, c.Sub(c.Of(1), t)), c.Mul(y, t)) })
	case "smoothstep":
		return ternary(func(c *Call, low, high, x value) value {
			t := c.clamp(c.Div(c.Sub(x, low), c.Sub(high, low)), value{}, c.Of(1))
			return c.Mul(c.Mul(t, t), c.Sub(c.Of(3), c.Mul(c.Of(2), t)))
		})
	case "atan2":
		return ofTwo(name, math.Atan2)
	case "pow":
		return ofTwo(name, pow)
	case "ldexp":
		return binary((*Call).ldexp)
	case "frexp":
		return split(func(x float64) (float64, value) { f, exp := math.Frexp(x); return f, constant.Int(int64(exp)) })
	case "modf":
		return split(func(x float64) (float64, value) { whole, f := math.Modf(x); return f, constant.Float(whole) })
	case "quantizeToF16":
		return unary((*Call).toF16)
	}
	return nil
}

func choose(cond bool, yes, no value) value {
	if cond {
		return yes
	}
	return no
}

func (c *Call) abs(x value) value {
	if c.IsFloat() {
		return constant.Float(math.Abs(x.Float()))
	}
	return choose(x.Int() < 0, c.Neg(x), x)
}

func (c *Call) clamp(x, low, high value) value {
	return choose(c.Less(x, low), low, choose(c.Less(high, x), high, x))
}

// pow is defined where exp2(y * log2(x)) is.
func pow(x, y float64) float64 {
	if x < 0 || x == 0 && y <= 0 {
		return math.NaN()
	}
	return math.Pow(x, y)
}

func ofTwo(name string, f func(x, y float64) float64) func(*Call) value {
	return binary(func(c *Call, x, y value) value {
		result := f(x.Float(), y.Float())
		v, ok := c.Round(result)
		switch {
		case math.IsNaN(result):
			return c.Fail("%s is not defined for %s and %s", name, x.Format(c.Kind), y.Format(c.Kind))
		case !ok:
			return c.Fail("%s(%s, %s) cannot be represented as %s", name, x.Format(c.Kind), y.Format(c.Kind), types.Scalar(c.Kind))
		}
		return v
	})
}

func (c *Call) ldexp(x, exponent value) value {
	v, ok := c.Round(math.Ldexp(x.Float(), int(max(exponent.Int(), math.MinInt16))))
	if !ok {
		return c.Fail("ldexp(%s, %d) cannot be represented as %s", x.Format(c.Kind), exponent.Int(), types.Scalar(c.Kind))
	}
	return v
}

// split evaluates a function whose result is a struct of a fraction and something else.
func split(f func(float64) (float64, value)) func(*Call) value {
	return func(c *Call) value {
		x := c.Values[0]
		return constant.Composite([]value{
			build(c.Types[0], func(i int) value { fraction, _ := f(x.At(i).Float()); return constant.Float(fraction) }),
			build(c.Types[0], func(i int) value { _, other := f(x.At(i).Float()); return other }),
		})
	}
}

func (c *Call) toF16(x value) value {
	v, err := constant.ConvertScalar(x, types.F32, types.F16)
	if err != nil {
		return c.Fail("%w", err)
	}
	return v
}
