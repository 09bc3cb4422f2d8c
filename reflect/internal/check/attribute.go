package check

import (
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/internal/suggest"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// attributes holds those of one declaration, by kind.
type attributes [syntax.NumAttrKinds]*syntax.Attr

// A place is where attributes stand.
type place struct {
	name    string
	allowed uint32 // a set of syntax.AttrKind
}

const (
	ioAttrs    = 1<<syntax.AttrBuiltin | 1<<syntax.AttrLocation | 1<<syntax.AttrInterpolate | 1<<syntax.AttrInvariant
	stageAttrs = 1<<syntax.AttrVertex | 1<<syntax.AttrFragment | 1<<syntax.AttrCompute
)

var (
	onMember   = place{"a struct member", ioAttrs | 1<<syntax.AttrBlendSrc | 1<<syntax.AttrAlign | 1<<syntax.AttrSize}
	onResource = place{"a resource", 1<<syntax.AttrGroup | 1<<syntax.AttrBinding}
	onVariable = place{"a variable that is no buffer, texture or sampler", 0}
	onOverride = place{"an override", 1 << syntax.AttrID}
	onFunc     = place{"a function", stageAttrs | 1<<syntax.AttrWorkgroupSize | 1<<syntax.AttrSubgroupSize |
		1<<syntax.AttrMustUse | 1<<syntax.AttrDiagnostic}
	onEntryIO   = place{"a parameter or result", ioAttrs}
	onPlainIO   = place{"a parameter or result of a function that is no entry point", 0}
	onStatement = place{"a statement", 1 << syntax.AttrDiagnostic}
)

// attributes sorts a list by kind, leaving out those that are misplaced or repeated.
func (c *checker) attributes(list []*syntax.Attr, on *place) (set attributes) {
	var filters []*syntax.Filter
	for _, a := range list {
		switch first := set[a.Kind]; {
		case a.Kind == syntax.AttrConst:
			c.errorf(a.Span, "`@const` is for built-in functions only")
		case on.allowed>>a.Kind&1 == 0:
			c.errorf(a.Span, "`@%s` cannot stand on %s", a.Kind, on.name)
		case a.Kind == syntax.AttrDiagnostic:
			filters = append(filters, a.Filter)
		case first != nil:
			c.errorf(a.Span, "`@%s` is given twice", a.Kind).Notef(c.at(first.Span), "the first is here")
		default:
			set[a.Kind] = a
		}
	}
	if filters != nil {
		c.filters(filters, false)
	}
	return set
}

func (c *checker) statementAttributes(list []*syntax.Attr) {
	if list != nil {
		c.attributes(list, &onStatement)
	}
}

// number returns an attribute's constant argument, which must be at least low.
// It returns -1 if the attribute is nil or has an error.
func (c *checker) number(a *syntax.Attr, low int64) int64 {
	if a == nil {
		return -1
	}
	var x operand
	if !c.integer(&x, a.Args[0], ConstPhase, "an attribute's argument") || !c.concretize(&x) {
		return -1
	}
	if n := x.value.Int(); n < low {
		c.errorf(x.span, "`@%s` must be at least %d, but is %d", a.Kind, low, n)
		return -1
	}
	return x.value.Int()
}

// integer checks a value that must be an integer, and known by a phase.
func (c *checker) integer(x *operand, e syntax.Expr, by Phase, what string) bool {
	c.value(x, e)
	if x.Type == nil {
		return false
	}
	if !types.Integers.Has(x.Type.Kind) {
		c.errorf(x.span, "%s must be an `i32` or a `u32`, but this is `%s`", what, x.Type)
		return false
	}
	return c.knownBy(x, e, by, what)
}

// oneOf returns a context-dependent name, or "" if it is not among the choices.
func (c *checker) oneOf(name syntax.Name, what string, choices []string) string {
	if text := c.file.Name(name.Symbol); slices.Contains(choices, text) {
		return text
	}
	c.unknown(name, what, choices)
	return ""
}

func (c *checker) unknown(name syntax.Name, what string, choices []string) {
	text := c.file.Name(name.Symbol)
	c.errorf(name.Span, "unknown %s `%s`", what, text).
		Helpf("the choices are %s", strings.Join(choices, ", ")).DidYouMean(suggest.Among(text, choices))
}

func isPowerOfTwo(n int64) bool { return n > 0 && n&(n-1) == 0 }
