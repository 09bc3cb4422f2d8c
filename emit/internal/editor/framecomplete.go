package editor

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/emit/internal/frame"
	"github.com/wgslgen/wgslgen/emit/internal/state"
	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/internal/ide"
	"github.com/wgslgen/wgslgen/internal/tomltree"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

var (
	booleans    = ide.Words(ide.Choice, "true", "false")
	booleanKeys = []string{"srgb", "resizable", "keep", "persistent", "input", "multisample", "encoded", "draw", "reverse", "features"}
	// lastOperand matches the last word of a view or of arithmetic, and the period before it.
	lastOperand = regexp.MustCompile(`(\.?)([\w[:^ascii:]]*)$`)
	quoted      = regexp.MustCompile(`["']([^"'\n]*)["']`)
)

func (f *frameFile) Complete(offset int32) ide.Completions {
	cursor, ok := tomltree.CursorAt(f.source.Text, offset)
	found := ide.Completions{Word: cursor.Word}
	switch {
	case !ok:
	case cursor.AtKey:
		found.Items = f.keys(cursor.Path, offset)
	default:
		found.Items = f.words(cursor.Path, offset)
		if found.Items == nil {
			found.Word, found.Items = f.operands(cursor)
		}
		for i := 0; !cursor.InString && i < len(found.Items); i++ {
			if c := &found.Items[i]; c.Text != "true" && c.Text != "false" {
				c.Text = `"` + c.Text + `"`
			}
		}
	}
	return found
}

// inPass returns a path without the keys that lead to a pass or to one of its pipelines, and the last of those.
func inPass(path []string) (table string, rest []string) {
	for len(path) > 0 && (path[0] == "pass" || path[0] == "pipelines" && table == "pass") {
		table, path = path[0], path[1:]
	}
	return table, path
}

func (f *frameFile) keys(path []string, offset int32) []ide.Completion {
	switch table, rest := inPass(path); {
	case len(rest) == 0:
		return ide.Words(ide.Key, frame.Keys(table)...)
	case table == "" && len(rest) == 2:
		return ide.Words(ide.Key, frame.Keys(rest[0])...)
	case table == "" || len(rest) > 1:
		return nil
	case rest[0] == "clear":
		return f.declared("targets")
	case rest[0] == "features":
		return ide.Words(ide.Choice, slices.Compact(slices.Sorted(slices.Values(f.project.Varying)))...)
	case slices.Contains(outputKeys, rest[0]):
		return f.ports("write", offset)
	case frame.Keys(rest[0]) != nil:
		return ide.Words(ide.Key, frame.Keys(rest[0])...)
	default:
		return f.ports(rest[0], offset)
	}
}

// words returns the choices for a value, or nil if it is a view or arithmetic.
func (f *frameFile) words(path []string, offset int32) []ide.Completion {
	table, rest := inPass(path)
	none, key := []ide.Completion{}, ""
	if len(rest) > 0 {
		key = rest[0]
	}
	if table == "" && len(rest) == 3 {
		key = rest[2]
	}
	switch {
	case table == "pipelines" && (key == "" || key == "name"):
		return append(none, f.pipelines()...)
	case slices.Contains(stageKeys, key):
		return append(none, f.project.stages(f.path, key)...)
	case key == "materials":
		return append(none, f.ports(key, offset)...)
	case slices.Contains(booleanKeys, key):
		return slices.Clone(booleans)
	case key == "format", key == "targets" && len(rest) == 2:
		return ide.Words(ide.Choice, slices.DeleteFunc(format.Names(), func(f desc.Format) bool { return format.Of(f).Compressed() })...)
	case table == "" && key == "mips":
		return ide.Words(ide.Choice, "all")
	case table == "" && key != "buffers" && key != "length" && !slices.Contains(viewKeys, key):
		return ide.Words(ide.Choice, frame.Choices(key)...)
	case slices.Contains(wordKeys, key):
		return ide.Words(ide.Choice, state.Values(key)...)
	}
	return nil
}

// operands completes a view, or arithmetic.
func (f *frameFile) operands(cursor tomltree.Cursor) (word diag.Span, items []ide.Completion) {
	typed := f.source.At(cursor.Word).Text()
	match := lastOperand.FindStringSubmatch(typed)
	word = diag.Span{Start: cursor.Word.End - int32(len(match[2])), End: cursor.Word.End}
	inView := !strings.Contains(typed, "(") || strings.HasSuffix(typed, ")."+match[2])
	inView = inView && slices.ContainsFunc(cursor.Path, func(key string) bool { return slices.Contains(viewKeys, key) })
	switch {
	case match[1] != "" && inView:
		views := frame.Views()
		for _, view := range slices.Sorted(maps.Keys(views)) {
			items = append(items, ide.Completion{Text: view, Kind: ide.Function, Detail: views[view]})
		}
		return word, items
	case match[1] != "":
		return word, ide.Words(ide.Member, "width", "height", "mips", "layers")
	case inView:
		return cursor.Word, f.declared("targets", "buffers", "samplers")
	}
	return word, f.declared("parameters", "targets")
}

// declared returns what some sections declare, and the screen.
func (f *frameFile) declared(sections ...string) (found []ide.Completion) {
	for _, section := range sections {
		for _, n := range items(f.root.Get(section)) {
			found = append(found, ide.Completion{Text: n.Key, Kind: kindIn(section), Detail: f.line(n.KeyAt)})
		}
	}
	return append(found, ide.Completion{Text: screen, Kind: ide.Resource})
}

func (f *frameFile) pipelines() (items []ide.Completion) {
	for _, m := range f.project.models() {
		for _, p := range m.Package.Pipelines {
			if !frame.IsFile(p.File) {
				items = append(items, ide.Completion{Text: p.Desc.Name, Kind: ide.Pipeline, Detail: p.File, Doc: p.Doc})
			}
		}
	}
	return distinct(items)
}

// ports returns what a table of the pass at an offset can connect. That pass may not parse, so its strings stand for its pipelines.
func (f *frameFile) ports(key string, offset int32) (items []ide.Completion) {
	before := f.source.Text[:offset]
	after, _, _ := strings.Cut(f.source.Text[offset:], "[[pass")
	words := quoted.FindAllStringSubmatch(before[strings.LastIndex(before, "[[pass")+1:]+after, -1)
	for _, m := range f.project.models() {
		var ports []port
		find := frame.Pipelines(f.path, m.Folder, m.Package)
		for _, word := range words {
			if p := find(word[1]); p != nil {
				ports = append(ports, portsOf(p.Stages()...)...)
			}
			for _, s := range m.Package.Stages {
				if file, entry, ok := strings.Cut(word[1], ":"); ok && s.Entry == entry && s.File == f.project.find(f.path, file) {
					ports = append(ports, portsOf(s)...)
				}
			}
		}
		for _, p := range ports {
			if slices.Contains(p.keys, key) {
				items = append(items, ide.Completion{Text: p.Name, Kind: ide.Variable})
			}
		}
	}
	return distinct(items)
}
