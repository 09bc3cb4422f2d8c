package lsp

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/wgslgen/wgslgen/emit"
	"github.com/wgslgen/wgslgen/internal/diag"
	wesl "github.com/wgslgen/wgslgen/internal/project"
)

// pause is how long typing must stop before the whole folder is vetted.
const pause = 100 * time.Millisecond

// vetEditedFiles publishes, straight after each edit, what vet says of that one file.
func (s *server) vetEditedFiles(ctx context.Context, p *project) {
	for woken(ctx, p.quick) {
		var draft *emit.Draft
		versions := map[string]document{}
		s.unlessEnded(ctx, func() {
			draft = p.draft
			for file := range p.dirty {
				if doc := s.documents[file]; doc != nil {
					versions[file] = *doc
				}
			}
			clear(p.dirty)
		})
		for file, seen := range versions {
			found, err := s.vet(draft, file)
			s.unlessEnded(ctx, func() {
				// If the file has changed again, its turn will come. What the folder's vetter has found is never older.
				if doc := s.documents[file]; doc != nil && *doc == seen {
					if err == nil && p.vetted != p.draft {
						p.found[file] = byFile(found)[file]
					}
					s.publish(file)
				}
			})
		}
	}
}

// vetFolder publishes, at each pause, what vet says of the folder. That adds what an edit does to other files, and they to it.
func (s *server) vetFolder(ctx context.Context, p *project) {
	for woken(ctx, p.full) {
		for paused := false; !paused; {
			select {
			case <-p.full:
			case <-time.After(pause):
				paused = true
			}
		}
		var draft *emit.Draft
		s.unlessEnded(ctx, func() { draft = p.draft })
		if draft == nil {
			return
		}
		found, err := s.vet(draft, "")
		s.unlessEnded(ctx, func() {
			if p.draft == draft {
				p.vetted = draft
				s.replaceFound(p, byFile(found))
				s.showFailure(p, cmp.Or(err, errorOfProjectFile(found)))
			}
		})
	}
}

func woken(ctx context.Context, worker <-chan struct{}) bool {
	select {
	case <-worker:
		return true
	case <-ctx.Done():
		return false
	}
}

func (s *server) vet(draft *emit.Draft, file string) (found diag.List, err error) {
	defer s.survive(&err)
	return draft.Vet(file)
}

func byFile(all diag.List) map[string]diag.List {
	found := map[string]diag.List{}
	for _, d := range all {
		if d.At.File != nil {
			found[d.At.Filename()] = append(found[d.At.Filename()], d)
		}
	}
	return found
}

// replaceFound publishes for each file whose diagnostics differ from those that it had.
func (s *server) replaceFound(p *project, found map[string]diag.List) {
	before := p.found
	p.found = found
	files := maps.Clone(before)
	maps.Copy(files, found)
	for _, file := range slices.Sorted(maps.Keys(files)) {
		if before[file].Error() != found[file].Error() {
			s.publish(file)
		}
	}
}

// errorOfProjectFile returns the first error in a wesl.toml, or nil. It can keep every shader from being
// vetted, and editors do not show the diagnostics of a file that is not open.
func errorOfProjectFile(found diag.List) error {
	for _, d := range found {
		if d.Severity == diag.Error && filepath.Base(d.At.Filename()) == wesl.FileName {
			return fmt.Errorf("%s:%d: %s", d.At.Filename(), d.At.Line(), d.Message)
		}
	}
	return nil
}

// showFailure says, once, why a folder cannot be vetted.
func (s *server) showFailure(p *project, err error) {
	if err == nil {
		p.failure = ""
	} else if p.failure != err.Error() {
		p.failure = err.Error()
		s.notify("window/showMessage", showMessageParams{messageError, "wgslgen: " + p.failure})
	}
}

// foundIn returns the diagnostics of a file. One of a package may have some from each project that uses it.
func (s *server) foundIn(file string) (all diag.List) {
	for _, p := range s.projects {
		all = append(all, p.found[file]...)
	}
	if doc := s.documents[file]; doc != nil { // another project's are out of date until its next pause
		all = slices.DeleteFunc(all, func(d *diag.Diagnostic) bool { return d.At.File.Text != "" && !sameText(d.At.File.Text, doc.text) })
	}
	return all.Sorted()
}

func (s *server) publish(file string) {
	params, places := publishDiagnosticsParams{URI: s.uriOf(file), Diagnostics: []diagnostic{}}, s.places()
	if doc := s.documents[file]; doc != nil {
		params.Version = &doc.version
	}
	for _, d := range s.foundIn(file) {
		params.Diagnostics = append(params.Diagnostics, places.diagnostic(d))
	}
	s.notify("textDocument/publishDiagnostics", params)
}

func (p places) diagnostic(d *diag.Diagnostic) diagnostic {
	out := diagnostic{Range: p.locate(d.At).Range, Severity: int(d.Severity) + 1, Source: "wgslgen", Message: d.Message}
	for _, note := range d.Notes {
		if note.At.File == nil {
			out.Message += "\nnote: " + note.Message
		} else {
			out.Related = append(out.Related, relatedInformation{p.locate(note.At), note.Message})
		}
	}
	if d.Help != "" {
		out.Message += "\nhelp: " + d.Help
	}
	return out
}
