package syntax

// A Token is a kind of word or sign.
type Token uint8

// The tokens.
const (
	eof Token = iota
	illegal
	identifier
	reserved
	number
	templateStart
	templateEnd
	lParen
	rParen
	lBracket
	rBracket
	lBrace
	rBrace
	at
	arrow
	colon
	colonColon
	comma
	period
	semicolon
	underscore

	Equal
	PlusPlus
	MinusMinus
	Not
	Tilde
	AndAnd
	OrOr
	EqualEqual
	NotEqual
	Less
	LessEqual
	Greater
	GreaterEqual

	Plus
	Minus
	Star
	Slash
	Percent
	And
	Or
	Xor
	ShiftLeft
	ShiftRight

	// Compound assignments, in the order of their operators.
	plusEqual
	minusEqual
	starEqual
	slashEqual
	percentEqual
	andEqual
	orEqual
	xorEqual
	shiftLeftEqual
	shiftRightEqual

	KwAlias
	KwBreak
	KwCase
	KwConst
	KwConstAssert
	KwContinue
	KwContinuing
	KwDefault
	KwDiagnostic
	KwDiscard
	KwElse
	KwEnable
	KwFalse
	KwFn
	KwFor
	KwIf
	KwLet
	KwLoop
	KwOverride
	KwRequires
	KwReturn
	KwStruct
	KwSwitch
	KwTrue
	KwVar
	KwWhile
	numTokens
)

var tokenText = [numTokens]string{
	templateStart: "<", templateEnd: ">", lParen: "(", rParen: ")", lBracket: "[", rBracket: "]",
	lBrace: "{", rBrace: "}", at: "@", arrow: "->", colon: ":", colonColon: "::", comma: ",",
	period: ".", semicolon: ";", underscore: "_",

	Equal: "=", PlusPlus: "++", MinusMinus: "--", Not: "!", Tilde: "~", AndAnd: "&&", OrOr: "||",
	EqualEqual: "==", NotEqual: "!=", Less: "<", LessEqual: "<=", Greater: ">", GreaterEqual: ">=",

	Plus: "+", Minus: "-", Star: "*", Slash: "/", Percent: "%", And: "&", Or: "|", Xor: "^",
	ShiftLeft: "<<", ShiftRight: ">>",

	plusEqual: "+=", minusEqual: "-=", starEqual: "*=", slashEqual: "/=", percentEqual: "%=",
	andEqual: "&=", orEqual: "|=", xorEqual: "^=", shiftLeftEqual: "<<=", shiftRightEqual: ">>=",

	KwAlias: "alias", KwBreak: "break", KwCase: "case", KwConst: "const", KwConstAssert: "const_assert",
	KwContinue: "continue", KwContinuing: "continuing", KwDefault: "default", KwDiagnostic: "diagnostic",
	KwDiscard: "discard", KwElse: "else", KwEnable: "enable", KwFalse: "false", KwFn: "fn", KwFor: "for",
	KwIf: "if", KwLet: "let", KwLoop: "loop", KwOverride: "override", KwRequires: "requires",
	KwReturn: "return", KwStruct: "struct", KwSwitch: "switch", KwTrue: "true", KwVar: "var", KwWhile: "while",
}

// String returns an operator or a keyword as it is written.
func (t Token) String() string { return tokenText[t] }
