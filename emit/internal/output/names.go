package output

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strings"

	"github.com/wgslgen/wgslgen/emit/internal/naming"
)

// The starts of the comments that Names reads.
const (
	SourceLine   = "Source: "
	DisputedLine = "A directive keeps this name from another declaration: "
)

// ValuePrefix starts the name of a descriptor's value, which is in the file of its source while the descriptor is in the shared one.
const ValuePrefix = "valueOf"

// Names returns what the generated files in a folder declare.
// It returns none if the files are just those of current.
func Names(dir string, current map[string][]byte) (names map[string]naming.Former) {
	entries, _ := os.ReadDir(dir) // a folder that cannot be read is reported when it is written
	contents, changed := map[string][]byte{}, false
	for _, entry := range entries {
		if name := entry.Name(); isGeneratedName(name) {
			contents[name], _ = readOwn(filepath.Join(dir, name), entry)
			changed = changed || !bytes.Equal(contents[name], current[name])
		}
	}
	if !changed && len(contents) == len(current) {
		return nil
	}
	names = map[string]naming.Former{}
	for _, content := range contents {
		file, err := parser.ParseFile(token.NewFileSet(), "", append([]byte{}, content...), parser.SkipObjectResolution)
		if err != nil {
			continue
		}
		source := ""
		if rest, ok := bytes.CutPrefix(content, []byte(Header+"\n// "+SourceLine)); ok {
			line, _, _ := bytes.Cut(rest, []byte("\n"))
			source = string(line)
		}
		for _, d := range file.Decls {
			for _, name := range declaredBy(d) {
				names[name.Name] = naming.Former{Home: source}
			}
		}
	}
	for name, former := range names {
		if exported, ok := strings.CutPrefix(name, ValuePrefix); ok {
			names[exported] = former
		}
	}
	for line := range bytes.Lines(contents[SharedFile]) {
		if rest, ok := bytes.CutPrefix(line, []byte("// "+DisputedLine)); ok {
			name := string(bytes.TrimSpace(rest))
			names[name] = naming.Former{Home: names[name].Home, Disputed: true}
		}
	}
	return names
}

func declaredBy(d ast.Decl) (names []*ast.Ident) {
	switch d := d.(type) {
	case *ast.FuncDecl:
		if d.Recv == nil {
			names = append(names, d.Name)
		}
	case *ast.GenDecl:
		for _, spec := range d.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				names = append(names, spec.Name)
			case *ast.ValueSpec:
				names = append(names, spec.Names...)
			}
		}
	}
	return names
}
