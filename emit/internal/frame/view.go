package frame

import (
	"go/ast"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/wgslgen/wgslgen/emit/internal/model"
	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// A narrowing is one of the words that can follow a texture's name.
type narrowing struct {
	form   string // as it is written
	args   int
	result string // the Go type that it gives, if that is another
	apply  func(v plan.View, a []int) plan.View
}

var narrowings = map[string]narrowing{
	"mip":      {"mip(level)", 1, "", func(v plan.View, a []int) plan.View { return v.OfMips(a[0], 1) }},
	"mips":     {"mips(first, count)", 2, "", func(v plan.View, a []int) plan.View { return v.OfMips(a[0], a[1]) }},
	"layer":    {"layer(index)", 1, "Texture2D", func(v plan.View, a []int) plan.View { return v.OfLayer(a[0]) }},
	"layers":   {"layers(first, count)", 2, "Texture2DArray", func(v plan.View, a []int) plan.View { return v.OfArray(a[0], a[1]) }},
	"cube":     {"cube(first)", 1, "TextureCube", func(v plan.View, a []int) plan.View { return v.OfCube(a[0]) }},
	"rect":     {"rect(x, y, width, height)", 4, "", func(v plan.View, a []int) plan.View { return v.OfRect(a[0], a[1], a[2], a[3]) }},
	"box":      {"box(x, y, z, width, height, depth)", 6, "", func(v plan.View, a []int) plan.View { return v.OfBox(a[0], a[1], a[2], a[3], a[4], a[5]) }},
	"previous": {"previous", 0, "", func(v plan.View, _ []int) plan.View { return v.OfPrevious() }},
	"samples":  {"samples", 0, "TextureMultisampled", func(v plan.View, _ []int) plan.View { return v.OfSamples() }},
	"encoded":  {"encoded", 0, "", func(v plan.View, _ []int) plan.View { return v.OfEncoded() }},
	"stencil":  {"stencil", 0, "", func(v plan.View, _ []int) plan.View { return v.OfStencil() }},
}

func keysOf[V any](m map[string]V) []string { return slices.Collect(maps.Keys(m)) }

// whole returns a view of all of a resource.
func (r *resolver) whole(resource *Resource, at diag.Location) *View {
	resource.used, r.measured = true, append(r.measured, resource.length.Measures()...)
	v := &View{Resource: resource, Result: resource.Type, desc: &desc.View{Of: resource.Key}, at: at}
	r.frame.places[v.desc] = at
	return v
}

// lookUp finds a resource that the file declares, or else an input that an earlier binding implied.
func (r *resolver) lookUp(name string) *Resource {
	if found := r.declared[name]; found != nil {
		return found
	}
	if inputs := r.implied[name]; len(inputs) == 1 && inputs[0].Kind != Plain {
		return inputs[0]
	}
	return nil
}

// view resolves such as "bloom.mip(i + 1)" to a resource of one of some kinds. It returns nil after a fault.
func (r *resolver) view(n *node, kinds ...Kind) *View {
	if !r.is(n, unstable.String, "the name of a "+string(kinds[0])) {
		return nil
	}
	name, at := n.Text, n.At
	if r.lookUp(name) == nil {
		name, _, _ = strings.Cut(name, ".")
		if at.Text() == n.Text {
			at.End = at.Start + int32(len(name))
		}
	}
	resource := r.lookUp(name)
	switch {
	case resource == nil:
		r.unknown(at, name, r.names(kinds...), "`%s` is not declared", name)
		return nil
	case !slices.Contains(kinds, resource.Kind):
		r.faults.Errorf(at, "`%s` is a %s, but `%s` takes a %s", name, resource.Kind, n.Key, kinds[0])
		return nil
	case resource.Kind == Texture && resource.Type.Name == "": // its declaration was refused
		return nil
	}
	v := r.whole(resource, n.At)
	if name == n.Text {
		return v
	}
	if resource.Kind != Texture || r.declared[name] == nil {
		r.faults.Errorf(n.At, "`%s` has no parts: only what is declared in [targets] has", name)
		return nil
	}
	if tree := r.syntax(n, strings.Repeat("x", len(name))+n.Text[len(name):]); tree == nil || !r.narrow(v, n, tree) {
		return nil
	}
	return v
}

// narrow adds the words of a chain of selectors to a view.
func (r *resolver) narrow(v *View, n *node, tree ast.Expr) bool {
	if _, done := tree.(*ast.Ident); done {
		return true
	}
	var args []ast.Expr
	if call, ok := tree.(*ast.CallExpr); ok {
		tree, args = call.Fun, call.Args
	}
	selector, ok := tree.(*ast.SelectorExpr)
	if !ok {
		r.faults.Errorf(n.At, "`%s` is not a view", n.Text).Helpf("write such as `%s.mip(1)` or `%[1]s.previous`", v.Name)
		return false
	}
	if !r.narrow(v, n, selector.X) {
		return false
	}
	word, at := selector.Sel.Name, within(n, selector.Sel)
	how, known := narrowings[word]
	switch {
	case !known:
		r.unknown(at, word, keysOf(narrowings), "a texture has no view `%s`", word)
	case len(args) != how.args:
		r.faults.Errorf(at, "this is written as `%s`", how.form)
	case word == "stencil" && v.Result.Texel != "Depth":
		r.faults.Errorf(at, "`%s` is %s, which has no stencil", v.Name, v.planned.Format)
	default:
		part := desc.ViewPart{Word: word}
		for _, arg := range args {
			part.Args = append(part.Args, r.fit(r.arithmetic(n, arg), within(n, arg), whole))
		}
		v.desc.Parts = append(v.desc.Parts, part)
		if how.result != "" {
			v.Result.Name = how.result
		} else if word == "stencil" {
			v.Result.Texel = "Uint"
		}
		return true
	}
	return false
}

// suits checks a view against the type that something in WGSL takes. Buffers can be viewed as any other.
func (r *resolver) suits(v *View, want model.Resource, what string, at desc.Position) {
	got := v.Result
	if v.Kind == Buffer || got == want {
		return
	}
	fault := r.faults.Errorf(v.at, "%s takes a %s, but `%s` gives a %s", what, typeName(want), v.Name, typeName(got))
	sliced := got.Name == "Texture3D" && !strings.HasPrefix(what, "the binding") // a slice can only be drawn to
	switch {
	case got.Texel != want.Texel: // no view mends that
	case want.Name == "Texture2D" && (sliced || got.Name == "Texture2DArray" || strings.HasPrefix(got.Name, "TextureCube")):
		fault.Helpf("pick a layer, as in `%s.layer(0)`", v.Name)
	case want.Name == "TextureMultisampled" && got.Name == "Texture2D":
		fault.Helpf("read `%s.samples`", v.Name)
	}
	r.frame.note(fault, at)
}

func typeName(t model.Resource) string {
	if t.Texel == "" {
		return t.Name
	}
	return t.Name + "[" + t.Texel + "]"
}
