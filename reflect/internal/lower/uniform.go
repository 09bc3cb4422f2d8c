package lower

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/reflect/internal/check"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// compactUniforms serves drivers that lack the language feature uniform_buffer_standard_layout,
// and so refuse a uniform such as array<f32, 4>. Such a variable is declared as plain
// words of the same size. A reference to a part of it becomes an offset, and a load
// becomes a call of a function that puts the value together.
func compactUniforms(m *module) {
	if !m.needs("uniform_buffer_standard_layout") || m.needs("buffer_view") {
		return
	}
	for _, f := range m.info.Funcs {
		if slices.ContainsFunc(f.Function.Params, isUnpassable) {
			return // pointerParameters has given up
		}
	}
	readers := map[*check.Object]*uniformReader{}
	for _, o := range m.info.Globals {
		if o.Kind == check.Var && o.Space == types.Uniform && o.Type.Is(types.Compact) && o.Type.Size/16 <= types.MaxLength {
			readers[o] = m.flatten(o)
		}
	}
	for _, id := range slices.Backward(slices.Collect(each[*syntax.Ident](m))) { // as an index may hold another load
		if o := m.facts(id).Object; o != nil && (o.Kind == check.Var || o.Kind == check.Let) && readers[m.root(id)] != nil {
			readers[m.root(id)].follow(id)
		}
	}
}

// A uniformReader loads values from a variable that is declared as words.
type uniformReader struct {
	*module
	variable *check.Object
	word     *types.Type            // u32, or f16 if the size is not a multiple of 4
	loaders  map[*types.Type]string // the functions that load each type from an offset in bytes
}

// flatten declares a variable as rows of 16 bytes, and then the words that are left.
func (m *module) flatten(variable *check.Object) *uniformReader {
	r := &uniformReader{module: m, variable: variable, word: types.Scalar(types.U32), loaders: map[*types.Type]string{}}
	size, name, decl := variable.Type.Size, m.name(variable.Name), variable.Decl.(*syntax.Var)
	if size%4 != 0 {
		r.word = types.Scalar(types.F16)
	}
	rows, width := size/16, 16/r.word.Size
	members := fmt.Sprintf("rows: array<vec4<u32>, %d>", rows)
	body := fmt.Sprintf("return %s.rows[at / 16u][at / 4u %% 4u];", name)
	if rest := size % 16 / r.word.Size; rest > 0 {
		// A vector's alignment would make the variable larger than the buffer that is bound to it.
		column := fmt.Sprintf("at %% 16u / %du", r.word.Size)
		members, body = numbered(rest, "w%d: "+r.word.String()), ""
		if rows > 0 {
			row := m.fresh("Row")
			m.declare(decl, fmt.Sprintf("struct %s { %s }", row, numbered(width, "w%d: "+r.word.String())))
			members = fmt.Sprintf("rows: array<%s, %d>, %s", row, rows, members)
			body = fmt.Sprintf("if at < %du { let row = %s.rows[at / 16u]; return array(%s)[%s]; } ", rows*16, name, numbered(width, "row.w%d"), column)
		}
		body += fmt.Sprintf("return array(%s)[%s];", numbered(rest, name+".w%d"), column)
	}
	// Live reload compares the types of bindings, and must see an edit that moves a member.
	words := m.fresh(fmt.Sprintf("Words%08x", layoutSums{}.of(variable.Type)))
	m.declare(decl, fmt.Sprintf("struct %s { %s }", words, members))
	m.replace(decl.Type.Span, words)
	r.loaders[r.word] = m.helper(decl, name+"_word", fmt.Sprintf("(at: u32) -> %s { %s }", r.word, body))
	return r
}

// layoutSums holds a checksum of each type's layout.
type layoutSums map[*types.Type]uint32

func (sums layoutSums) of(t *types.Type) uint32 {
	if _, ok := sums[t]; !ok {
		sum := crc32.NewIEEE()
		fmt.Fprintln(sum, t, t.Size)
		if t.Kind == types.Array {
			fmt.Fprintln(sum, sums.of(t.Elem))
		}
		for _, member := range t.Members {
			fmt.Fprintln(sum, member.Name, member.Offset, sums.of(member.Type))
		}
		sums[t] = sum.Sum32()
	}
	return sums[t]
}

// numbered returns a list with a format filled in for each number below n.
func numbered(n int64, format string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(parts, ", ")
}

// follow rewrites the longest reference or pointer that starts with a name and does not go into a vector.
func (r *uniformReader) follow(id *syntax.Ident) {
	var fixed int64
	var terms []string
	if r.facts(id).Object.Kind == check.Let {
		terms = append(terms, r.name(id.Name))
	}
	var e syntax.Expr = id
	loads := false
	for !loads {
		outer, _ := r.parent(e).(syntax.Expr)
		if outer == nil || madeFrom(outer) != e || !r.facts(outer).IsRef() && !r.isPointer(outer) {
			break
		}
		t := r.storeType(e)
		switch outer := outer.(type) {
		case *syntax.Selector:
			if loads = t.Kind == types.Vector; !loads {
				fixed += t.Members[t.MemberIndex(r.name(outer.Name))].Offset
			}
		case *syntax.Index:
			if loads = t.Kind == types.Vector; !loads && r.facts(outer.Index).Phase == check.ConstPhase {
				fixed += t.Stride() * r.info.Values[outer.Index.Node().ID].Int()
			} else if !loads {
				terms = append(terms, fmt.Sprintf("%du * min(%s, %du)", t.Stride(), r.unsigned(outer.Index), t.Len-1))
			}
		}
		if !loads {
			e = outer
		}
	}
	if fixed > 0 || terms == nil {
		terms = append(terms, fmt.Sprintf("%du", fixed))
	}
	offset := strings.Join(terms, " + ")
	if loads || !r.isPointer(e) {
		r.replace(span(e), r.load(r.storeType(e), offset))
	} else if let, ok := r.parent(e).(*syntax.Var); ok {
		r.replace(between(let.Name.Span.End, span(e).End), " = "+offset)
	} else {
		r.replace(span(e), offset)
	}
}

// load returns an expression for the value at an offset in bytes.
func (r *uniformReader) load(t *types.Type, offset string) string {
	if r.loaders[t] == "" {
		r.loaders[t] = r.helper(r.variable.Decl, r.name(r.variable.Name)+"_load", fmt.Sprintf("(at: u32) -> %s { %s }", t, r.loaderBody(t)))
	}
	return r.loaders[t] + "(" + offset + ")"
}

func (r *uniformReader) loaderBody(t *types.Type) string {
	switch t.Kind {
	case types.F16:
		return fmt.Sprintf("return f16(unpack2x16float(%s)[at / 2u %% 2u]);", r.load(r.word, "at"))
	case types.I32, types.F32:
		return fmt.Sprintf("return bitcast<%s>(%s);", t, r.load(r.word, "at"))
	case types.Array:
		return fmt.Sprintf("var all: %s; for (var i = 0u; i < %du; i++) { all[i] = %s; } return all;",
			t, t.Len, r.load(t.Elem, fmt.Sprintf("at + %du * i", t.Stride())))
	}
	parts := make([]string, t.Len)
	for i := range parts {
		if t.Kind == types.Struct {
			parts[i] = r.load(t.Part(i), fmt.Sprintf("at + %du", t.Members[i].Offset))
		} else {
			parts[i] = r.load(t.Elem, fmt.Sprintf("at + %du", int64(i)*t.Stride()))
		}
	}
	return fmt.Sprintf("return %s(%s);", t, strings.Join(parts, ", "))
}
