//go:build !js

package conformance

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/reflect"
)

// A numeric is a scalar, vector or matrix type.
type numeric struct {
	scalar        string
	rows, columns int // 1 and 0 for a scalar
}

func scalarOf(name string) numeric { return numeric{name, 1, 0} }

func (t numeric) with(scalar string) numeric { return numeric{scalar, t.rows, t.columns} }

// A phase is the latest time at which an expression may get its value.
type phase int

const (
	constPhase phase = iota
	overridePhase
	runPhase
)

// A speller writes random expressions, in each way that WGSL has to write their types, literals and
// names. Most are valid. Floats stay small and have few bits, so that every compiler gets them exactly.
type speller struct {
	*rand.Rand
	globals, locals []string            // the declarations that its expressions have asked for
	leaves          map[string][]string // by scalar, what is known only when the shader runs
	words           []string            // names that are still free
	serial          int
}

// awkwardNames are ones that lowering or a back end has a use for.
const awkwardNames = `at x a b d all row value result size offset view ready half vertex device handle signed
	sampler_ cond_ value_ late_ discarded_ holds_ open_ finish_ index_ x0 x1 r main step length é`

func newSpeller(seed uint64) *speller {
	return &speller{Rand: rand.New(rand.NewPCG(seed, 21)), words: strings.Fields(awkwardNames)}
}

func isValid(source string) bool {
	_, err := reflect.Parse("", []byte(source))
	return err == nil
}

var singleSuffix = regexp.MustCompile(`\b(vec\d|mat\dx\d|\d+|0x\d\.8p0)f\b`)

// randomValues returns a compute shader with a dozen deep expressions. Those of odd seeds are on f16, which Chromium lacks on the CPU.
func randomValues(seed uint64) string {
	s, body := newSpeller(seed), ""
	s.leaves = map[string][]string{"f32": {"f32(in[3])"}, "i32": {"in[5]"}, "u32": {"u32(in[2])"}, "bool": {"(in[1] > 0)"}}
	source := func() string {
		text := prelude + strings.Join(s.globals, "\n") + "\n" + mainHead + "{\n" + body + "}"
		if seed%2 == 0 {
			return text
		}
		return "enable f16;\n" + singleSuffix.ReplaceAllString(strings.ReplaceAll(text, "f32", "f16"), "${1}h")
	}
	for i := range 12 {
		s.addIfValid(&body, source, func() string { return fmt.Sprintf("out[%d] = i32(%s);", i, s.number(2+s.IntN(4), phase(s.IntN(3)))) })
	}
	return source()
}

// addIfValid adds a statement to a function's body, with what it declares, unless that spoils the source.
func (s *speller) addIfValid(body *string, source, statement func() string) {
	globals, before := len(s.globals), *body
	s.locals = nil
	last := statement()
	*body += strings.Join(append(s.locals, last), "\n") + "\n"
	if !isValid(source()) {
		s.globals, *body = s.globals[:globals], before
	}
}

func (s *speller) one(choices ...string) string { return choices[s.IntN(len(choices))] }

func (s *speller) name() string {
	if len(s.words) > 0 && s.IntN(3) == 0 {
		at := s.IntN(len(s.words))
		name := s.words[at]
		s.words = slices.Delete(s.words, at, at+1)
		return name
	}
	s.serial++
	return fmt.Sprint("n", s.serial)
}

// declare adds a module-scope declaration, whose format takes its name first, and returns that name.
func (s *speller) declare(format string, args ...any) string {
	name := s.name()
	s.globals = append(s.globals, fmt.Sprintf(format, append([]any{name}, args...)...))
	return name
}

func (s *speller) anyType() numeric {
	if s.IntN(8) == 0 {
		return numeric{"f32", 2 + s.IntN(3), 2 + s.IntN(3)}
	}
	return numeric{s.one("i32", "u32", "f32", "f32", "bool"), 1 + s.IntN(4), 0}
}

// generator returns the name of a type without its scalar.
func (t numeric) generator() string {
	switch {
	case t.columns > 0:
		return fmt.Sprintf("mat%dx%d", t.columns, t.rows)
	case t.rows > 1:
		return fmt.Sprint("vec", t.rows)
	}
	return t.scalar
}

func (s *speller) typeName(t numeric) string {
	switch n := s.IntN(12); {
	case n == 0:
		return s.declare("alias %s = %s;", s.typeName(t))
	case t.rows == 1:
		return t.scalar
	case n < 4 || t.scalar == "bool":
		return t.generator() + "<" + s.typeName(scalarOf(t.scalar)) + ">"
	}
	return t.generator() + t.scalar[:1]
}

func (s *speller) literal(scalar string) string {
	n := s.IntN(6)
	switch scalar {
	case "bool":
		return s.one("true", "false")
	case "f32":
		return fmt.Sprintf(s.one("%d", "%d.", "%d.5", "%d.25f", "%df", "%de0", "0x%dp-1", "0x%d.8p0f", "-%d.0", "-%df"), n)
	case "u32":
		return fmt.Sprintf(s.one("%d", "%du", "%du", "0x%du", "0xfffffff%du"), n)
	}
	return fmt.Sprintf(s.one("%d", "%di", "-%d", "-%di", "0X%d", "0x7ffffff%di"), n)
}

// value returns an expression that has a type, or is abstract and converts to it.
func (s *speller) value(t numeric, depth int, when phase) string {
	if depth <= 0 {
		switch leaves := s.leaves[t.scalar]; {
		case s.IntN(8) == 0:
			return s.typeName(t) + "()"
		case t.rows > 1:
			return s.construct(t, 0, when)
		case when == runPhase && s.IntN(2) == 0:
			return s.one(leaves...)
		}
		return s.literal(t.scalar)
	}
	switch s.IntN(8) {
	case 0:
		return s.construct(t, depth, when)
	case 1, 2:
		return s.named(when, t.rows == 1, func(when phase) (string, string) { return s.typeName(t), s.passedOn(t, depth-1, when) })
	case 3, 4:
		return s.part(t, depth, when)
	}
	return s.operation(t, depth, when)
}

func (s *speller) construct(t numeric, depth int, when phase) string {
	name, left := s.one(s.typeName(t), t.generator()), t.rows
	var parts []string
	add := func(part numeric) { parts = append(parts, s.passedOn(part, s.IntN(max(depth, 1)), when)) }
	switch n := s.IntN(4); {
	case t.columns > 0 && n == 0:
		for range t.columns * t.rows {
			add(scalarOf(t.scalar))
		}
	case t.columns > 0:
		for range t.columns {
			add(numeric{t.scalar, t.rows, 0})
		}
	case n == 0 && t.rows > 1:
		add(scalarOf(t.scalar))
	case n == 1 && depth > 0:
		add(t)
	default:
		for left > 0 {
			rows := 1 + s.IntN(min(left, max(t.rows-1, 1)))
			add(numeric{t.scalar, rows, 0})
			left -= rows
		}
	}
	return name + "(" + strings.Join(parts, ", ") + s.one("", "", "", ",") + ")"
}

// passedOn returns a value, often by way of a few declarations, which compilers see through in different ways.
func (s *speller) passedOn(t numeric, depth int, when phase) string {
	if s.IntN(3) > 0 {
		return s.value(t, depth, when)
	}
	return s.named(when, t.rows == 1, func(when phase) (string, string) { return s.typeName(t), s.passedOn(t, depth, when) })
}

// named declares a constant, override, variable or let, and returns its name.
func (s *speller) named(when phase, isScalar bool, write func(phase) (typ, value string)) string {
	kinds := []struct {
		keyword     string
		local       bool
		known, from phase
	}{
		{"const", false, constPhase, constPhase},
		{"const", true, constPhase, constPhase},
		{"override", false, overridePhase, overridePhase},
		{"let", true, runPhase, constPhase},
		{"let", true, runPhase, runPhase},
		{"var", true, runPhase, runPhase},
		{"var<private>", false, runPhase, overridePhase},
	}
	kind := kinds[s.IntN(len(kinds))]
	if kind.known > when || kind.keyword == "override" && !isScalar {
		kind = kinds[0]
	}
	before := len(s.locals)
	typ, value := write(kind.from)
	format := kind.keyword + " %s" + s.one("", ": "+typ) + " = %s;"
	if !kind.local {
		s.globals, s.locals = append(s.globals, s.locals[before:]...), s.locals[:before] // which are all constants
		return s.declare(format, value)
	}
	name := s.name()
	s.locals = append(s.locals, fmt.Sprintf(format, name, value))
	return name
}

// part returns an element, member, column or swizzle of something larger.
func (s *speller) part(t numeric, depth int, when phase) string {
	index := func(n int) string {
		if s.IntN(2) == 0 {
			return fmt.Sprintf("[%d]", s.IntN(n))
		}
		return fmt.Sprintf("[u32(%s) %% %d]", s.value(scalarOf("u32"), s.IntN(depth), when), n)
	}
	plain := func(of numeric) func(phase) (string, string) {
		return func(when phase) (string, string) { return s.typeName(of), s.value(of, depth-1, when) }
	}
	arrayOf := func(element func(phase) (string, string)) func(phase) (string, string) {
		return func(when phase) (string, string) {
			typ, first := element(when)
			_, second := element(when)
			typ = "array<" + typ + ", " + s.one("2", "2u", "1 + 1") + ">"
			return typ, s.one(typ+"()", typ+"("+first+", "+second+")", "array("+first+", "+second+")", "array("+first+", "+second+")")
		}
	}
	var whole func(phase) (string, string)
	var selector string
	switch n := s.IntN(6); {
	case n == 0:
		whole, selector = arrayOf(arrayOf(plain(t))), index(2)+index(2)
	case n == 1:
		member := s.name()
		typ := s.declare("struct %s { first: i32, %s: %s }", member, s.typeName(t))
		whole, selector = func(when phase) (string, string) {
			return typ, typ + "(" + s.one("", "1, "+s.value(t, depth-1, when), "i32(), "+s.value(t, depth-1, when)) + ")"
		}, "."+member
	case n == 2 || t.columns > 0:
		whole, selector = arrayOf(plain(t)), index(2)
	case n == 3 && t.rows == 1:
		whole, selector = plain(numeric{t.scalar, 3, 0}), index(3)
	case n == 3 && t.scalar == "f32":
		whole, selector = plain(numeric{t.scalar, t.rows, 3}), index(3)
	default:
		rows, letters := 2+s.IntN(3), s.one("xyzw", "rgba")
		whole, selector = plain(numeric{t.scalar, rows, 0}), "."
		for range t.rows {
			selector += string(letters[s.IntN(rows)])
		}
	}
	if s.IntN(2) == 0 {
		return s.named(when, false, whole) + selector
	}
	_, value := whole(when)
	return "(" + value + ")" + selector
}

// spellings gives the operations that make each scalar, or vectors of it. $T is an operand of the same type, $S one of its
// scalar and $V a vector of three of those. $i, $u, $f and $b have its shape and another scalar, $c is a bool, and #T is the type itself.
var spellings = map[string][]string{
	"i32": {"($T + $T)", "($T - $S)", "($S * $T)", "($T / 3)", "($T % 5)", "($T / ($T | #T(1)))", "(-$T)", "(~$T)", "($T & $T)", "($T ^ $T)", "($T >> ($u % 8))",
		"#T($u)", "#T($f)", "#T($b)", "abs($T)", "sign($T)", "min($T, $T)", "clamp($T, #T(-2), #T(9))", "select($T, $T, $b)", "select($T, $T, $c)",
		"firstLeadingBit($T)", "extractBits($T, 1, 5)", "bitcast<#T>(#u($u))", "#T(dot($V, $V))"},
	"u32": {"($T + $T)", "($S - $T)", "($T * $T)", "($T / 3)", "($T % ($T | #T(1)))", "(~#T($T))", "($T | $T)", "(#T($T) << ($T % 4))", "($T >> #T(2))",
		"#T(#i($i))", "#T(abs($f))", "#T($b)", "max($T, $T)", "countOneBits(#T($T))", "reverseBits(#T($T))", "firstTrailingBit(#T($T))",
		"insertBits(#T($T), $T, 2, 3)", "select($T, $T, $b)", "#T(pack4xU8(vec4($V, 1)))"},
	"f32": {"($T + $T)", "($T - $S)", "($S - $T)", "($T * $T)", "($T / 4)", "($T % 2)", "(-$T)", "#T($i % 16)", "#T($u % 16)", "#T($b)", "abs($T)", "sign($T)",
		"floor($T)", "ceil($T)", "round($T)", "trunc($T)", "fract($T)", "saturate($T)", "step($T, $T)", "clamp($T, #T(-1), #T(2))", "mix($T, $T, 0.25)",
		"fma($T, $T, $T)", "max($T, $T)", "modf(#T($T)).whole", "ldexp(#T($T), #i(1))", "select($T, $T, $c)", "#T(dot($V, $V))", "#T(cross($V, $V).y)"},
	"bool": {"(!$T)", "($T & $T)", "($T | $T)", "($T == $T)", "($i < $i)", "($u >= $u)", "($f > $f)", "($f != $f)", "#T($i)", "#T($f)", "#T(all($V))", "#T(any($V))",
		"#T($c && $c)", "#T($c || $c)", "select($i < $i, #T($c && $c), $u > $u)"},
	"matrix": {"($T + $T)", "($T - $T)", "($T * $S)", "($S * $T)", "transpose($X)", "($T * $Q)"},
}

func (s *speller) operation(t numeric, depth int, when phase) string {
	choices := spellings[t.scalar]
	if t.columns > 0 {
		choices = spellings["matrix"]
	} else if t.scalar == "f32" && t.rows > 1 && s.IntN(8) == 0 {
		choices = []string{"($M * $T)", "($T * $M)"}
	}
	operands := map[byte]numeric{
		'T': t, 'S': scalarOf(t.scalar), 'V': {t.scalar, 3, 0}, 'c': scalarOf("bool"),
		'i': t.with("i32"), 'u': t.with("u32"), 'f': t.with("f32"), 'b': t.with("bool"),
		'M': {"f32", t.rows, t.rows}, 'X': {"f32", t.columns, t.rows}, 'Q': {"f32", t.columns, t.columns},
	}
	return operandMark.ReplaceAllStringFunc(s.one(choices...), func(mark string) string {
		if mark[0] == '#' {
			return s.typeName(operands[mark[1]])
		}
		return s.value(operands[mark[1]], s.IntN(depth), when)
	})
}

// number returns an f32 that depends on all of a random value.
func (s *speller) number(depth int, when phase) string {
	t := s.anyType()
	text, name := s.value(t, depth, when), s.name()
	s.locals = append(s.locals, fmt.Sprintf("%s %s: %s = %s;", s.one("let", "var"), name, s.typeName(t), text))
	if t.columns > 0 {
		name, t.columns = fmt.Sprintf("(%s * vec4f(1, 2, 4, 8).%s)", name, "xyzw"[:t.columns]), 0
	}
	if t.scalar != "f32" {
		name = fmt.Sprintf("%s(%s(%s) %% 251)", t.with("f32").spelled(), t.with("u32").spelled(), name)
	}
	if t.rows == 1 {
		return name
	}
	return fmt.Sprintf("dot(%s, vec4f(1, 2, 4, 8).%s)", name, "xyzw"[:t.rows])
}

func (t numeric) spelled() string {
	if t.rows == 1 {
		return t.scalar
	}
	return t.generator() + "<" + t.scalar + ">"
}
