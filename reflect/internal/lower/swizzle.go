package lower

import (
	"fmt"
	"strings"

	"github.com/wgslgen/wgslgen/reflect/internal/check"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// swizzleAssignments writes an assignment to a swizzle as assignments to its components,
// for drivers that lack the language feature swizzle_assignment.
func swizzleAssignments(m *module) {
	for s := range each[*syntax.Assign](m) {
		if s.LHS == nil || m.facts(s.LHS).View != check.Swizzle {
			continue
		}
		target := syntax.Unparen(s.LHS)
		if element, ok := target.(*syntax.Index); ok {
			m.replace(span(s.LHS), m.component(element))
		} else if vector, lanes := m.swizzled(target); len(lanes) == 1 {
			m.replace(span(s.LHS), m.reference(vector)+"."+lanes)
		} else if m.hasRoom(s) {
			m.assignLanes(s, vector, lanes)
		}
	}
}

// swizzleIndices has v.zyx[f()] index the vector itself where f can change that, since naga loads the swizzle first.
func swizzleIndices(m *module) {
	for e := range each[*syntax.Index](m) {
		if m.facts(e).View == check.Swizzle && m.canChange(e.Index, e.X) {
			m.replace(e.Span, m.component(e))
		}
	}
}

// component returns the text of the vector's component that an index into a swizzle stands for.
func (m *module) component(e *syntax.Index) string {
	vector, lanes := m.swizzled(e.X)
	numbers := strings.NewReplacer("x", "0, ", "y", "1, ", "z", "2, ", "w", "3, ").Replace(lanes)
	return fmt.Sprintf("%s[vec%d<i32>(%s)[%s]]", m.reference(vector), len(lanes), strings.TrimSuffix(numbers, ", "), m.text(e.Index))
}

const laneNames = "xyzw"

func laneOf(letter rune) int { return strings.IndexRune(laneNames+"rgba", letter) % 4 }

// swizzled returns the vector that some swizzles start from, and the one swizzle that they amount to.
func (m *module) swizzled(e syntax.Expr) (vector syntax.Expr, lanes string) {
	selector, ok := syntax.Unparen(e).(*syntax.Selector)
	if !ok || m.facts(e).View != check.Swizzle {
		return e, laneNames
	}
	vector, inner := m.swizzled(selector.X)
	for _, letter := range m.name(selector.Name) {
		lanes += string(inner[laneOf(letter)])
	}
	return vector, lanes
}

// assignLanes evaluates the vector's reference and then the value, each once, and stores the components.
// The others are left alone, as the value's side effects may have changed them.
func (m *module) assignLanes(s *syntax.Assign, vector syntax.Expr, lanes string) {
	target, value, text := m.reference(vector), m.fresh("value"), "{ "
	if contains(vector, func(n syntax.Node) bool { _, ok := n.(*syntax.Index); return ok }) {
		pointer := m.fresh("vector")
		text += fmt.Sprintf("let %s = &%s; ", pointer, target)
		target = "(*" + pointer + ")"
	}
	text += fmt.Sprintf("let %s: %s = ", value, m.facts(s.LHS).Type)
	stores := ";"
	if s.Op != syntax.Equal {
		text, stores = text+fmt.Sprintf("%s.%s %s (", target, lanes, s.Op), ");"
	}
	if int(m.storeType(vector).Rows) == len(lanes) { // uniformity analysis tells a whole assignment from a partial one
		stores += fmt.Sprintf(" %s = %s.", target, value)
		for _, lane := range laneNames[:len(lanes)] {
			stores += string(laneNames[strings.IndexRune(lanes, lane)])
		}
		stores += ";"
	} else {
		for i, lane := range lanes {
			stores += fmt.Sprintf(" %s.%c = %s.%c;", target, lane, value, laneNames[i])
		}
	}
	m.replace(between(s.Span.Start, span(s.RHS).Start), text)
	m.replace(between(span(s.RHS).End, s.Span.End), stores+" }")
}

// reference returns the text of a reference, or of the reference to what a pointer points to.
func (m *module) reference(e syntax.Expr) string {
	if m.isPointer(e) {
		return "(*" + m.operand(e) + ")"
	}
	return m.operand(e)
}

// storeType returns the type of what a reference or a pointer leads to.
func (m *module) storeType(e syntax.Expr) *types.Type {
	if m.isPointer(e) {
		return m.facts(e).Type.Elem
	}
	return m.facts(e).Type
}
