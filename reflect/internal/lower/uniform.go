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

// compactUniforms declares a uniform such as array<f32, 4> as words, for drivers that lack the language feature
// uniform_buffer_standard_layout. So it does one that holds a matrix with columns less than 16 bytes apart, such as a mat2x2f.
// WGSL has always allowed that, but naga passes it on to Vulkan, which does not.
func compactUniforms(m *module) {
	narrow := narrowMatrices{}
	m.asWords(func(v *check.Object) bool {
		return v.Space == types.Uniform && (v.Type.Is(types.Compact) || narrow.in(v.Type))
	})
}

// narrowMatrices holds whether a struct has a matrix with columns less than 16 bytes apart.
type narrowMatrices map[*types.Type]bool

func (known narrowMatrices) in(t *types.Type) bool {
	switch t.Kind {
	case types.Array:
		return known.in(t.Elem)
	case types.Struct:
		if _, ok := known[t]; !ok {
			known[t] = slices.ContainsFunc(t.Members, func(member types.Member) bool { return known.in(member.Type) })
		}
		return known[t]
	}
	return t.Kind == types.Matrix && t.Stride() < 16
}

// declareRows declares a uniform as rows of 16 bytes and then the words that are left, and a function that loads a word.
func (w *words) declareRows() {
	size, name, decl := w.variable.Type.Size, w.name(w.variable.Name), w.variable.Decl.(*syntax.Var)
	word := types.Scalar(types.U32)
	if size%4 != 0 { // then it holds nothing else
		word = types.Scalar(types.F16)
	}
	rows, width := size/16, 16/word.Size
	members := fmt.Sprintf("rows: array<vec4<u32>, %d>", rows)
	body := fmt.Sprintf("return %s.rows[$at / 16u][$at / 4u %% 4u];", name)
	if rest := size % 16 / word.Size; rest > 0 {
		// A vector's alignment would make the variable larger than the buffer that is bound to it.
		column := fmt.Sprintf("$at %% 16u / %du", word.Size)
		members, body = numbered(rest, "w%d: "+word.String()), ""
		if rows > 0 {
			row := w.fresh("Row")
			w.declare(decl, fmt.Sprintf("struct %s { %s }", row, numbered(width, "w%d: "+word.String())))
			members = fmt.Sprintf("rows: array<%s, %d>, %s", row, rows, members)
			body = fmt.Sprintf("if $at < %du { let $row = %s.rows[$at / 16u]; return array(%s)[%s]; } ", rows*16, name, numbered(width, "$row.w%d"), column)
		}
		body += fmt.Sprintf("return array(%s)[%s];", numbered(rest, name+".w%d"), column)
	}
	// Live reload compares the types of bindings, and must see an edit that moves a member.
	declared := w.fresh(fmt.Sprintf("Words%08x", layoutSums{}.of(w.variable.Type)))
	w.declare(decl, fmt.Sprintf("struct %s { %s }", declared, members))
	w.replace(decl.Type.Span, declared)
	w.loaders[word] = w.function("word", "($at: u32) -> %s { %s }", word, body)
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
