package model

import (
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/emit/internal/naming"
)

// locals are the names that generated functions use for themselves.
var locals = []string{"context", "ctx", "desc", "dev", "g", "gpu", "impl", "instances", "m", "mesh", "options", "p", "pass", "targets", "work"}

// sign works out the parameters of a pipeline, or of a stage if p is nil.
func (sig *Signature) sign(names *naming.Table, stages []*Stage, p *Pipeline) {
	scope, methods := naming.NewScope(locals...), naming.NewScope()
	local := func(name, suffix string) string {
		return scope.Claim(naming.Local(name), naming.Local(name+suffix))
	}
	in := stages[0].shader.scope()
	if p != nil {
		in = p.scope()
	}
	sig.Groups, sig.Required, sig.Values = nil, nil, nil
	for number, g := range sig.groups {
		if g == nil || len(g.Fields()) == 0 {
			continue
		}
		param := GroupParam{Number: number, Group: g, Type: g.Name}
		if !g.declared {
			param.Type = names.Given(&g.Name, g.stems[in], in.file, in.within)
		}
		param.Name = local(strings.TrimSuffix(param.Type, "Group"), "Group")
		for _, name := range slices.Compact([]string{param.Type, names.Given(&g.Name, g.sharedStem, "", "")}) {
			if name != "" {
				param.Setters = append(param.Setters, methods.Claim("Set"+name))
			}
		}
		sig.Groups = append(sig.Groups, param)
	}
	required := map[string]bool{} // both stages take an override by its name
	for _, s := range stages {
		for _, o := range s.overrides {
			if o.Desc.Required && !required[o.Desc.Name] {
				required[o.Desc.Name] = true
				sig.Required = append(sig.Required, OverrideParam{local(o.Name, "Override"), o})
			}
		}
	}
	for _, g := range sig.groups {
		for i := 0; g != nil && i < len(g.Bindings); i++ {
			if v := g.Bindings[i]; v.Value != nil {
				sig.Values = append(sig.Values, ValueParam{local(v.Name, "Value"), g.Layout.Bindings[i].Name, v.Value, v.WGSL})
			}
		}
	}
	if p != nil && p.Desc.FullScreen() && p.Targets() != nil && len(p.Targets().Outputs) == 1 && !p.Fragment.writesDepth {
		sig.Output = local(p.Targets().Fields[0].Name, "Target")
	}
}
