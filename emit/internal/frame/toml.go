package frame

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/wgslgen/wgslgen/emit/internal/model"
	"github.com/wgslgen/wgslgen/emit/internal/state"
	"github.com/wgslgen/wgslgen/internal/diag"
)

// A File is a frame file that has been parsed.
type File struct {
	Path string

	source *diag.File
	root   *node
	pairs  map[*node]*model.Pair
}

// A node is a TOML value, with its key if it is in a table.
type node struct {
	kind      unstable.Kind // Table, Array or that of a scalar
	key, text string
	keyAt, at diag.Location
	items     []*node
	byKey     map[string]*node
	depth     int
}

// get returns an entry of a table, or nil.
func (n *node) get(key string) *node {
	if n == nil {
		return nil
	}
	return n.byKey[key]
}

// Read parses the frame file at a path in fsys, which messages call name. Faults in it are a diag.List.
func Read(fsys fs.FS, path, name string) (*File, error) {
	info, err := fs.Stat(fsys, path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", name)
	case info.Size() > maxFileSize:
		return nil, fmt.Errorf("%s has %d bytes, past the limit of %d KiB for a frame file", name, info.Size(), maxFileSize>>10)
	}
	data, err := fs.ReadFile(fsys, path)
	if err != nil {
		return nil, err
	}
	text := strings.ReplaceAll(strings.TrimPrefix(string(data), "\ufeff"), "\r\n", "\n")
	f := &File{Path: path, source: diag.NewFile(name, text), pairs: map[*node]*model.Pair{}}
	if fault := f.parse(); fault != nil {
		return nil, diag.List{fault}
	}
	return f, nil
}

func (f *File) span(start, end int) diag.Location {
	return f.source.At(diag.Span{Start: int32(start), End: int32(min(end, len(f.source.Text)))})
}

// parse has the decoder judge the file, and then builds a tree that keeps order and places.
func (f *File) parse() *diag.Diagnostic {
	data := []byte(f.source.Text)
	f.root = &node{kind: unstable.Table, at: f.span(0, 0), keyAt: f.span(0, 0)}
	if err := toml.Unmarshal(data, new(map[string]any)); err != nil {
		return f.syntaxFault(err)
	}
	var parser unstable.Parser
	parser.Reset(data)
	b := &treeBuilder{File: f}
	for table := f.root; parser.NextExpression() && b.tooDeep == nil; {
		switch e := parser.Expression(); e.Kind {
		case unstable.KeyValue:
			b.fill(b.descend(table, e.Key()), e.Value())
		case unstable.Table:
			table = b.descend(f.root, e.Key())
		case unstable.ArrayTable:
			list := b.descend(f.root, e.Key())
			list.kind = unstable.Array
			table = b.add(list, "", b.lastKey)
		}
	}
	return b.tooDeep
}

func (f *File) syntaxFault(err error) *diag.Diagnostic {
	offset := 0
	if placed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := placed.Position()
		for range line - 1 {
			offset += strings.IndexByte(f.source.Text[offset:], '\n') + 1
		}
		offset = min(offset+column-1, len(f.source.Text))
	}
	message := strings.TrimPrefix(err.Error(), "toml: ")
	if r, size := utf8.DecodeRuneInString(f.source.Text[offset:]); size > 1 { // the decoder names only its first byte
		message = strings.Replace(message, fmt.Sprintf("%#U", f.source.Text[offset]), fmt.Sprintf("%#U", r), 1)
	}
	return diag.Errorf(f.span(offset, offset), "%s", message)
}

type treeBuilder struct {
	*File
	lastKey diag.Location
	tooDeep *diag.Diagnostic
}

func (b *treeBuilder) place(r unstable.Range) diag.Location {
	return b.span(int(r.Offset), int(r.Offset+r.Length))
}

// add adds an empty table to a table or an array.
func (b *treeBuilder) add(parent *node, key string, at diag.Location) *node {
	n := &node{kind: unstable.Table, key: key, keyAt: at, at: at, depth: parent.depth + 1}
	if n.depth > maxNesting && b.tooDeep == nil {
		b.tooDeep = diag.Errorf(at, "tables and arrays are nested past the limit of %d", maxNesting)
	}
	if parent.items = append(parent.items, n); parent.kind == unstable.Array {
		n.key = parent.key // for messages
		return n
	}
	if parent.byKey == nil {
		parent.byKey = map[string]*node{}
	}
	parent.byKey[key] = n
	return n
}

// descend follows a dotted key, through the last table of each array on the way.
func (b *treeBuilder) descend(n *node, key unstable.Iterator) *node {
	for key.Next() {
		if n.kind == unstable.Array && len(n.items) > 0 {
			n = n.items[len(n.items)-1]
		}
		name := string(key.Node().Data)
		if b.lastKey = b.place(key.Node().Raw); n.get(name) == nil {
			b.add(n, name, b.lastKey)
		}
		n = n.get(name)
	}
	return n
}

func (b *treeBuilder) fill(n *node, value *unstable.Node) {
	if value.Raw.Length > 0 {
		n.at = b.place(value.Raw)
	}
	if value.Kind != unstable.InlineTable {
		n.kind, n.text = value.Kind, string(value.Data)
	}
	if n.kind == unstable.String && len(n.at.Text()) == len(n.text)+2 { // mark what is inside the quotes
		n.at.Start, n.at.End = n.at.Start+1, n.at.End-1
	}
	for children := value.Children(); children.Next() && b.tooDeep == nil; {
		if child := children.Node(); n.kind == unstable.Array {
			b.fill(b.add(n, "", n.at), child)
		} else {
			b.fill(b.descend(n, child.Key()), child.Value())
		}
	}
}

// comment returns the comment on the lines just above a key, if that is the first on its line.
func comment(at diag.Location) string {
	before := at.File.Text[at.File.LineSpan(at.Line()).Start:at.Start]
	if strings.ContainsAny(before, "={,") {
		return ""
	}
	var lines []string
	for line := at.Line() - 1; line > 0; line-- {
		text, ok := strings.CutPrefix(strings.TrimSpace(at.File.At(at.File.LineSpan(line)).Text()), "#")
		if !ok {
			break
		}
		lines = append(lines, strings.TrimPrefix(text, " "))
	}
	slices.Reverse(lines)
	return strings.Join(lines, "\n")
}

// heading returns the comment that starts the file.
func (f *File) heading() string {
	var lines []string
	for line := range strings.Lines(f.source.Text) {
		text, ok := strings.CutPrefix(strings.TrimSpace(line), "#")
		if !ok {
			break
		}
		lines = append(lines, strings.TrimPrefix(text, " "))
	}
	return strings.Join(lines, "\n")
}

// Pairs returns the stages that the file pairs, for the model to make pipelines of.
func (f *File) Pairs() []*model.Pair { return f.pairsIn(f.root) }

func (f *File) pairsIn(table *node) (pairs []*model.Pair) {
	if list := table.get("pipelines"); list != nil {
		for _, entry := range list.items {
			pair := &model.Pair{File: f.Path, At: entry.at}
			for _, key := range stageKeys {
				if n := entry.get(key); n != nil && n.kind == unstable.String {
					pair.Stages = append(pair.Stages, state.Setting{Key: key, Value: n.text, KeyAt: n.keyAt, ValueAt: n.at})
				}
			}
			if n := entry.get("name"); n != nil && n.kind == unstable.String {
				pair.Name = n.text
			}
			if pair.Stages != nil {
				f.pairs[entry], pairs = pair, append(pairs, pair)
			}
		}
	}
	if list := table.get("pass"); list != nil {
		for _, pass := range list.items {
			pairs = append(pairs, f.pairsIn(pass)...)
		}
	}
	return pairs
}
