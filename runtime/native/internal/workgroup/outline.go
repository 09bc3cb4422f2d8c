package workgroup

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

// module is the little that zeroing must know of a module that is known to be
// valid. Types and expressions stay text. A program that ships links no WGSL
// front end, so that is not used here.
type module struct {
	variables     map[string]string // in the workgroup address space, to their types
	aliases       map[string]string
	structs       map[string][]field
	functions     []*function
	functionNamed map[string]*function
}

// field is a member or a parameter.
type field struct{ attributes, name, typ string }

type function struct {
	attributes, body     string
	parameters           []field
	parametersAt, bodyAt int // just inside the brackets
}

const name = `[\w\x{80}-\x{10FFFF}]+`

var (
	variableDeclaration = regexp.MustCompile(`^ *var *< *workgroup[ ,]*> *(` + name + `) *: *(.*?) *;$`)
	aliasDeclaration    = regexp.MustCompile(`^ *alias +(` + name + `) *= *(.*?) *;$`)
	structHead          = regexp.MustCompile(`^ *struct +(` + name + `) *\{`)
	functionHead        = regexp.MustCompile(`^((?:[^{]*?[ )])?)fn +(` + name + `) *\(`)
	fieldDeclaration    = regexp.MustCompile(`^(.*?)(` + name + `) *: *(.*)$`)
)

func outline(source string) *module {
	m := &module{
		variables: map[string]string{}, aliases: map[string]string{},
		structs: map[string][]field{}, functionNamed: map[string]*function{},
	}
	text, start, depth := flatten(source), 0, 0
	for i, c := range []byte(text) {
		switch c {
		case '{':
			depth++
		case '}':
			depth--
		}
		if depth == 0 && (c == ';' || c == '}') {
			m.declare(text[start:i+1], start)
			start = i + 1
		}
	}
	return m
}

func (m *module) declare(text string, at int) {
	if match := variableDeclaration.FindStringSubmatch(text); match != nil {
		m.variables[match[1]] = match[2]
	} else if match := aliasDeclaration.FindStringSubmatch(text); match != nil {
		m.aliases[match[1]] = match[2]
	} else if match := structHead.FindStringSubmatch(text); match != nil {
		m.structs[match[1]] = fields(text[len(match[0]):])
	} else if match := functionHead.FindStringSubmatch(text); match != nil {
		parameters, body := len(match[0]), strings.IndexByte(text, '{')+1
		f := &function{match[1], text[body:], fields(text[parameters:]), at + parameters, at + body}
		m.functions, m.functionNamed[match[2]] = append(m.functions, f), f
	}
}

func (m *module) resolve(typ string) string {
	for m.aliases[typ] != "" {
		typ = m.aliases[typ]
	}
	return typ
}

func fields(text string) (result []field) {
	for _, item := range list(text) {
		if match := fieldDeclaration.FindStringSubmatch(item); match != nil {
			result = append(result, field{match[1], match[2], match[3]})
		}
	}
	return result
}

// template splits a type such as array<f32, 4>.
func template(typ string) (generator string, arguments []string) {
	generator, rest, _ := strings.Cut(typ, "<")
	return strings.TrimSpace(generator), list(strings.TrimSuffix(rest, ">") + ")")
}

// list returns the items between commas, up to a closing bracket that text did not open.
func list(text string) (items []string) {
	start, brackets, angles := 0, 0, 0
	for i := 0; i < len(text) && brackets >= 0; i++ {
		switch c := text[i]; {
		case c == '(' || c == '[':
			brackets++
		case c == ')' || c == ']' || c == '}':
			brackets--
		case brackets > 0: // only there can < and > be comparisons
		case strings.HasPrefix(text[i:], "<<"):
			i++
		case c == '<':
			angles++
		case c == '>':
			angles = max(angles-1, 0) // or else it is a shift
		}
		if brackets < 0 || text[i] == ',' && brackets+angles == 0 {
			if item := strings.TrimSpace(text[start:i]); item != "" {
				items = append(items, item)
			}
			start = i + 1
		}
	}
	return items
}

const (
	lineBreaks = "\n\v\f\r\u0085\u2028\u2029"
	blanks     = lineBreaks + " \t\u200e\u200f"
)

// flatten turns each byte of a comment or of blank space into a space.
func flatten(source string) string {
	text := []byte(source)
	for i, depth := 0, 0; i < len(source); {
		rest := source[i:]
		r, size := utf8.DecodeRuneInString(rest)
		blank := true
		switch {
		case strings.HasPrefix(rest, "/*"):
			size, depth = 2, depth+1
		case depth > 0 && strings.HasPrefix(rest, "*/"):
			size, depth = 2, depth-1
		case depth == 0 && strings.HasPrefix(rest, "//"):
			if size = strings.IndexAny(rest, lineBreaks); size < 0 {
				size = len(rest)
			}
		default:
			blank = depth > 0 || strings.ContainsRune(blanks, r)
		}
		for end := i + size; i < end; i++ {
			if blank {
				text[i] = ' '
			}
		}
	}
	return string(text)
}
