package reflect

import "github.com/wgslgen/wgslgen/internal/diag"

type (
	// A Location is a span of the file that the author wrote. It has the methods
	// Filename, Line, Column, Text and String.
	Location = diag.Location

	// A Diagnostic is a message about a place in a shader.
	Diagnostic = diag.Diagnostic

	// Diagnostics is the error returned for faults in a shader. Its Error method
	// shows each with its source line, and it marshals to JSON for editors.
	Diagnostics = diag.List

	// A Note adds to a Diagnostic, often about another place.
	Note = diag.Note

	// Severity says how bad a Diagnostic is.
	Severity = diag.Severity
)

// The severities. Only SeverityError makes a shader invalid.
const (
	SeverityError   = diag.Error
	SeverityWarning = diag.Warning
	SeverityInfo    = diag.Info
)
