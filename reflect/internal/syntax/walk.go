package syntax

// Walk calls visit for n and then, if that returned true, for each node within
// it, in the order of the source.
func Walk(n Node, visit func(Node) bool) {
	if visit(n) {
		Children(n, func(child Node) { Walk(child, visit) })
	}
}

// Children calls f for each node directly within n, in the order of the source.
func Children(n Node, f func(Node)) {
	switch n := n.(type) {
	case *Ident:
		each(f, n.Template()...)
	case *Paren:
		f(n.X)
	case *Unary:
		f(n.X)
	case *Binary:
		each(f, n.X, n.Y)
	case *Call:
		f(n.Callee)
		each(f, n.Args...)
	case *Index:
		each(f, n.X, n.Index)
	case *Selector:
		f(n.X)
	case *Attr:
		each(f, n.Args...)
	case Decl:
		declChildren(n, f)
	case *Field:
		each(f, n.Attrs...)
		f(n.Type)
	case *Case:
		for _, selector := range n.Selectors {
			each(f, selector.X)
		}
		f(n.Body)
	case Stmt:
		stmtChildren(n, f)
	}
}

func declChildren(d Decl, f func(Node)) {
	switch d := d.(type) {
	case *Var:
		each(f, d.Attrs...)
		each(f, d.Template...)
		each(f, d.Type)
		each(f, d.Init)
	case *Alias:
		f(d.Type)
	case *Struct:
		each(f, d.Members...)
	case *Func:
		each(f, d.Attrs...)
		each(f, d.Params...)
		each(f, d.ResultAttrs...)
		each(f, d.Result)
		f(d.Body)
	case *ConstAssert:
		f(d.X)
	}
}

func stmtChildren(s Stmt, f func(Node)) {
	switch s := s.(type) {
	case *Block:
		each(f, s.Attrs...)
		each(f, s.Stmts...)
	case *Assign:
		each(f, s.LHS, s.RHS)
	case *IncDec:
		f(s.X)
	case *CallStmt:
		f(s.Call)
	case *If:
		each(f, s.Attrs...)
		for _, clause := range s.Clauses {
			f(clause.Cond)
			f(clause.Body)
		}
		each(f, s.Else)
	case *Switch:
		each(f, s.Attrs...)
		f(s.X)
		each(f, s.BodyAttrs...)
		each(f, s.Cases...)
	case *Loop:
		each(f, s.Attrs...)
		each(f, s.Body, s.Continuing)
		each(f, s.BreakIf)
	case *For:
		each(f, s.Attrs...)
		each(f, s.Init)
		each(f, s.Cond)
		each(f, s.Update)
		f(s.Body)
	case *While:
		each(f, s.Attrs...)
		f(s.Cond)
		f(s.Body)
	case *Return:
		each(f, s.X)
	}
}

// each calls f for the nodes that are not nil.
func each[N interface {
	Node
	comparable
}](f func(Node), nodes ...N) {
	var none N
	for _, n := range nodes {
		if n != none {
			f(n)
		}
	}
}
