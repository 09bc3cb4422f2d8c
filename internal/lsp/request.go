package lsp

import (
	"cmp"

	"github.com/wgslgen/wgslgen/internal/ide"
)

// A request is a question about a file.
type request struct {
	places
	params  *documentParams
	project *project
	file    ide.File
	text    *mapper
	offset  int32 // of the cursor
}

// about makes a method of a request's handler. There is no answer about a file of another kind, or one that cannot be read.
func about[Result any](handle func(*request) (Result, error)) method {
	return taking(func(s *server, params *documentParams) (Result, error) {
		name := s.fileOf(params.TextDocument.URI)
		if !IsSource(name) {
			return *new(Result), nil
		}
		r := &request{places: s.places(), params: params, project: s.projectOf(name)}
		r.file = r.project.draft.Open(name)
		if r.file == nil {
			return *new(Result), nil
		}
		r.text = r.in(r.file.Source())
		r.offset = r.text.offsetOf(params.Position)
		return handle(r)
	})
}

// name returns the name that the cursor is in, or else just after.
func (r *request) name() (name ide.Name, ok bool) { return nameAt(r.file, r.offset) }

func nameAt(file ide.File, offset int32) (name ide.Name, ok bool) {
	for _, n := range file.Names() {
		if !n.Implied && n.At.Start <= offset && offset <= n.At.End && (!ok || offset == name.At.End && offset < n.At.End) {
			name, ok = n, true
		}
	}
	return name, ok
}

// declarer returns the file that declares a name, or else the one that is asked about.
func (r *request) declarer(name ide.Name) ide.File {
	return cmp.Or(r.project.draft.Open(name.Declared.Filename()), r.file)
}
