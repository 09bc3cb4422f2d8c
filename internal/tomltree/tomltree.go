// Package tomltree reads TOML into a tree that keeps the order and the place of each key and value.
package tomltree

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/wgslgen/wgslgen/internal/diag"
)

const (
	maxFileSize = 256 << 10
	maxNesting  = 16 // of tables and arrays
)

// A Node is a TOML value, with its key if it is in a table.
type Node struct {
	Kind      unstable.Kind // Table, Array or that of a scalar
	Key, Text string
	KeyAt, At diag.Location
	Items     []*Node

	byKey map[string]*Node
	depth int
}

// Get returns an entry of a table, or nil.
func (n *Node) Get(key string) *Node {
	if n == nil {
		return nil
	}
	return n.byKey[key]
}

// Read parses the file at a path in fsys, which messages call name, and returns its root table.
// Faults in it are a diag.List. A byte-order mark or CRLF makes no difference.
func Read(fsys fs.FS, path, name string) (*Node, error) {
	info, err := fs.Stat(fsys, path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", name)
	case info.Size() > maxFileSize:
		return nil, fmt.Errorf("%s has %d bytes, past the limit of %d KiB", name, info.Size(), maxFileSize>>10)
	}
	data, err := fs.ReadFile(fsys, path)
	if err != nil {
		return nil, err
	}
	return Parse(name, string(data))
}

// Parse is Read for a file's text.
func Parse(name, text string) (*Node, error) {
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
	b := &treeBuilder{source: diag.NewFile(name, text)}
	if fault := b.parse(); fault != nil {
		return nil, diag.List{fault}
	}
	return b.root, nil
}

type treeBuilder struct {
	source  *diag.File
	root    *Node
	lastKey diag.Location
	tooDeep *diag.Diagnostic
}

func (b *treeBuilder) span(start, end int) diag.Location {
	return b.source.At(diag.Span{Start: int32(start), End: int32(min(end, len(b.source.Text)))})
}

// parse has the decoder judge the file, and then builds a tree that keeps order and places.
func (b *treeBuilder) parse() *diag.Diagnostic {
	data := []byte(b.source.Text)
	b.root = &Node{Kind: unstable.Table, At: b.span(0, 0), KeyAt: b.span(0, 0)}
	if err := toml.Unmarshal(data, new(map[string]any)); err != nil {
		return b.syntaxFault(err)
	}
	var parser unstable.Parser
	parser.Reset(data)
	for table := b.root; parser.NextExpression() && b.tooDeep == nil; {
		switch e := parser.Expression(); e.Kind {
		case unstable.KeyValue:
			b.fill(b.descend(table, e.Key()), e.Value())
		case unstable.Table:
			table = b.descend(b.root, e.Key())
		case unstable.ArrayTable:
			list := b.descend(b.root, e.Key())
			list.Kind = unstable.Array
			table = b.add(list, "", b.lastKey)
		}
	}
	return b.tooDeep
}

func (b *treeBuilder) syntaxFault(err error) *diag.Diagnostic {
	offset := 0
	if placed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := placed.Position()
		for range line - 1 {
			offset += strings.IndexByte(b.source.Text[offset:], '\n') + 1
		}
		offset = min(offset+column-1, len(b.source.Text))
	}
	message := strings.TrimPrefix(err.Error(), "toml: ")
	if r, size := utf8.DecodeRuneInString(b.source.Text[offset:]); size > 1 { // the decoder names only its first byte
		message = strings.Replace(message, fmt.Sprintf("%#U", b.source.Text[offset]), fmt.Sprintf("%#U", r), 1)
	}
	return diag.Errorf(b.span(offset, offset), "%s", message)
}

func (b *treeBuilder) place(r unstable.Range) diag.Location {
	return b.span(int(r.Offset), int(r.Offset+r.Length))
}

// add adds an empty table to a table or an array.
func (b *treeBuilder) add(parent *Node, key string, at diag.Location) *Node {
	n := &Node{Kind: unstable.Table, Key: key, KeyAt: at, At: at, depth: parent.depth + 1}
	if n.depth > maxNesting && b.tooDeep == nil {
		b.tooDeep = diag.Errorf(at, "tables and arrays are nested past the limit of %d", maxNesting)
	}
	parent.Items = append(parent.Items, n)
	if parent.Kind == unstable.Array {
		n.Key = parent.Key // for messages
		return n
	}
	if parent.byKey == nil {
		parent.byKey = map[string]*Node{}
	}
	parent.byKey[key] = n
	return n
}

// descend follows a dotted key, through the last table of each array on the way.
func (b *treeBuilder) descend(n *Node, key unstable.Iterator) *Node {
	for key.Next() {
		if n.Kind == unstable.Array && len(n.Items) > 0 {
			n = n.Items[len(n.Items)-1]
		}
		name := string(key.Node().Data)
		b.lastKey = b.place(key.Node().Raw)
		if n.Get(name) == nil {
			b.add(n, name, b.lastKey)
		}
		n = n.Get(name)
	}
	return n
}

func (b *treeBuilder) fill(n *Node, value *unstable.Node) {
	if value.Raw.Length > 0 {
		n.At = b.place(value.Raw)
	}
	if value.Kind != unstable.InlineTable {
		n.Kind, n.Text = value.Kind, string(value.Data)
	}
	if n.Kind == unstable.String && len(n.At.Text()) == len(n.Text)+2 { // mark what is inside the quotes
		n.At.Start, n.At.End = n.At.Start+1, n.At.End-1
	}
	for children := value.Children(); children.Next() && b.tooDeep == nil; {
		if child := children.Node(); n.Kind == unstable.Array {
			b.fill(b.add(n, "", n.At), child)
		} else {
			b.fill(b.descend(n, child.Key()), child.Value())
		}
	}
}
