package lower

import (
	"github.com/wgslgen/wgslgen/reflect/internal/builtin"
	"github.com/wgslgen/wgslgen/reflect/internal/check"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
)

// An effect is a set of things that evaluating an expression does, beside giving a value.
type effect uint8

const (
	// reads is for a variable's memory, or a texture.
	reads effect = 1 << iota
	// writes is for memory that outlives a call, and for whatever else must happen just once and in its turn.
	writes
	// calls is for a call of the author's functions, or one that other invocations take part in.
	calls
	// guards is for a && or || with a right side that writes or calls.
	guards
)

// effectOf returns what an expression, with all within it, does.
func (m *module) effectOf(e syntax.Expr) effect {
	if m.effects == nil {
		m.findEffects()
	}
	return m.effects[e.Node().ID]
}

func (m *module) findEffects() {
	m.effects = make([]effect, m.file.NumExprs)
	writers := m.writers()
	for e := range each[syntax.Expr](m) {
		own := &m.effects[e.Node().ID]
		if m.facts(e).IsRef() {
			*own |= reads
		}
		switch e := e.(type) {
		case *syntax.Call:
			*own |= callEffect(m.callee(e), writers)
		case *syntax.Binary:
			if isLogical(e) && m.effects[e.Y.Node().ID]&(writes|calls) != 0 {
				*own |= guards
			}
		}
		if outer, ok := m.parent(e).(syntax.Expr); ok {
			m.effects[outer.Node().ID] |= *own
		}
	}
}

func isLogical(e *syntax.Binary) bool { return e.Op == syntax.AndAnd || e.Op == syntax.OrOr }

func callEffect(callee *check.Object, writers []bool) effect {
	switch {
	case callee.Kind == check.Func && writers[callee.Index]:
		return reads | writes | calls
	case callee.Kind == check.Func:
		return reads | calls
	case callee.Kind != check.Builtin || callee.Builtin.Is(builtin.Const):
		return 0
	case callee.Builtin.Is(builtin.Writes|builtin.Barrier) || !callee.Builtin.Is(builtin.MustUse):
		return reads | writes
	case callee.Builtin.Is(builtin.Subgroup):
		return reads | calls
	}
	return reads
}

// writers reports, by the index of a global, whether it is a function that writes.
func (m *module) writers() []bool {
	writers := make([]bool, len(m.info.Globals))
	for _, f := range m.info.Funcs {
		if f.Function.Entry != nil {
			continue // nothing calls it
		}
		writers[f.Index] = f.Function.Discards || contains(f.Decl, func(n syntax.Node) bool {
			switch n := n.(type) {
			case *syntax.Assign:
				return n.LHS != nil && !m.isLocal(n.LHS)
			case *syntax.IncDec:
				return !m.isLocal(n.X)
			case *syntax.Call:
				return callEffect(m.callee(n), writers)&writes != 0
			}
			return false
		})
	}
	return writers
}

// isLocal reports whether a reference is to a variable of the function that it stands in.
func (m *module) isLocal(ref syntax.Expr) bool {
	root := m.root(ref)
	return root != nil && root.Kind == check.Var && root.Space == types.Function
}

// root returns the variable or parameter that a reference or pointer comes from.
func (m *module) root(e syntax.Expr) *check.Object {
	o := m.facts(origin(e)).Object
	if o != nil && o.Kind == check.Let {
		return o.Root
	}
	return o
}
