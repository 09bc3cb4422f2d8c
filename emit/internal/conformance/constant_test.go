package conformance

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/reflect"
)

var constantShaders = flag.Int("constants", 4, "how many shaders of random constant expressions to try in each form")

// operations gives the ways to make each type: the scalars i, u, f and b, vectors of them
// in capitals, and M for a matrix. All are exact for the values of the leaves. $ marks an
// operand, and # a leaf.
var operations = map[byte][]string{
	'i': {"#i", "3", "-7", "($i + $i)", "($i - $i)", "($i * $i)", "($i / $i)", "($i % $i)", "-($i)", "~$i", "($i & $i)", "($i ^ $i)",
		"($i >> ($u % 8))", "(1 << 4)", "i32($u)", "i32($f)", "i32($b)", "abs($i)", "sign($i)", "min($i, $i)", "dot($I, $I)",
		"firstLeadingBit($i)", "extractBits($i, 2, 5)", "bitcast<i32>($u)", "select($i, $i, $b)", "$I.y", "$I[$u % 3]", "array($i, $i)[$u % 2]", "i32()"},
	'u': {"#u", "5u", "($u + $u)", "($u - $u)", "($u * $u)", "($u / $u)", "($u % $u)", "~$u", "($u | $u)", "($u << 3)", "($u >> ($u % 32))",
		"u32($i)", "u32($b)", "u32(abs($f))", "max($u, 2)", "countOneBits($u)", "reverseBits($u)", "firstTrailingBit($u)", "countLeadingZeros($u)",
		"pack4xU8(vec4($U, 1))", "$U.z", "Pair($u, $F).n", "Pair().n"},
	'f': {"#f", "0.5", "-2.0", "($f + $f)", "($f - 1)", "($f * $f)", "($f / 4)", "(8 / 3 * $f)", "($f % 2)", "-($f)", "f32($i % 64)", "f32($b)", "sign($f)",
		"floor($f)", "round($f)", "trunc($f)", "fract($f)", "saturate($f)", "step($f, $f)", "clamp($f, -1, 2)", "mix($f, $f, 0.25)", "fma($f, $f, $f)",
		"dot($F, $F)", "modf($f).whole", "ldexp($f, 2)", "$F.x", "$F[$u % 3]", "$M[1][2]", "array($F, $F)[1].y", "Pair($u, $F).v.z"},
	'b': {"#b", "true", "!$b", "($b && $b)", "($b || $b)", "($b & $b)", "($b != $b)", "($i < $i)", "($u >= $u)", "($f == $f)", "($f > 1)",
		"bool($i)", "bool($f)", "all($B)", "any($B)", "$B.x"},
	'I': {"vec3(#i)", "vec3($i, $i, $i)", "vec3i()", "vec3(vec2($i), $i)", "($I + $I)", "($I * $i)", "($i - $I)", "($I % 5)", "-($I)", "vec3i($U)", "vec3i($F)",
		"$I.zxx", "sign($I)", "select($I, $I, $B)"},
	'U': {"vec3(#u)", "vec3($u, 1, $u)", "vec3u($I)", "vec3u($B)", "($U * $U)", "($U / $u)", "($U >> vec3(1))", "($U & $U)", "~$U", "min($U, $U)"},
	'F': {"vec3(#f)", "vec3(1, 2, 0.5)", "vec3f()", "vec3($f, $f, $f)", "vec3f($f, vec2($f, 1))", "vec4($F, $f).wyx", "($F + $F)", "($F * $f)", "(2 - $F)", "($F / 2)",
		"-($F)", "vec3f($I % 16)", "($M * $F)", "($F * $M)", "$M[$u % 3]", "cross($F, $F)", "sign($F)", "max($F, $F)", "select($F, $F, $b)"},
	'B': {"vec3(#b)", "vec3($b, $b, $b)", "!$B", "($B | $B)", "($I < $I)", "($F != $F)", "vec3<bool>($U)"},
	'M': {"mat3x3(#f, 0, 1, 2, #f, 0, 0, 1, #f)", "mat3x3f()", "mat3x3($F, $F, $F)", "($M + $M)", "($M * $M)", "($M * $f)", "transpose($M)"},
}

var leaves = map[byte][]string{
	'i': {"0i", "1i", "-5i", "768i", "2147483647i"},
	'u': {"0u", "2u", "37u", "2147483649u"},
	'f': {"0.0f", "1.5f", "-2.5f", "3.0f"},
	'b': {"true", "false"},
}

var operandMark, leafMark = regexp.MustCompile(`[$#].`), regexp.MustCompile(`\b[iufb]\d\b`)

// constantExpression returns a random expression, in which a leaf is named by its type and its index in leaves.
func constantExpression(random *rand.Rand, typ byte, depth int) string {
	choices := operations[typ]
	if depth == 0 {
		choices = choices[:1]
	}
	return operandMark.ReplaceAllStringFunc(choices[random.IntN(len(choices))], func(mark string) string {
		if mark[0] == '#' {
			return fmt.Sprint(mark[1:], random.IntN(len(leaves[mark[1]])))
		}
		return constantExpression(random, mark[1], random.IntN(depth))
	})
}

// declareLeaves declares every leaf with a keyword.
func declareLeaves(keyword string) (text string) {
	for _, typ := range []byte("iufb") {
		for i, value := range leaves[typ] {
			text += fmt.Sprintf("%s %c%d = %s; ", keyword, typ, i, value)
		}
	}
	return text + "\n"
}

const pair = "struct Pair { n: u32, v: vec3f }\n"

// A constantCase is an expression and the bits of its value, as the checker has it.
type constantCase struct {
	text    string
	want    int32
	isFloat bool
}

func constantCases(random *rand.Rand, n int) (cases []constantCase) {
	for len(cases) < n {
		typ := "iuff"[random.IntN(4)]
		text := fmt.Sprintf("%c32(%s)", typ, constantExpression(random, typ, 2+random.IntN(4)))
		m, err := reflect.Parse("", []byte(pair+declareLeaves("const")+"const result = "+text+";"))
		if err != nil {
			continue // such as a division by zero
		}
		c, value := constantCase{text: text, isFloat: typ == 'f'}, m.Constants[len(m.Constants)-1].Value
		c.want = int32(value.Int)
		if c.isFloat {
			c.want = int32(math.Float32bits(float32(value.Float)))
		}
		cases = append(cases, c)
	}
	return cases
}

// constantForms says what declares the leaves, at module scope or in main, and what holds each result at module scope.
var constantForms = map[string]struct{ global, local, result string }{
	"literals":             {},
	"constants":            {global: "const", result: "const"},
	"lets":                 {local: "let"},
	"lets among overrides": {global: "override", local: "let"},
	"overrides":            {global: "override"},
	"defaults":             {global: "override", result: "override"},
	"private variables":    {global: "override", result: "var<private>"},
}

// TestRandomConstants compares what a driver makes of expressions that it can evaluate early with the checker's values.
func TestRandomConstants(t *testing.T) {
	dev := openDevice(t)
	for name, form := range constantForms {
		t.Run(name, func(t *testing.T) {
			for seed := *firstSeed; seed < *firstSeed+uint64(*constantShaders); seed++ {
				cases := constantCases(rand.New(rand.NewPCG(seed, 10)), 16)
				var globals, body strings.Builder
				if form.global != "" {
					globals.WriteString(declareLeaves(form.global))
					body.WriteString("out[0] = i1; {") // so that the module needs an override even where lets hide them
				} else {
					body.WriteString("{")
				}
				if form.local != "" {
					body.WriteString(declareLeaves(form.local))
				}
				for i, c := range cases {
					if form.global == "" && form.local == "" {
						c.text = leafMark.ReplaceAllStringFunc(c.text, func(leaf string) string { return "(" + leaves[leaf[0]][leaf[1]-'0'] + ")" })
					}
					if form.result != "" {
						fmt.Fprintf(&globals, "%s r%d = %s;\n", form.result, i, c.text)
						c.text = fmt.Sprint("r", i)
					}
					fmt.Fprintf(&body, "out[%d] = bitcast<i32>(%s);\n", i, c.text)
				}
				source := prelude + pair + globals.String() + "@compute @workgroup_size(1) fn main() { _ = in[0];\n" + body.String() + "} }"
				got, err := compute(t.Context(), dev, source, len(cases))
				if err != nil {
					t.Errorf("seed %d: %v\n%s", seed, err, source)
				}
				for i, bits := range got {
					if c := cases[i]; bits != c.want && (!c.isFloat || math.Float32frombits(uint32(bits)) != math.Float32frombits(uint32(c.want))) {
						t.Errorf("seed %d: %s has the bits %#x, want %#x", seed, c.text, uint32(bits), uint32(c.want))
					}
				}
			}
		})
	}
}
