package lsp

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// A document is a file that is open in the editor.
type document struct {
	uri     string
	version int
	text    string
}

// A workspace is a folder that the editor has open. It may reach that through a symbolic link, but the generator names
// the files of a package by their real paths. So the server does so throughout, or a file would have two names.
type workspace struct{ real, spelt string }

func workspaceAt(uri string) workspace {
	spelt := pathOf(uri)
	real, _ := filepath.EvalSymlinks(spelt) // a folder that does not exist has no other name
	return workspace{cmp.Or(real, spelt), spelt}
}

// moved returns the name that a file of one folder has in another, and reports whether it is of that folder.
func moved(file, from, to string) (string, bool) {
	path, _ := filepath.Rel(from, file) // it fails only where Holds does
	return filepath.Join(to, path), Holds(from, file)
}

// fileOf returns the name of the file at a URI.
func (s *server) fileOf(uri string) string {
	file := pathOf(uri)
	for _, w := range s.workspaces {
		if real, ok := moved(file, w.spelt, w.real); ok {
			return real
		}
	}
	return file
}

// pathOf returns the path in a URI. A buffer that has none is a shader alone in a folder that does not exist.
func pathOf(uri string) string {
	u, err := url.Parse(uri)
	if err != nil || u.Scheme != "file" {
		return filepath.Join(os.DevNull+"-"+url.QueryEscape(uri), "untitled.wgsl")
	}
	file := filepath.FromSlash(u.Path)
	if drive := strings.TrimPrefix(file, `\`); filepath.VolumeName(drive) != "" {
		file = strings.ToUpper(drive[:1]) + drive[1:] // editors differ in its case
	} else if u.Host != "" && u.Host != "localhost" {
		file = filepath.FromSlash("//"+u.Host) + file
	}
	return filepath.Clean(file)
}

// uriOf returns the URI of a file, spelt as the editor does if it is open.
func (s *server) uriOf(file string) string {
	if doc := s.documents[file]; doc != nil {
		return doc.uri
	}
	for _, w := range s.workspaces {
		if spelt, ok := moved(file, w.real, w.spelt); ok {
			file = spelt
			break
		}
	}
	u := url.URL{Scheme: "file", Path: filepath.ToSlash(file)}
	if share, ok := strings.CutPrefix(u.Path, "//"); ok {
		u.Host, u.Path, _ = strings.Cut(share, "/")
	}
	u.Path = "/" + strings.TrimPrefix(u.Path, "/")
	return u.String()
}

func (s *server) didOpen(p *documentParams) error {
	file := s.fileOf(p.TextDocument.URI)
	s.documents[file] = &document{p.TextDocument.URI, p.TextDocument.Version, p.TextDocument.Text}
	s.relocate()
	s.edited(file)
	return nil
}

func (s *server) didChange(p *documentParams) error {
	file := s.fileOf(p.TextDocument.URI)
	doc := s.documents[file]
	if doc == nil {
		return fmt.Errorf("%s is not open", p.TextDocument.URI)
	}
	for _, change := range p.ContentChanges {
		if change.Range == nil {
			doc.text = change.Text
			continue
		}
		span := newMapper(doc.text, s.encoding, true).spanOf(*change.Range)
		doc.text = doc.text[:span.Start] + change.Text + doc.text[span.End:]
	}
	doc.version = p.TextDocument.Version
	s.edited(file)
	return nil
}

func (s *server) didClose(p *documentParams) error {
	delete(s.documents, s.fileOf(p.TextDocument.URI))
	return s.didChangeDisk(p)
}

// didChangeDisk is for any sign that files or settings may have changed.
func (s *server) didChangeDisk(*documentParams) error {
	s.relocate()
	s.edited("")
	return nil
}

// unsaved returns the text of each open file.
func (s *server) unsaved() map[string]string {
	texts := make(map[string]string, len(s.documents))
	for file, doc := range s.documents {
		texts[file] = doc.text
	}
	return texts
}
