package diag

import "encoding/json"

// place is the JSON form of a Location.
type place struct {
	File      string `json:"file,omitempty"`
	Line      int    `json:"line,omitempty"`
	Column    int    `json:"column,omitempty"`
	EndLine   int    `json:"endLine,omitempty"`
	EndColumn int    `json:"endColumn,omitempty"`
}

func (l Location) place() place {
	p := place{File: l.Filename()}
	if l.File != nil {
		p.Line, p.Column = l.File.position(l.Start)
		p.EndLine, p.EndColumn = l.File.position(l.End)
	}
	return p
}

// MarshalJSON gives file, line, column, endLine and endColumn. Columns count
// code points from 1, and the end is just past the span.
func (l Location) MarshalJSON() ([]byte, error) { return json.Marshal(l.place()) }

// MarshalJSON gives the fields of the location, and message.
func (n Note) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		place
		Message string `json:"message"`
	}{n.At.place(), n.Message})
}

// MarshalJSON gives the fields of the location, severity, message, and where
// there are any, notes, help and fix.
func (d *Diagnostic) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		place
		Severity string `json:"severity"`
		Message  string `json:"message"`
		Notes    []Note `json:"notes,omitempty"`
		Help     string `json:"help,omitempty"`
		Fix      string `json:"fix,omitempty"`
	}{d.At.place(), d.Severity.String(), d.Message, d.Notes, d.Help, d.Fix})
}

// MarshalJSON gives an array, for an empty list too.
func (l List) MarshalJSON() ([]byte, error) {
	return json.Marshal(append([]*Diagnostic{}, l...))
}
