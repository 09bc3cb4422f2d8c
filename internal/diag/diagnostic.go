package diag

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Severity says how bad a diagnostic is. Only an Error makes a run fail.
type Severity uint8

// The severities, worst first.
const (
	Error Severity = iota
	Warning
	Info
)

func (s Severity) String() string { return [...]string{"error", "warning", "info"}[s] }

// A Diagnostic is a message about a place in a file.
type Diagnostic struct {
	Severity Severity
	At       Location
	Message  string
	Notes    []Note
	Help     string // what to do about it, if that is known
	Fix      string // text to put in place of the span At, if that is known
}

// A Note adds to a diagnostic, often about another place. At may be zero.
type Note struct {
	At      Location
	Message string
}

// Errorf returns an error at a place.
func Errorf(at Location, format string, args ...any) *Diagnostic {
	return &Diagnostic{At: at, Message: fmt.Sprintf(format, args...)}
}

// Notef adds a note, and returns d.
func (d *Diagnostic) Notef(at Location, format string, args ...any) *Diagnostic {
	d.Notes = append(d.Notes, Note{at, fmt.Sprintf(format, args...)})
	return d
}

// Helpf says what to do, and returns d.
func (d *Diagnostic) Helpf(format string, args ...any) *Diagnostic {
	d.Help = fmt.Sprintf(format, args...)
	return d
}

// DidYouMean offers a name, unless it is empty, in place of the marked span.
// It returns d.
func (d *Diagnostic) DidYouMean(name string) *Diagnostic {
	if name != "" {
		d.Help, d.Fix = "did you mean `"+name+"`?", name
	}
	return d
}

// String returns the diagnostic as it is printed, without colour. To return one
// as an error, put it in a List.
func (d *Diagnostic) String() string { return List{d}.Error() }

// A List is several diagnostics. It is an error, but see Err.
type List []*Diagnostic

// Errorf adds an error and returns it, for notes and help to be added.
func (l *List) Errorf(at Location, format string, args ...any) *Diagnostic {
	d := Errorf(at, format, args...)
	*l = append(*l, d)
	return d
}

// Warnf adds a warning to the list.
func (l *List) Warnf(at Location, format string, args ...any) {
	l.Errorf(at, format, args...).Severity = Warning
}

// HasErrors reports whether any diagnostic has the severity Error.
func (l List) HasErrors() bool {
	return slices.ContainsFunc(l, func(d *Diagnostic) bool { return d.Severity == Error })
}

// Err returns the list, sorted, if it has errors, and otherwise nil.
func (l List) Err() error {
	if !l.HasErrors() {
		return nil
	}
	return l.Sorted()
}

// Sorted returns the diagnostics in order of file and place, each only once.
func (l List) Sorted() List {
	order := func(a, b *Diagnostic) int {
		return cmp.Or(
			strings.Compare(a.At.Filename(), b.At.Filename()),
			cmp.Compare(a.At.Start, b.At.Start),
			cmp.Compare(a.Severity, b.Severity),
			strings.Compare(a.Message, b.Message),
		)
	}
	sorted := slices.Clone(l)
	slices.SortStableFunc(sorted, order)
	return slices.CompactFunc(sorted, func(a, b *Diagnostic) bool { return order(a, b) == 0 })
}

// Error returns the diagnostics as they are printed, without colour.
func (l List) Error() string { return strings.TrimSuffix(l.Text(false), "\n") }
