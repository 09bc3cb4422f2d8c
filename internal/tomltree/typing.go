package tomltree

import (
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/wgslgen/wgslgen/internal/diag"
)

// maxTrials bounds how often Salvage parses a text or a part of it.
const maxTrials = 200

// Salvage returns a file that is being typed, and the tree of those of its lines that parse. The tree is nil if too few do.
func Salvage(name, text string) (*diag.File, *Node) {
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
	source, kept := diag.NewFile(name, text), []byte(text)
	for trials := 0; trials < maxTrials && len(text) <= maxFileSize; trials++ {
		b := &treeBuilder{source: diag.NewFile(name, string(kept))}
		fault := b.parse()
		if fault == nil {
			return source, b.root
		}
		// What is at fault starts on the last line that all before it parses without.
		start := strings.LastIndexByte(strings.TrimRight(string(kept[:min(int(fault.At.Start)+1, len(kept))]), " \n"), '\n') + 1
		for ; start > 0 && trials < maxTrials && toml.Unmarshal(kept[:start], new(map[string]any)) != nil; trials++ {
			start = strings.LastIndexByte(text[:start-1], '\n') + 1
		}
		for i := start; i < len(kept) && kept[i] != '\n'; i++ {
			kept[i] = ' '
		}
	}
	return source, nil
}

// A Cursor is what the text before an offset says about the word that is written there.
type Cursor struct {
	Word     diag.Span // up to the offset, and without a quote
	Path     []string  // the keys that lead to it
	AtKey    bool
	InString bool
}

// A word takes all that is not ASCII, since the tables of \pL would slow every start of the command.
var token = regexp.MustCompile(`#.*|"(?:[^"\\\n]|\\.)*"?|'[^'\n]*'?|[\w[:^ascii:]-]+|\n\[\[|\S|\n`)

// A level is the file's current table, or an inline table or an array within that.
type level struct {
	keys    []string
	isArray bool
	atValue bool
}

// CursorAt returns the cursor at an offset. It reports false in a comment, and just after a string.
func CursorAt(text string, offset int32) (c Cursor, ok bool) {
	tokens := token.FindAllString(text[:offset], -1)
	c.Word = diag.Span{Start: offset, End: offset}
	if n := len(tokens); n > 0 && strings.HasSuffix(text[:offset], tokens[n-1]) {
		last := tokens[n-1]
		c.InString = strings.ContainsAny(last[:1], `"'`)
		if last[0] == '#' || c.InString && len(last) > 1 && last[len(last)-1] == last[0] {
			return c, false
		}
		if c.InString || isWord(last) {
			c.Word.Start, tokens = offset-int32(len(strings.TrimLeft(last, `"'`))), tokens[:n-1]
		}
	}
	var table []string
	levels, inHeader := []level{{}}, false
	for _, t := range tokens {
		switch top := &levels[len(levels)-1]; {
		case t == "\n[[", t == "[" && len(levels) == 1 && !top.atValue:
			levels, table, inHeader = []level{{}}, nil, true
		case t == "\n" && len(levels) == 1:
			if inHeader {
				table = top.keys
			}
			levels, inHeader = []level{{}}, false
		case t == "[", t == "{":
			levels = append(levels, level{isArray: t == "[", atValue: t == "["})
		case (t == "]" || t == "}") && len(levels) > 1:
			levels = levels[:len(levels)-1]
		case t == "=":
			top.atValue = true
		case t == "," && !top.isArray:
			*top = level{}
		case !top.atValue && (isWord(t) || strings.ContainsAny(t[:1], `"'`)):
			top.keys = append(top.keys, strings.Trim(t, `"'`))
		}
	}
	c.Path, c.AtKey = slices.Clone(table), !levels[len(levels)-1].atValue
	for _, l := range levels {
		c.Path = append(c.Path, l.keys...)
	}
	return c, true
}

var isWord = regexp.MustCompile(`^[\w[:^ascii:]-]`).MatchString
