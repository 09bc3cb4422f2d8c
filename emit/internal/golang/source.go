package golang

import (
	"cmp"
	"maps"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/wgslgen/wgslgen/emit/internal/naming"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// A source holds what descriptors anywhere in the package take from one WGSL file: the
// numbers of its lines, and the parts that other shaders import. Each is written once, in
// that file's Go, and descriptors refer to it by rank. So a new line there changes little else.
type source struct {
	prefix string
	// A comment above a declaration moves it from the start of its part, so those two have ranks of their own.
	lines, starts []int
	parts         []part
}

// A part is some lines of a linked module, from one place.
type part struct {
	from desc.Position
	text string
}

func compareParts(a, b part) int {
	return cmp.Or(cmp.Compare(a.from.Line, b.from.Line), strings.Compare(a.text, b.text))
}

// sources holds a source for each path.
type sources map[string]*source

func sourcesOf(descriptors []descriptor) sources {
	all := sources{}
	of := func(file string) *source {
		if all[file] == nil {
			all[file] = new(source)
		}
		return all[file]
	}
	mark := func(at desc.Position) { s := of(at.File); s.lines = append(s.lines, at.Line) }
	for _, d := range descriptors {
		value := d.value
		if m, ok := value.(*desc.Module); ok && m.Lines != nil {
			for _, p := range partsOf(m) {
				s := of(p.from.File)
				s.starts = append(s.starts, p.from.Line)
				if p.from.File != m.Path {
					s.parts = append(s.parts, p)
				}
			}
			value = unlinked(m)
		}
		eachPosition(reflect.Indirect(reflect.ValueOf(value)), mark)
	}
	prefixes := naming.NewScope()
	for _, file := range slices.Sorted(maps.Keys(all)) {
		s := all[file]
		s.prefix = prefixes.Claim(naming.Local(strings.TrimSuffix(file, path.Ext(file))))
		slices.Sort(s.lines)
		slices.Sort(s.starts)
		slices.SortFunc(s.parts, compareParts)
		s.lines, s.starts, s.parts = slices.Compact(s.lines), slices.Compact(s.starts), slices.Compact(s.parts)
	}
	return all
}

// eachPosition visits the positions in a desc value. What it points to is another descriptor.
func eachPosition(v reflect.Value, visit func(desc.Position)) {
	switch kind := v.Kind(); {
	case !v.CanInterface():
	case v.Type() == reflect.TypeFor[*desc.Choices]() && !v.IsNil():
		eachPosition(v.Elem(), visit)
	case v.Type() == reflect.TypeFor[desc.Position]():
		if !v.IsZero() {
			visit(v.Interface().(desc.Position))
		}
	case kind == reflect.Struct && v.Type() != reflect.TypeFor[desc.State]():
		for i := range v.NumField() {
			eachPosition(v.Field(i), visit)
		}
	case kind == reflect.Slice:
		for i := range v.Len() {
			eachPosition(v.Index(i), visit)
		}
	}
}

// partsOf cuts a linked module where its lines change their origin, and between imported declarations.
func partsOf(m *desc.Module) (parts []part) {
	runs, from := m.Lines, desc.Position{File: m.Path, Line: 1}
	number, start, offset, afterBlank := 0, 0, 0, false
	for line := range strings.Lines(m.Source) {
		number++
		cut := offset == 0 || afterBlank && from.File != m.Path && strings.TrimLeft(line, " \t\n") == line
		for ; len(runs) > 0 && runs[0].First <= number; runs = runs[1:] {
			from, cut = runs[0].From, true
		}
		if cut {
			parts, start = append(parts, part{from: from}), offset
		}
		offset, afterBlank = offset+len(line), line == "\n"
		parts[len(parts)-1].text = m.Source[start:offset]
		from.Line++
	}
	parts[len(parts)-1].text += "\n" // as it would be in the middle of another module
	return parts
}

// unlinked returns a module without what its parts give it.
func unlinked(m *desc.Module) desc.Module {
	rest := *m
	rest.Source, rest.Lines = "", nil
	return rest
}

func (s *source) mark(line int) string {
	rank, _ := slices.BinarySearch(s.lines, line)
	return s.prefix + "Mark" + strconv.Itoa(rank)
}

func (s *source) start(line int) string {
	rank, _ := slices.BinarySearch(s.starts, line)
	return s.prefix + "Start" + strconv.Itoa(rank)
}

func (s *source) part(p part) string {
	rank, _ := slices.BinarySearchFunc(s.parts, p, compareParts)
	return s.prefix + "Part" + strconv.Itoa(rank)
}

// position returns the braces of a position's literal.
func position(file, line string) string {
	return "{File: " + strconv.Quote(file) + ", Line: " + line + "}"
}

// shared declares the lines and the parts of a file.
func (w *writer) shared(file string) {
	s := w.sources[file]
	var names, numbers []string
	for _, line := range s.lines {
		names, numbers = append(names, s.mark(line)), append(numbers, strconv.Itoa(line))
	}
	for _, line := range s.starts {
		names, numbers = append(names, s.start(line)), append(numbers, strconv.Itoa(line))
	}
	w.declare(comment("The lines of %s that messages can name.", file),
		w.verbatimDeclaration("const "+strings.Join(names, ", ")+" = "+strings.Join(numbers, ", ")))
	doc := comment("What other shaders import from %s.", file)
	for _, p := range s.parts {
		w.declare(doc, jen.Var().Id(s.part(p)).Op("=").Add(w.partValue(p)))
		doc = jen.Null()
	}
}

func (w *writer) partValue(p part) jen.Code {
	return impl("Part").Values(jen.Id("From").Op(":").Add(descName("Position")).Op(position(p.from.File, w.sources[p.from.File].start(p.from.Line))), jen.Id("Text").Op(":").Add(w.longString(p.text)))
}

// linked returns the expression that joins a module from its parts.
func (w *writer) linked(m *desc.Module) jen.Code {
	rest := reflect.ValueOf(unlinked(m))
	arguments := []jen.Code{qualified(descType(rest.Type()) + w.composite(rest, true))}
	for _, p := range partsOf(m) {
		if p.from.File == m.Path {
			arguments = append(arguments, w.partValue(p))
		} else {
			arguments = append(arguments, jen.Id(w.sources[p.from.File].part(p)))
		}
	}
	return impl("Linked").Custom(jen.Options{Open: "(", Close: ")", Separator: ",", Multi: true}, arguments...)
}
