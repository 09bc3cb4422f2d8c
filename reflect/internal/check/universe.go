package check

import (
	"fmt"

	"github.com/wgslgen/wgslgen/reflect/internal/builtin"
	"github.com/wgslgen/wgslgen/reflect/internal/slab"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

var (
	// universe holds the predeclared objects, by symbol.
	universe []*Object
	// operators holds the binary operators, and unaryOperators the others, by token.
	operators, unaryOperators [syntax.ShiftRight + 1]*builtin.Func

	boolType = types.Scalar(types.Bool)
	i32Type  = types.Scalar(types.I32)
	u32Type  = types.Scalar(types.U32)
	f32Type  = types.Scalar(types.F32)
)

func init() {
	var objects slab.Slab[Object]
	universe = make([]*Object, 0, 1024)
	define := func(name string, o Object) {
		o.Name.Symbol = syntax.Predeclare(name)
		for len(universe) <= int(o.Name.Symbol) {
			universe = append(universe, nil)
		}
		universe[o.Name.Symbol] = objects.New()
		*universe[o.Name.Symbol] = o
	}
	defineTypes(define)
	for space := types.Function; space < types.Handle; space++ {
		define(space.String(), Object{Kind: spaceName, Space: space})
	}
	for access := types.Read; access <= types.ReadWrite; access++ {
		define(access.String(), Object{Kind: accessName, Access: access})
	}
	for i, format := range types.Formats {
		define(format.Name, Object{Kind: formatName, Index: int32(i)})
	}
	funcs := builtin.All()
	for i := range funcs {
		if f := &funcs[i]; f.IsOperator() {
			defineOperator(f)
		} else {
			define(f.Name, Object{Kind: Builtin, Builtin: f})
		}
	}
}

// defineTypes defines the types and type generators. The Type of a generator gives the shape of what it makes.
func defineTypes(define func(string, Object)) {
	for _, t := range []*types.Type{boolType, i32Type, u32Type, f32Type, types.Scalar(types.F16), types.SamplerType, types.ComparisonSamplerType} {
		define(t.String(), Object{Kind: TypeName, Type: t})
	}
	for rows := uint8(2); rows <= 4; rows++ {
		for _, columns := range []uint8{0, 2, 3, 4} {
			name := fmt.Sprint("vec", rows)
			if columns > 0 {
				name = fmt.Sprint("mat", columns, "x", rows)
			}
			define(name, Object{Kind: generator, Type: types.Mat(types.F32, columns, rows)})
			for kind, suffix := range [...]string{types.I32: "i", types.U32: "u", types.F32: "f", types.F16: "h"} {
				if t := types.Mat(types.Kind(kind), columns, rows); suffix != "" && t != nil {
					define(name+suffix, Object{Kind: TypeName, Type: t})
				}
			}
		}
	}
	for kind, name := range [...]string{types.Array: "array", types.Atomic: "atomic", types.Buffer: "buffer", types.Pointer: "ptr"} {
		if name != "" {
			define(name, Object{Kind: generator, Type: &types.Type{Kind: types.Kind(kind)}})
		}
	}
	for kind, texture := range types.Textures {
		define(texture.Name, Object{Kind: generator, Type: &types.Type{Kind: types.Texture, Texture: types.TextureKind(kind)}})
	}
}

func defineOperator(f *builtin.Func) {
	if f.Name == "neg" {
		unaryOperators[syntax.Minus] = f
	}
	for op := syntax.Not; op <= syntax.ShiftRight; op++ {
		switch {
		case op.String() != f.Name:
		case op == syntax.Not || op == syntax.Tilde:
			unaryOperators[op] = f
		default:
			operators[op] = f
		}
	}
}
