package model

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wgslgen/wgslgen/internal/diag"
)

// nagaReserved lists the words that WGSL gives no meaning, and that naga refuses as names.
var nagaReserved = strings.Fields("CompileShader ComputeShader DomainShader GeometryShader Hullshader " +
	"binding_array handle i64 inout signed u64")

var defaultSampling = map[string]string{"perspective": "center", "linear": "center", "flat": "first"}

// driverName returns a name as drivers get it. A word that naga reserves gains an
// underscore, and so does one that it could then be taken for.
func driverName(name string) string {
	if slices.Contains(nagaReserved, strings.TrimRight(name, "_")) {
		return name + "_"
	}
	return name
}

// respelled returns valid WGSL with the same meaning and lines, in which names are those of
// driverName and every @interpolate has its sampling, since naga compares that as it is written.
func respelled(source string) string {
	inSource := func(word string) bool { return strings.Contains(source, word) }
	if !inSource("interpolate") && !slices.ContainsFunc(nagaReserved, inSource) {
		return source
	}
	var result strings.Builder
	done := 0
	insert := func(at int, text string) {
		result.WriteString(source[done:at])
		result.WriteString(text)
		done = at
	}
	var before [3]string // the last tokens
	sampling, kindEnd := "", 0
	for end, token := range tokens(source) {
		switch {
		case before == [3]string{"@", "interpolate", "("}:
			sampling, kindEnd = defaultSampling[token], end
		case sampling != "" && token != ",":
			if token == ")" {
				insert(kindEnd, ", "+sampling)
			}
			sampling = ""
		case driverName(token) != token:
			insert(end, "_")
		}
		before = [3]string{before[1], before[2], token}
	}
	return result.String() + source[done:]
}

// tokens yields each word of valid WGSL, and each other character outside
// comments and blank space, with the offset of its end.
func tokens(source string) iter.Seq2[int, string] {
	isBlank := func(r rune) bool { return unicode.Is(unicode.Pattern_White_Space, r) }
	endsWord := func(r rune) bool {
		return r < utf8.RuneSelf && r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) || r >= utf8.RuneSelf && isBlank(r)
	}
	return func(yield func(int, string) bool) {
		for i, depth := 0, 0; i < len(source); {
			rest := source[i:]
			r, size := utf8.DecodeRuneInString(rest)
			switch {
			case strings.HasPrefix(rest, "/*"):
				size, depth = 2, depth+1
			case depth > 0 && strings.HasPrefix(rest, "*/"):
				size, depth = 2, depth-1
			case depth > 0 || r == ' ' || isBlank(r):
			case strings.HasPrefix(rest, "//"):
				for size < len(rest) && diag.LineBreak(rest[size:]) == 0 {
					size++
				}
			default:
				size = max(size, strings.IndexFunc(rest, endsWord))
				if !yield(i+size, rest[:size]) {
					return
				}
			}
			i += size
		}
	}
}
