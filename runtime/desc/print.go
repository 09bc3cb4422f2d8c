package desc

// Printing is the form [Prints] of a module: the module again, with its print and assert directives as code.
type Printing struct {
	// Entries names the compute and fragment entry points that reach a directive.
	Entries    []string
	Directives []Print
	// Needs lists the features that only the directives take.
	Needs []Feature
	// Source holds the edits to the module's Source. Native and Forms refer to the result.
	Source []Edit
	Native []Edit
	Forms  FormEdits
}

// Print is a print or assert directive.
type Print struct {
	At        Position
	Condition string // of an assertion
	Values    []Value
}

// Value describes what is printed of an expression or a member: a Scalar, or
// the members of a struct in Parts, or Count elements like the only one of Parts.
type Value struct {
	Name   string
	Scalar Scalar // never F16, which is printed as F32
	Count  int
	Parts  []Value
	Text   string // in place of those, for an abstract value, which no type on the GPU need hold
}

// The buffer at PrintBinding is an array of words. It starts with these.
const (
	PrintNarrowed = 0 // the kinds of directive that only one pixel or invocation runs
	PrintOnly     = 1 // its x, y and z
	PrintTickets  = 4 // counts the records
	// From PrintTallies on, each directive has three words: how often it has
	// printed or failed, how many records it has room for, and where those start.
	PrintTallies = 5
	// PrintHead is how many words a record has before its scalars: x, y, z and its ticket.
	PrintHead = 4
)

// The bits of the word at PrintNarrowed.
const (
	NarrowsPrints = 1 << iota
	NarrowsAssertions
)

// RecordWords returns the size of one of the directive's records.
func (p *Print) RecordWords() int { return PrintHead + Value{Parts: p.Values}.words() }

func (v Value) words() (n int) {
	if v.Scalar != "" {
		return 1
	}
	for _, part := range v.Parts {
		n += part.words()
	}
	return n * max(v.Count, 1)
}
