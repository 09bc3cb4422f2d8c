package lsp

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/emit"
	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/internal/ide"
)

func (r *request) prepareRename() (*textRange, error) {
	name, err := r.renamable()
	if err != nil {
		return nil, err
	}
	return new(r.text.rangeOf(name.At.Span)), nil
}

func (r *request) renamable() (ide.Name, error) {
	name, ok := r.name()
	switch {
	case !ok:
		return name, errors.New("there is no name here")
	case r.project.draft.Open(name.Of.File) == nil:
		return name, fmt.Errorf("no shader or frame file declares `%s`", name.At.Text())
	case name.Kind == ide.Module:
		return name, fmt.Errorf("`%s` is the name of a file", name.At.Text())
	case name.Respell != nil && name.At.Text() != name.Of.Name:
		return name, fmt.Errorf("`%s` is named after `%s` of %s: rename that", name.At.Text(), name.Of.Name, filepath.Base(name.Of.File))
	}
	return name, nil
}

// A change gives one name another spelling.
type change struct {
	ide.Name
	text string
}

func (r *request) rename() (*workspaceEdit, error) {
	name, err := r.renamable()
	if err != nil {
		return nil, err
	}
	if err := r.declarer(name).CheckName(name, r.params.NewName); err != nil {
		return nil, err
	}
	r.edited("") // an edit must not rest on what was read from the disk earlier
	drafts := r.drafts()
	before := mentions(drafts, name.Of)
	changes, err := changesFor(before, name, r.params.NewName)
	if err == nil {
		err = r.tryOut(drafts, before, changes)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot rename `%s` to `%s`: %w", name.At.Text(), r.params.NewName, err)
	}
	edit := &workspaceEdit{map[string][]textEdit{}}
	for _, c := range changes {
		at := r.locate(c.At)
		edit.Changes[at.URI] = append(edit.Changes[at.URI], textEdit{at.Range, c.text})
	}
	return edit, nil
}

// changesFor respells the mentions that are spelt as the name at the cursor. So what `as` has named in an import is renamed apart.
func changesFor(mentions []ide.Name, name ide.Name, spelling string) (changes []change, _ error) {
	isOwn := name.At.Text() == name.Of.Name
	for _, n := range mentions {
		c := change{n, spelling}
		switch {
		case n.Implied && isOwn:
			return nil, fmt.Errorf("%s connects it by its name: first write that out, in `read` or `write`", place(n.At))
		case n.Respell != nil && isOwn:
			c.text = n.Respell(spelling)
		case n.Implied || n.Respell != nil || n.At.Text() != name.At.Text():
			continue
		}
		if n.Shared {
			return nil, fmt.Errorf("at %s it also names something else, for another pipeline or under other features", place(n.At))
		}
		if isDependency(n.At.Filename()) {
			return nil, fmt.Errorf("%s belongs to an installed package, or is read-only", n.At.Filename())
		}
		changes = append(changes, c)
	}
	return changes, nil
}

func place(at diag.Location) string { return fmt.Sprint(filepath.Base(at.Filename()), ":", at.Line()) }

func isDependency(file string) bool {
	info, err := os.Stat(file)
	return err == nil && info.Mode()&0o200 == 0 || slices.Contains(strings.Split(filepath.ToSlash(file), "/"), "node_modules")
}

// tryOut makes the changes in new drafts. The same places must name the thing there, and nothing may have broken.
func (r *request) tryOut(drafts []*emit.Draft, before []ide.Name, changes []change) error {
	if len(changes) == 0 {
		return errors.New("the file has changed on the disk")
	}
	texts, renamed := r.unsaved(), make([]*emit.Draft, len(drafts))
	for i, c := range slices.Backward(changes) {
		file := c.At.Filename()
		if i == len(changes)-1 || changes[i+1].At.Filename() != file {
			texts[file] = c.At.File.Text
		}
		texts[file] = texts[file][:c.At.Start] + c.text + texts[file][c.At.End:]
	}
	for i, p := range r.allProjects() {
		renamed[i] = emit.NewDraft(p.dir, p.options, texts)
	}
	moved := func(at diag.Location) int32 {
		start := at.Start
		for _, c := range changes {
			if c.At.Filename() == at.Filename() && c.At.End <= at.Start {
				start += int32(len(c.text) - len(c.At.Text()))
			}
		}
		return start
	}
	for i, draft := range drafts {
		if fault := newError(draft, renamed[i]); fault != nil {
			return fmt.Errorf("%s: %s", place(fault.At), fault.Message)
		}
	}
	var after []ide.Name
	for _, draft := range renamed {
		if file := draft.Open(changes[0].At.Filename()); file != nil && after == nil {
			if name, ok := nameAt(file, moved(changes[0].At)); ok {
				after = mentions(renamed, name.Of)
			}
		}
	}
	for i := range max(len(before), len(after)) {
		switch {
		case i == len(after):
			return fmt.Errorf("the name at %s would mean something else", place(before[i].At))
		case i == len(before) || before[i].At.Filename() != after[i].At.Filename() || moved(before[i].At) != after[i].At.Start:
			return fmt.Errorf("it would clash with another use of that name, near %s", place(after[i].At))
		}
	}
	return nil
}

// newError returns an error of a draft on a line where an earlier draft has none. A rename leaves lines where they are.
func newError(earlier, draft *emit.Draft) *diag.Diagnostic {
	had, _ := earlier.Vet("") // the vetters report a failure
	has, _ := draft.Vet("")
	for _, d := range has {
		sameLine := func(old *diag.Diagnostic) bool {
			return old.At.Filename() == d.At.Filename() && old.At.Line() == d.At.Line()
		}
		if d.Severity == diag.Error && !slices.ContainsFunc(had, sameLine) {
			return d
		}
	}
	return nil
}
