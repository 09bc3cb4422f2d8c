package builtin

import (
	"strconv"
	"strings"

	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// An overload is one indented line of the table.
type overload struct {
	text     string // without its where clause
	params   []Param
	required int
	result   pattern
	t        types.Set // what T may be
}

// A Param is a parameter of an overload.
type Param struct {
	Name string
	// Const says that the argument must be a const-expression.
	Const bool
	// Low and High bound each component of a constant argument, unless they are equal.
	Low, High int64
	pattern
	text string
}

// A pattern is a type with variables in it.
type pattern struct {
	shape shape
	// rows and columns are each a number up to 4, or a variable.
	rows, columns uint8
	// scalars is what the leaves may be, or 0 for T.
	scalars  types.Set
	textures uint32 // a set of types.TextureKind
	access   types.Access
	spaces   uint8 // a set of types.Space
	elem     *pattern
}

type shape uint8

const (
	void     shape = iota
	numeric        // a scalar, vector or matrix of the pattern's rows and columns
	anyWidth       // vec?
	texture
	sampler
	comparisonSampler
	pointer
	atomic
	runtimeArray
	buffer
	constructible
	frexpResult
	modfResult
	exchangeResult
)

// The variables for rows and columns follow the numbers.
const (
	varN = 5 + iota
	varC
	varR
	varK
	dimensions
)

var shapeNames = map[string]shape{
	"": void, "sampler": sampler, "sampler_comparison": comparisonSampler,
	"array": runtimeArray, "buffer": buffer, "constructible": constructible,
	"frexp_result": frexpResult, "modf_result": modfResult, "exchange_result": exchangeResult,
}

func parseOverload(line string) overload {
	var o overload
	var where string
	o.text, where, _ = strings.Cut(line, " where T is ")
	if where != "" {
		o.t = parseScalars(where)
	}
	params, result, _ := strings.Cut(o.text[1:], ")")
	o.result = parsePattern(strings.TrimPrefix(result, " -> "))
	for params != "" {
		name, typ, _ := strings.Cut(params, ": ")
		params = ""
		if next := strings.Index(typ, ": "); next >= 0 {
			end := strings.LastIndex(typ[:next], ", ")
			typ, params = typ[:end], typ[end+2:]
		}
		if !strings.HasSuffix(name, "?") {
			o.required++
		}
		o.params = append(o.params, parseParam(name, typ))
	}
	return o
}

func parseParam(name, typ string) Param {
	p := Param{Name: strings.TrimSuffix(name, "?"), text: name + ": " + typ}
	typ, p.Const = strings.CutPrefix(typ, "const ")
	if rest, high, ok := strings.Cut(typ, ".."); ok {
		var low string
		typ, low, _ = strings.Cut(rest, " ")
		p.Low, _ = strconv.ParseInt(low, 10, 64)
		p.High, _ = strconv.ParseInt(high, 10, 64)
	}
	p.pattern = parsePattern(typ)
	return p
}

func parsePattern(text string) pattern {
	if s, ok := shapeNames[text]; ok {
		return pattern{shape: s}
	}
	name, args, _ := strings.Cut(strings.TrimSuffix(text, ">"), "<")
	first, second, _ := strings.Cut(args, ", ")
	switch {
	case name == "vec?":
		return pattern{shape: anyWidth, rows: varN, scalars: parseScalars(args)}
	case strings.HasPrefix(name, "vec"):
		return pattern{shape: numeric, rows: parseDimension(name[3]), scalars: parseScalars(args)}
	case strings.HasPrefix(name, "mat"):
		return pattern{shape: numeric, columns: parseDimension(name[3]), rows: parseDimension(name[5]), scalars: parseScalars(args)}
	case name == "atomic":
		return pattern{shape: atomic, elem: new(parsePattern(args))}
	case name == "ptr":
		p := pattern{shape: pointer, elem: new(parsePattern(second))}
		for space := types.Function; space < types.Handle; space++ {
			if strings.Contains(first, space.String()) {
				p.spaces |= 1 << space
			}
		}
		return p
	case strings.HasPrefix(name, "texture"):
		return parseTexture(name, first, second)
	}
	return pattern{shape: numeric, rows: 1, scalars: parseScalars(text)}
}

func parseTexture(names, texel, access string) pattern {
	p := pattern{shape: texture, scalars: types.Scalars}
	for name := range strings.SplitSeq(names, "|") {
		for kind := range types.Textures {
			if types.Textures[kind].Name == name {
				p.textures |= 1 << kind
			}
		}
	}
	if texel != "" {
		p.scalars = parseScalars(texel)
	}
	switch access {
	case "read":
		p.access = types.Read
	case "write":
		p.access = types.Write
	}
	return p
}

func parseDimension(c byte) uint8 {
	if i := strings.IndexByte("NCRK", c); i >= 0 {
		return varN + uint8(i)
	}
	return c - '0'
}

var scalarSets = map[string]types.Set{
	"T": 0, "scalar": types.Scalars, "number": types.Numbers, "signed": types.Numbers &^ (1 << types.U32),
	"float": types.Floats, "integer": types.Integers,
	"abstract-int": 1 << types.AbstractInt,
	"i32":          1 << types.I32, "u32": 1 << types.U32, "f32": 1 << types.F32, "f16": 1 << types.F16, "bool": 1 << types.Bool,
}

func parseScalars(text string) (set types.Set) {
	for name := range strings.SplitSeq(text, "|") {
		s, ok := scalarSets[name]
		if !ok {
			panic("builtin: table.txt names an unknown type " + name)
		}
		set |= s
	}
	return set
}
