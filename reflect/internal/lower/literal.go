package lower

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/wgslgen/wgslgen/reflect/internal/constant"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

var suffixes = [types.Bool + 1]string{types.I32: "i", types.U32: "u", types.F32: "f", types.F16: "h"}

// typeName returns a type as WGSL writes it, or for an abstract one the constructor that infers it.
func typeName(t *types.Type) string {
	switch {
	case t.Kind == types.Vector && t.Scalar != types.Bool:
		return fmt.Sprintf("vec%d%s", t.Rows, suffixes[t.Scalar])
	case t.Kind == types.Matrix:
		return fmt.Sprintf("mat%dx%d%s", t.Columns, t.Rows, suffixes[t.Scalar])
	case t.Kind == types.Array && t.Is(types.Abstract):
		return "array"
	}
	return t.String()
}

// isBuiltinResult reports whether a type is, or is an array of, a struct that only a built-in function makes. It has no name in WGSL.
func isBuiltinResult(t *types.Type) bool {
	for t.Kind == types.Array {
		t = t.Elem
	}
	return t.Kind == types.Struct && strings.HasPrefix(t.Name, "__")
}

// literal returns the plainest expression that has a type and a value.
func literal(v constant.Value, t *types.Type) string {
	switch {
	case t.IsScalar():
		return scalarLiteral(v, t.Kind)
	case t.Kind == types.Struct && isBuiltinResult(t):
		return callFor(v, t)
	case isBuiltinResult(t):
		return "array(" + partLiterals(v, t) + ")"
	case v.Parts() == nil && !t.Is(types.Abstract) && t.Kind > types.Matrix:
		return typeName(t) + "()"
	}
	return typeName(t) + "(" + partLiterals(v, t) + ")"
}

func partLiterals(v constant.Value, t *types.Type) string {
	parts := make([]string, t.Len)
	for i := range parts {
		parts[i] = literal(v.At(i), t.Part(i))
	}
	return strings.Join(parts, ", ")
}

// callFor returns the call of frexp or modf that has a result.
func callFor(result constant.Value, t *types.Type) string {
	arg, name := t.Members[0].Type, "modf"
	lanes := make([]constant.Value, arg.Rows)
	for i := range lanes {
		fract, rest := result.At(0).At(i).Float(), result.At(1).At(i)
		lanes[i] = constant.Float(fract + rest.Float())
		if t.Members[1].Name == "exp" {
			lanes[i], name = constant.Float(math.Ldexp(fract, int(rest.Int()))), "frexp"
		}
	}
	if arg.IsScalar() {
		return name + "(" + literal(lanes[0], arg) + ")"
	}
	return name + "(" + literal(constant.Composite(lanes), arg) + ")"
}

func scalarLiteral(v constant.Value, k types.Kind) string {
	switch {
	case k == types.I32 && v.Int() == math.MinInt32:
		return "i32(-2147483648)"
	case k == types.AbstractInt && v.Int() == math.MinInt64:
		return "(-9223372036854775807 - 1)"
	case !types.Floats.Has(k):
		return v.Format(k) + suffixes[k]
	}
	text := strconv.FormatFloat(v.Float(), 'g', -1, 64)
	if k != types.AbstractFloat { // the short form, unless a compiler that reads it as a double would be misled
		short := strconv.FormatFloat(v.Float(), 'g', -1, 32)
		if f, _ := strconv.ParseFloat(short, 64); math.Abs(f) <= math.MaxFloat32 && float64(float32(f)) == v.Float() {
			text = short
		}
	}
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	return text + suffixes[k]
}
