package lower

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/reflect/internal/check"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/types"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// The form desc.Prints is lowered from a source of its own, since a directive can
// name what linking and lowering leave out of the plain one. Its other forms are its own too.

// Lower is Source for the module with code that writes its directives' records.
func (p *Prints) Lower(dynamic ...string) (*Result, error) {
	return lower(p.source, append([]rewrite{p.expand}, standard...), native, dynamic...)
}

// A printer writes the code for directives. Its strings are the names of what it declares.
type printer struct {
	*module
	id, begin, put string
	exprs          map[int32]syntax.Expr // by ID
}

// printHelpers has the names of the buffer, the invocation, the cursor, put and begin, and then the numbers of desc.
const printHelpers = `@group(0) @binding(%[6]d) var<storage, read_write> %[1]s: array<atomic<u32>>;
var<private> %[2]s: vec3u;
var<private> %[3]s: u32;
fn %[4]s(word: u32) { atomicStore(&%[1]s[%[3]s], word); %[3]s++; }
fn %[5]s(tally: u32, size: u32, kind: u32) -> bool {
    let only = vec3u(atomicLoad(&%[1]s[%[8]d]), atomicLoad(&%[1]s[%[8]d + 1]), atomicLoad(&%[1]s[%[8]d + 2]));
    if ((atomicLoad(&%[1]s[%[7]d]) & kind) != 0u) & any(only != %[2]s) { return false; }
    let count = atomicAdd(&%[1]s[tally], 1u);
    if count >= atomicLoad(&%[1]s[tally + 1u]) { return false; }
    %[3]s = atomicLoad(&%[1]s[tally + 2u]) + count * size;
    %[4]s(%[2]s.x); %[4]s(%[2]s.y); %[4]s(%[2]s.z); %[4]s(atomicAdd(&%[1]s[%[9]d], 1u));
    return true;
}`

func (p *Prints) expand(m *module) {
	w := printer{m, m.fresh("invocation"), m.fresh("begin_record"), m.fresh("put_word"), map[int32]syntax.Expr{}}
	m.declare(m.file.Decls[0], fmt.Sprintf(printHelpers, m.fresh("records"), w.id, m.fresh("cursor"), w.put, w.begin,
		desc.PrintBinding, desc.PrintNarrowed, desc.PrintOnly, desc.PrintTickets))
	for e := range each[syntax.Expr](m) {
		w.exprs[e.Node().ID] = e
	}
	for block := range each[*syntax.Block](m) {
		if i := slices.IndexFunc(p.Directives, func(d *Print) bool { return d.block == block.ID }); i >= 0 {
			w.directive(block, p.Directives[i], desc.PrintTallies+3*i)
		}
	}
	for _, f := range m.entryPoints() {
		switch {
		case !p.reaches(m, f):
		case f.Function.Entry.Stage == check.Vertex: // it cannot write to a buffer, and is taken from the plain form
			m.replace(span(f.Decl), "")
		default:
			w.identify(f)
		}
	}
}

func (p *Prints) reaches(m *module, f *check.Object) bool {
	for old, name := range m.Renamed {
		if name == m.name(f.Name) {
			return p.Reaching[old]
		}
	}
	return p.Reaching[m.name(f.Name)]
}

// identify makes an entry point note its pixel or its invocation.
func (w *printer) identify(f *check.Object) {
	builtin, paramType, id := "global_invocation_id", "vec3u", "%s"
	if f.Function.Entry.Stage == check.Fragment {
		builtin, paramType, id = "position", "vec4f", "vec3u(vec2u(%s.xy), 0u)"
	}
	value := w.builtinInput(f, builtin, paramType, func() string { return w.fresh("where") })
	w.suffix(w.bodyStart(f), fmt.Sprintf(" %s = "+id+";", w.id, value))
}

// directive evaluates each value once, before any branch. So a derivative is as uniform as it is where the directive stands.
func (w *printer) directive(block *syntax.Block, d *Print, tally int) {
	var lets, puts strings.Builder
	for _, id := range d.shown {
		e, name, annotation := w.exprs[id], w.fresh("value"), ""
		t := w.typeOf(e)
		if t != w.facts(e).Type && !isBuiltinResult(t) {
			annotation = ": " + typeName(t)
		}
		fmt.Fprintf(&lets, "let %s%s = %s; ", name, annotation, w.text(e))
		if w.facts(e).Phase == check.RuntimePhase {
			w.replace(span(e), name)
		}
		w.putValue(&puts, name, t)
	}
	kind := desc.NarrowsPrints
	if d.Condition != "" {
		kind = desc.NarrowsAssertions
	}
	record := fmt.Sprintf("if %s(%du, %du, %du) { %s}", w.begin, tally, d.RecordWords(), kind, &puts)
	if d.Condition != "" {
		record = fmt.Sprintf("if !(%s) { %s }", w.text(block.Stmts[0].(*syntax.Assign).RHS), record)
	}
	w.replace(block.Span, "{ "+lets.String()+record+" }")
}

func (w *printer) putValue(code *strings.Builder, value string, t *types.Type) {
	switch {
	case t.Kind == types.Bool:
		fmt.Fprintf(code, "%s(u32(%s)); ", w.put, value)
	case t.Kind == types.F16:
		w.putValue(code, "f32("+value+")", types.Scalar(types.F32))
	case t.IsScalar():
		fmt.Fprintf(code, "%s(bitcast<u32>(%s)); ", w.put, value)
	case t.Kind == types.Struct:
		for _, member := range t.Members {
			w.putValue(code, value+"."+member.Name, member.Type)
		}
	case t.Kind == types.Vector:
		for _, component := range "xyzw"[:t.Len] {
			w.putValue(code, value+"."+string(component), t.Elem)
		}
	default:
		i := w.fresh("i")
		fmt.Fprintf(code, "for (var %[1]s = 0u; %[1]s < %[2]du; %[1]s++) { ", i, t.Len)
		w.putValue(code, value+"["+i+"]", t.Elem)
		code.WriteString("} ")
	}
}

// Difference returns edits that turn one source into another, line by line.
// After a line that differs, the two fall into step at the next that the other has just once.
func Difference(from, to string) (edits []desc.Edit) {
	lines, only := slices.Collect(strings.Lines(to)), map[string]int{}
	for i, line := range lines {
		if _, again := only[line]; again {
			i = -1
		}
		only[line] = i
	}
	done, kept, offset, next := 0, 0, 0, 0 // where the last edit and the last common line end
	change := func(upTo int) {
		if text := strings.Join(lines[next:upTo], ""); offset > kept || text != "" {
			edits, done = append(edits, anchored(from[done:offset], from[kept:offset], text)), offset
		}
	}
	for line := range strings.Lines(from) {
		at := next
		if next == len(lines) || lines[next] != line {
			at = only[line]
		}
		if at >= next && at < len(lines) && lines[at] == line && (offset > 0 || at == 0) { // an edit needs some text to be found by
			change(at)
			kept, next = offset+len(line), at+1
		}
		offset += len(line)
	}
	change(len(lines))
	return edits
}
