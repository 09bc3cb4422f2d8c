// Package ide is what the front end and the generator tell an editor about a file, in no protocol's terms.
//
// Places are offsets into the text as the generator reads it: without a byte-order mark, and with LF for CRLF.
package ide

import "github.com/wgslgen/wgslgen/internal/diag"

// A File is a shader or a frame file, which may be half typed.
type File interface {
	// Source returns the text that offsets refer to.
	Source() *diag.File
	// Names returns, in order, the names in the file whose meaning is known.
	Names() []Name
	// Describe says what a name of this file, or one that it declares, means.
	Describe(Name) Description
	// Complete returns what could be written in place of the word that ends at an offset.
	Complete(offset int32) Completions
	// CallAt returns the call whose arguments surround an offset. It has no signatures if there is none.
	CallAt(offset int32) Call
	// Outline returns the declarations.
	Outline() []Symbol
	// Hints returns what to show between the author's words.
	Hints() []Hint
	// Inactive returns the code that conditions leave out of every variant.
	Inactive() []diag.Span
	// AfterImports returns where one more import, or an enable directive, can go.
	AfterImports() int32
	// CheckName says why a name of this file cannot be renamed to a spelling, or returns nil.
	CheckName(name Name, spelling string) error
}

// A Kind is a kind of thing that has a name.
type Kind uint8

// The kinds.
const (
	Keyword Kind = iota
	Attribute
	Module // a file, a folder or a package
	Type
	Struct
	Member
	Function
	Constant
	Variable
	Parameter
	Key    // of a directive or a frame file
	Choice // one of a fixed set of words
	Pipeline
	Pass
	Resource // of a frame file
)

// An ID is the same for all the names of one thing, whatever the features are. Its File is empty if the thing is predeclared.
type ID struct {
	File  string
	Scope string // a member's struct, or a word for any other scope but the file's own
	Name  string
}

// FeatureScope is the scope of the names in conditions.
const FeatureScope = "@if"

// A Name is a place that declares or mentions something.
type Name struct {
	At   diag.Location
	Of   ID
	Kind Kind
	// Declared is where the thing is declared, and nowhere if it is predeclared.
	Declared diag.Location
	// Respell is set if the name is derived from the thing's, as a pipeline's from its entry point's. It derives another.
	Respell func(string) string
	// Implied says that At does not spell the name, but relies on it, as a frame file does that wires a binding by its name.
	Implied bool
	// Shared says that At names something else too, for another pipeline or under other features.
	Shared bool
}

// Declares reports whether the name stands in its declaration.
func (n Name) Declares() bool {
	return n.At.Span == n.Declared.Span && n.At.Filename() == n.Declared.Filename()
}

// A Description is what hovering shows. Any part may be empty.
type Description struct {
	Code  string // WGSL, or TOML in a frame file
	Facts string // a sentence or two, such as of a layout
	Doc   string // the author's comment
	Go    string // what is generated
}

// Completions are the choices for a word.
type Completions struct {
	Word  diag.Span // what is typed so far
	Items []Completion
}

// A Completion is one choice. The likelier come first.
type Completion struct {
	Text   string
	Kind   Kind
	Detail string
	Doc    string
}

// Words returns completions of one kind.
func Words[Word ~string](kind Kind, words ...Word) []Completion {
	items := make([]Completion, len(words))
	for i, word := range words {
		items[i] = Completion{Text: string(word), Kind: kind}
	}
	return items
}

// A Call is one that is being written.
type Call struct {
	Signatures []Signature // the likeliest first
	Argument   int         // the index of the one at the cursor
}

// A Signature is one way to call a function.
type Signature struct {
	Text   string
	Params []diag.Span // within Text
	Doc    string
}

// NewSignature returns the signature that is written head(params)tail.
func NewSignature(head string, params []string, tail string) Signature {
	s := Signature{Text: head + "("}
	for i, param := range params {
		if i > 0 {
			s.Text += ", "
		}
		s.Params = append(s.Params, diag.Span{Start: int32(len(s.Text)), End: int32(len(s.Text) + len(param))})
		s.Text += param
	}
	s.Text += ")" + tail
	return s
}

// A Symbol is an entry of a file's outline.
type Symbol struct {
	Name, Detail string
	Kind         Kind
	At, Whole    diag.Span // of the name, and of the declaration
	Children     []Symbol
}

// A Hint is text to show at an offset.
type Hint struct {
	Offset int32
	Text   string
	IsType bool
}
