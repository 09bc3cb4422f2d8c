// Package syntax turns WGSL text, and optionally WESL, into a tree.
//
// The tree is plain: later stages keep their facts in slices indexed by the
// dense ID of each node, or by Symbol. Its depth is bounded by the limits, so
// they may recurse over it.
package syntax

import "github.com/wgslgen/wgslgen/internal/diag"

// A Span is a range of bytes in the source.
type Span = diag.Span

// A File is a parsed module.
type File struct {
	Source     *diag.File
	Directives []*Directive
	Decls      []Decl
	Comments   []Span // in order, each with its // or /* */

	WESL *Extensions // nil if the file is plain WGSL

	NumExprs int // every Expr has an ID below this
	NumNodes int // and every other node has one below this

	names []Span // of the symbols past the predeclared ones
	arena *arena
}

// Text returns the source of a span.
func (f *File) Text(s Span) string { return f.Source.Text[s.Start:s.End] }

// WrittenName returns a name as its author wrote it, which linking may have changed.
func (f *File) WrittenName(n Name) string { return f.Source.At(n.Span).Text() }

// Base is what all nodes have. The span of a declaration or a statement takes
// in its attributes and its closing semicolon.
type Base struct {
	Span Span
	ID   int32 // expressions are numbered apart from all other nodes
}

// Node returns b.
func (b *Base) Node() *Base { return b }

// A Node is an Expr, a Stmt, a Decl or a part of one.
type Node interface{ Node() *Base }

// A Name is an identifier where it stands.
type Name struct {
	Span   Span
	Symbol Symbol
}

// An Expr is an *Ident, *Literal, *Paren, *Unary, *Binary, *Call, *Index or
// *Selector. Types are expressions too.
type Expr interface {
	Node
	expr()
}

// LiteralKind is the type of a literal.
type LiteralKind uint8

// The types of literals.
const (
	Bool LiteralKind = iota
	AbstractInt
	I32
	U32
	AbstractFloat
	F32
	F16
)

type (
	// An Ident is a name with an optional template list: x, vec3<f32>.
	Ident struct {
		Base
		Name     Name
		template *[]Expr // few have one, and most nodes are of this type
	}

	// A Literal has a value that is in the range of its type, and rounded to it.
	Literal struct {
		Base
		Kind  LiteralKind
		Int   int64 // of an integer; 0 or 1 for a Bool
		Float float64
	}

	// A Paren is (X).
	Paren struct {
		Base
		X Expr
	}

	// A Unary is Op X, with Minus, Not, Tilde, Star or And.
	Unary struct {
		Base
		Op Token
		X  Expr
	}

	// A Binary is X Op Y.
	Binary struct {
		Base
		Op   Token
		X, Y Expr
	}

	// A Call is Callee(Args).
	Call struct {
		Base
		Callee *Ident
		Args   []Expr
	}

	// An Index is X[Index].
	Index struct {
		Base
		X, Index Expr
	}

	// A Selector is X.Name: a member or a swizzle.
	Selector struct {
		Base
		Name Name
		X    Expr
	}
)

// Template returns the template arguments, or nil.
func (id *Ident) Template() []Expr {
	if id.template == nil {
		return nil
	}
	return *id.template
}

// Unparen returns an expression without the parentheses around it.
func Unparen(e Expr) Expr {
	for {
		p, ok := e.(*Paren)
		if !ok {
			return e
		}
		e = p.X
	}
}

func (*Ident) expr()    {}
func (*Literal) expr()  {}
func (*Paren) expr()    {}
func (*Unary) expr()    {}
func (*Binary) expr()   {}
func (*Call) expr()     {}
func (*Index) expr()    {}
func (*Selector) expr() {}

// A Stmt is a *Block, *Var, *ConstAssert, *Assign, *IncDec, *CallStmt, *If,
// *Switch, *Loop, *For, *While, *Jump or *Return. Empty statements are dropped.
type Stmt interface {
	Node
	stmt()
}

type (
	// A Block is { Stmts }.
	Block struct {
		Base
		Attrs []*Attr
		Stmts []Stmt
	}

	// An Assign is LHS = RHS if Op is Equal, and otherwise a compound
	// assignment with the binary operator Op: Plus for +=.
	Assign struct {
		Base
		Op     Token
		OpSpan Span
		LHS    Expr // nil for _
		RHS    Expr
	}

	// An IncDec is X++ or X--.
	IncDec struct {
		Base
		Op Token // PlusPlus or MinusMinus
		X  Expr
	}

	// A CallStmt is a call whose result, if any, is dropped.
	CallStmt struct {
		Base
		Call *Call
	}

	// An If is a whole chain of if, else if and else.
	If struct {
		Base
		Attrs   []*Attr
		Clauses []IfClause // at least one
		Else    *Block     // or nil
	}

	// An IfClause is if Cond Body, with or without an else before it.
	IfClause struct {
		Cond Expr
		Body *Block
	}

	// A Switch is Attrs switch X BodyAttrs { Cases }.
	Switch struct {
		Base
		Attrs     []*Attr
		X         Expr
		BodyAttrs []*Attr
		BodySpan  Span
		Cases     []*Case // at least one
	}

	// A Case is a case clause or a default clause.
	Case struct {
		Base
		Selectors []CaseSelector
		Body      *Block
	}

	// A CaseSelector is an expression, or default if X is nil.
	CaseSelector struct {
		Span Span
		X    Expr
	}

	// A Loop is loop { ... continuing { ... break if BreakIf; } }. The span and
	// the scope of Body take in Continuing, and those of Continuing take in
	// BreakIf, but neither is among the Stmts.
	Loop struct {
		Base
		Attrs      []*Attr
		Body       *Block
		Continuing *Block // or nil
		BreakIf    Expr   // or nil
	}

	// A For is for (Init; Cond; Update) Body. Each of the three may be nil.
	For struct {
		Base
		Attrs  []*Attr
		Init   Stmt
		Cond   Expr
		Update Stmt
		Body   *Block
	}

	// A While is while Cond Body.
	While struct {
		Base
		Attrs []*Attr
		Cond  Expr
		Body  *Block
	}

	// A Jump is a keyword alone.
	Jump struct {
		Base
		Keyword Token // KwBreak, KwContinue or KwDiscard
	}

	// A Return is return X, where X may be nil.
	Return struct {
		Base
		X Expr
	}
)

func (*Block) stmt()       {}
func (*Var) stmt()         {}
func (*ConstAssert) stmt() {}
func (*Assign) stmt()      {}
func (*IncDec) stmt()      {}
func (*CallStmt) stmt()    {}
func (*If) stmt()          {}
func (*Switch) stmt()      {}
func (*Loop) stmt()        {}
func (*For) stmt()         {}
func (*While) stmt()       {}
func (*Jump) stmt()        {}
func (*Return) stmt()      {}

// A Decl is a *Var, *Alias, *Struct, *Func or *ConstAssert at module scope.
type Decl interface {
	Node
	decl()
}

type (
	// A Var declares a variable or a value. The parser sees to it that let is
	// local, that override is global, that let and const have an Init, and that
	// only a global var or override has Attrs.
	Var struct {
		Base
		Keyword  Token // KwVar, KwLet, KwConst or KwOverride
		Name     Name
		Attrs    []*Attr
		Template []Expr // var<storage, read>
		Type     *Ident // or nil
		Init     Expr   // or nil
	}

	// An Alias is alias Name = Type.
	Alias struct {
		Base
		Name Name
		Type *Ident
	}

	// A Struct has at least one member.
	Struct struct {
		Base
		Name    Name
		Members []*Field
	}

	// A Func is Attrs fn Name(Params) -> ResultAttrs Result Body.
	Func struct {
		Base
		Name        Name
		Attrs       []*Attr
		Params      []*Field
		ResultAttrs []*Attr
		Result      *Ident // or nil
		Body        *Block
	}

	// A Field is a member of a struct or a parameter of a function.
	Field struct {
		Base
		Name  Name
		Attrs []*Attr
		Type  *Ident
	}

	// A ConstAssert is const_assert X.
	ConstAssert struct {
		Base
		X Expr
	}
)

func (*Var) decl()         {}
func (*Alias) decl()       {}
func (*Struct) decl()      {}
func (*Func) decl()        {}
func (*ConstAssert) decl() {}

// NameOf returns the name that a node declares. Its Symbol is 0 if there is none.
func NameOf(n Node) Name {
	switch d := n.(type) {
	case *Field:
		return d.Name
	case *Var:
		return d.Name
	case *Alias:
		return d.Name
	case *Struct:
		return d.Name
	case *Func:
		return d.Name
	}
	return Name{}
}

// A Directive is enable Names, requires Names or diagnostic(Filter).
type Directive struct {
	Base
	Keyword Token // KwEnable, KwRequires or KwDiagnostic
	Names   []Name
	Filter  *Filter
}

// A Filter is (Severity, Rule) or (Severity, Rule.Subrule). The parser does not
// judge the names.
type Filter struct {
	Severity Name
	Rule     Name
	Subrule  Name // its Symbol is 0 if there is none
}

// An Attr is a known attribute with the right number of arguments. Whether it
// may stand where it does, and twice, is not the parser's to say.
type Attr struct {
	Base
	Kind   AttrKind
	Args   []Expr
	Names  []Name  // in place of Args, for @builtin and @interpolate
	Filter *Filter // in place of Args, for @diagnostic
}

// AttrKind tells the attributes apart.
type AttrKind uint8

// The attributes.
const (
	AttrAlign AttrKind = iota
	AttrBinding
	AttrBlendSrc
	AttrBuiltin
	AttrCompute
	AttrConst
	AttrDiagnostic
	AttrFragment
	AttrGroup
	AttrID
	AttrInterpolate
	AttrInvariant
	AttrLocation
	AttrMustUse
	AttrSize
	AttrSubgroupSize
	AttrVertex
	AttrWorkgroupSize
	NumAttrKinds
)
