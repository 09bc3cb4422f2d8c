package editor

import (
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/internal/ide"
	"github.com/wgslgen/wgslgen/internal/tomltree"
)

// A frameFile is an ide.File.
type frameFile struct {
	project *Project
	path    string
	source  *diag.File
	root    *tomltree.Node // of the lines that parse
	names   func() []ide.Name
}

// sections lists the tables that declare names.
var sections = []string{"parameters", "targets", "buffers", "samplers"}

func (p *Project) openFrame(path string) ide.File {
	if info, err := fs.Stat(p.FS(), path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	data, err := fs.ReadFile(p.FS(), path)
	if err != nil {
		return nil
	}
	f := &frameFile{project: p, path: path}
	f.source, f.root = tomltree.Salvage(p.Filename(path), string(data))
	f.names = sync.OnceValue(f.findNames)
	return f
}

func (f *frameFile) Source() *diag.File    { return f.source }
func (f *frameFile) Names() []ide.Name     { return f.names() }
func (f *frameFile) CallAt(int32) ide.Call { return ide.Call{} }
func (f *frameFile) Hints() []ide.Hint     { return nil }
func (f *frameFile) Inactive() []diag.Span { return nil }
func (f *frameFile) AfterImports() int32   { return 0 }

// items returns those of a node, which may be nil.
func items(n *tomltree.Node) []*tomltree.Node {
	if n == nil {
		return nil
	}
	return n.Items
}

// unquoted returns the place of a key without its quotes.
func unquoted(n *tomltree.Node) diag.Location {
	at := n.KeyAt
	if len(at.Text()) == len(n.Key)+2 {
		at.Start, at.End = at.Start+1, at.End-1
	}
	return at
}

func kindIn(section string) ide.Kind {
	if section == "parameters" {
		return ide.Constant
	}
	return ide.Resource
}

func (f *frameFile) line(at diag.Location) string {
	return strings.TrimSpace(f.source.At(f.source.LineSpan(at.Line())).Text())
}

func (f *frameFile) Outline() (symbols []ide.Symbol) {
	for _, section := range sections {
		for _, n := range items(f.root.Get(section)) {
			if n.Key != "" {
				symbols = append(symbols, ide.Symbol{Name: n.Key, Detail: strings.TrimSuffix(section, "s"), Kind: kindIn(section), At: n.KeyAt.Span, Whole: n.KeyAt.Span})
			}
		}
	}
	symbols = append(symbols, passSymbols(f.root)...)
	slices.SortStableFunc(symbols, func(a, b ide.Symbol) int { return cmp.Compare(a.At.Start, b.At.Start) })
	return symbols
}

func passSymbols(table *tomltree.Node) (symbols []ide.Symbol) {
	for _, pass := range items(table.Get("pass")) {
		s := ide.Symbol{Name: "pass", Detail: "pass", Kind: ide.Pass, At: pass.At.Span, Whole: extent(pass), Children: passSymbols(pass)}
		candidates := []*tomltree.Node{pass.Get("name")}
		for _, entry := range items(pass.Get("pipelines")) {
			candidates = append(candidates, entry, entry.Get("name"))
		}
		if i := slices.IndexFunc(candidates, func(n *tomltree.Node) bool { return n != nil && strings.TrimSpace(n.Text) != "" }); i >= 0 {
			s.Name, s.At = candidates[i].Text, candidates[i].At.Span
		}
		symbols = append(symbols, s)
	}
	return symbols
}

func extent(n *tomltree.Node) diag.Span {
	s := n.At.Span
	for _, item := range n.Items {
		inner := extent(item)
		s = diag.Span{Start: min(s.Start, inner.Start), End: max(s.End, inner.End)}
	}
	return s
}

func (f *frameFile) Describe(name ide.Name) ide.Description {
	if name.Declared.File == nil {
		return ide.Description{Facts: "This is the image that the frame is rendered to."}
	}
	d := ide.Description{Code: f.line(name.Declared)}
	for _, m := range f.project.models() {
		for _, frame := range m.Frames {
			for _, r := range frame.Resources {
				if frame.Path == f.path && r.Name == name.Of.Name && name.Kind == ide.Resource && token.IsExported(r.Field) && d.Go == "" {
					d.Doc, d.Go = r.Doc, frame.Name+"."+r.Field
					if r.Input {
						d.Go = frame.Inputs + "." + r.Field
					}
				}
			}
			for _, v := range frame.Parameters {
				if frame.Path == f.path && v.Name == name.Of.Name && name.Kind == ide.Constant && d.Go == "" {
					d.Doc, d.Go = v.Doc, frame.Inputs+"."+v.Field
				}
			}
		}
	}
	return d
}

func (f *frameFile) CheckName(_ ide.Name, spelling string) error {
	if !token.IsIdentifier(spelling) {
		return fmt.Errorf("arithmetic could not name `%s`: use letters, digits and underscores, and no keyword of Go", spelling)
	} else if spelling == screen {
		return errors.New("`screen` is the image that the frame is rendered to")
	}
	return nil
}

const screen = "screen"
