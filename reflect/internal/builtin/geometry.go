package builtin

import (
	"math"

	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// geometric returns the functions of vectors and matrices.
// Each rounds after every step, so an intermediate result can overflow.
func geometric(name string) func(*Call) value {
	switch name {
	case "dot":
		return func(c *Call) value { return c.dot(c.Values[0], c.Values[1]) }
	case "length":
		return func(c *Call) value { return c.length(c.Values[0]) }
	case "distance":
		return func(c *Call) value {
			return c.length(build(c.Types[0], func(i int) value { return c.Sub(c.Values[0].At(i), c.Values[1].At(i)) }))
		}
	case "normalize":
		return normalize
	case "cross":
		return cross
	case "faceForward":
		return func(c *Call) value {
			v, facing := c.Values[0], c.Less(c.dot(c.Values[1], c.Values[2]), value{})
			return build(c.Result, func(i int) value { return choose(facing, v.At(i), c.Neg(v.At(i))) })
		}
	case "reflect":
		return func(c *Call) value {
			incident, normal := c.Values[0], c.Values[1]
			scale := c.Mul(c.Of(2), c.dot(normal, incident))
			return build(c.Result, func(i int) value { return c.Sub(incident.At(i), c.Mul(scale, normal.At(i))) })
		}
	case "refract":
		return refract
	case "determinant":
		return func(c *Call) value { return c.minor(0, 1<<c.Types[0].Rows-1) }
	case "transpose":
		return func(c *Call) value {
			return build(c.Result, func(column int) value {
				return build(c.Result.Elem, func(row int) value { return c.Values[0].At(row).At(column) })
			})
		}
	}
	return nil
}

// sum adds n terms.
func (c *Call) sum(n uint8, term func(i int) value) value {
	total := term(0)
	for i := 1; i < int(n); i++ {
		total = c.Add(total, term(i))
	}
	return total
}

// dot multiplies two vectors as wide as the first argument.
func (c *Call) dot(x, y value) value {
	return c.sum(c.Types[0].Rows, func(i int) value { return c.Mul(x.At(i), y.At(i)) })
}

func (c *Call) length(v value) value {
	if c.Types[0].IsScalar() {
		return c.abs(v)
	}
	return c.apply("sqrt", math.Sqrt, c.dot(v, v))
}

func normalize(c *Call) value {
	length := c.length(c.Values[0])
	if length.Float() == 0 {
		return c.Fail("a vector of length 0 cannot be normalized")
	}
	return build(c.Result, func(i int) value { return c.Div(c.Values[0].At(i), length) })
}

func cross(c *Call) value {
	a, b := c.Values[0], c.Values[1]
	return build(c.Result, func(i int) value {
		j, k := (i+1)%3, (i+2)%3
		return c.Sub(c.Mul(a.At(j), b.At(k)), c.Mul(a.At(k), b.At(j)))
	})
}

func refract(c *Call) value {
	incident, normal, ratio := c.Values[0], c.Values[1], c.Values[2]
	cosine := c.dot(normal, incident)
	k := c.Sub(c.Of(1), c.Mul(c.Mul(ratio, ratio), c.Sub(c.Of(1), c.Mul(cosine, cosine))))
	if k.Float() < 0 {
		return value{}
	}
	scale := c.Add(c.Mul(ratio, cosine), c.apply("sqrt", math.Sqrt, k))
	return build(c.Result, func(i int) value { return c.Sub(c.Mul(ratio, incident.At(i)), c.Mul(scale, normal.At(i))) })
}

// minor returns the determinant of the first argument's set of columns, from the given row down.
func (c *Call) minor(row int, columns uint) value {
	if columns == 0 {
		return c.Of(1)
	}
	var total value
	add := true
	for column := range 4 {
		if columns>>column&1 == 0 {
			continue
		}
		term := c.Mul(c.Values[0].At(column).At(row), c.minor(row+1, columns&^(1<<column)))
		total = c.Add(total, choose(add, term, c.Neg(term)))
		add = !add
	}
	return total
}

// multiply adds the products of linear algebra to the component-wise one.
func multiply(componentWise func(*Call) value) func(*Call) value {
	return func(c *Call) value {
		left, right := c.Types[0], c.Types[1]
		x, y := c.Values[0], c.Values[1]
		transform := func(v value) value {
			return build(left.Elem, func(row int) value {
				return c.sum(left.Columns, func(i int) value { return c.Mul(x.At(i).At(row), v.At(i)) })
			})
		}
		switch {
		case left.Kind == types.Matrix && right.Kind == types.Vector:
			return transform(y)
		case left.Kind == types.Matrix && right.Kind == types.Matrix:
			return build(c.Result, func(column int) value { return transform(y.At(column)) })
		case left.Kind == types.Vector && right.Kind == types.Matrix:
			return build(c.Result, func(column int) value { return c.dot(x, y.At(column)) })
		}
		return componentWise(c)
	}
}
