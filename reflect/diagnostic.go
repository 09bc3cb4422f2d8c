package reflect

import "github.com/wgslgen/wgslgen/internal/diag"

// A Location is a span of the file that the author wrote. The zero Location is nowhere. Its fields are:
//
//	File  *struct{ Name, Text string } // the file's name in messages, and its whole text
//	Start int32                        // the offset of the span's first byte
//	End   int32                        // the offset after its last
//
// Its methods are:
//
//	Filename() string
//	Line() int      // from 1
//	Column() int    // in code points, from 1
//	Text() string   // what is written in the span
//	String() string // file:line:column
type Location = diag.Location

// A Diagnostic is a message about a place in a shader. Its fields are:
//
//	Severity Severity
//	At       Location
//	Message  string
//	Notes    []Note
//	Help     string // what to do about it, if that is known
//	Fix      string // text to put in place of the span At, if that is known
//
// Its String method shows it with its source line.
type Diagnostic = diag.Diagnostic

// Diagnostics is a []*Diagnostic, and the error returned for faults in a shader. Its Error
// method shows each with its source line, and it marshals to JSON for editors.
type Diagnostics = diag.List

// A Note adds to a Diagnostic, often about another place. Its fields are:
//
//	At      Location // which may be zero
//	Message string
type Note = diag.Note

// Severity says how bad a Diagnostic is.
type Severity = diag.Severity

// The severities. Only SeverityError makes a shader invalid.
const (
	SeverityError   = diag.Error
	SeverityWarning = diag.Warning
	SeverityInfo    = diag.Info
)
