package frame

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/wgslgen/wgslgen/emit/internal/model"
	"github.com/wgslgen/wgslgen/emit/internal/state"
	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/internal/tomltree"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// A File is a frame file that has been parsed.
type File struct {
	Path string

	root  *node
	pairs map[*node]*model.Pair
	shown *desc.Stage // set if no one wrote the file, and it only shows this stage's pipeline
}

type node = tomltree.Node

// Read parses the frame file at a path in fsys, which messages call name. Faults in it are a diag.List.
func Read(fsys fs.FS, path, name string) (*File, error) {
	root, err := tomltree.Read(fsys, path, name)
	if err != nil {
		return nil, err
	}
	return &File{Path: path, root: root, pairs: map[*node]*model.Pair{}}, nil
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
	for line := range strings.Lines(f.root.At.File.Text) {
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
	if list := table.Get("pipelines"); list != nil {
		for _, entry := range list.Items {
			pair := &model.Pair{File: f.Path, At: entry.At}
			for _, key := range stageKeys {
				if n := entry.Get(key); n != nil && n.Kind == unstable.String {
					pair.Stages = append(pair.Stages, state.Setting{Key: key, Value: n.Text, KeyAt: n.KeyAt, ValueAt: n.At})
				}
			}
			if n := entry.Get("name"); n != nil && n.Kind == unstable.String {
				pair.Name = n.Text
			}
			if pair.Stages != nil {
				f.pairs[entry], pairs = pair, append(pairs, pair)
			}
		}
	}
	if list := table.Get("pass"); list != nil {
		for _, pass := range list.Items {
			pairs = append(pairs, f.pairsIn(pass)...)
		}
	}
	return pairs
}
