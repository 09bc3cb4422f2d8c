package link

import (
	"strings"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
)

// A Change puts text in place of a span of a file. Messages about that text point to From.
type Change struct {
	syntax.Span
	Text string
	From syntax.Span
}

// Edited returns the folder with the changes that a function lists, in order, for each file.
func (f *Folder) Edited(changes func(*diag.File) []Change) *Folder {
	return &Folder{project: f.project, fsys: f.fsys, base: f, changes: changes}
}

// Parse parses a text as the folder's files are.
func (f *Folder) Parse(source *diag.File) (*syntax.File, diag.List) {
	return syntax.Parse(source, f.valuesIn(f.project.PackageOf(f.PathOf(source))).mode)
}

// PathOf returns the path of one of the folder's files.
func (f *Folder) PathOf(source *diag.File) string { return f.project.Path(source.Name) }

func (f *Folder) editedFile(path string) *file {
	original := f.base.file(path)
	if original.unreadable != nil {
		return &file{unreadable: original.unreadable}
	}
	joined := Changed(original.source, f.changes(original.source))
	source := diag.NewFile(joined.Name, joined.Text) // linking takes a file to be of one piece
	f.joined.Store(source, joined)
	return &file{source: source}
}

// Changed returns a file with changes made. Its locations point into the original.
func Changed(original *diag.File, changes []Change) *diag.File {
	var text strings.Builder
	var pieces []diag.Piece
	put := func(piece string, from syntax.Span) {
		if piece != "" {
			pieces = append(pieces, diag.Piece{Offset: int32(text.Len()), From: original.At(from)})
			text.WriteString(piece)
		}
	}
	var done int32
	for _, c := range changes {
		put(original.Text[done:c.Start], syntax.Span{Start: done, End: c.Start})
		put(c.Text, c.From)
		done = c.End
	}
	put(original.Text[done:], syntax.Span{Start: done, End: int32(len(original.Text))})
	return diag.JoinedFile(original.Name, text.String(), pieces)
}

// Unedited returns the place that one in an edited folder stands for.
func (f *Folder) Unedited(at diag.Location) diag.Location {
	if joined, ok := f.joined.Load(at.File); ok {
		return joined.(*diag.File).At(at.Span)
	}
	return at
}

// Restore makes the messages about an edited folder point to what was written.
func (f *Folder) Restore(diagnostics diag.List) {
	for _, d := range diagnostics {
		d.At = f.Unedited(d.At)
		for i := range d.Notes {
			d.Notes[i].At = f.Unedited(d.Notes[i].At)
		}
	}
}
