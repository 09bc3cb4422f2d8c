package frame

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/wgslgen/wgslgen/emit/internal/model"
	"github.com/wgslgen/wgslgen/emit/internal/naming"
	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/internal/tomltree"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// The names in the frame that shows a shader. No name of WGSL has a hyphen, so no binding takes these targets by chance.
const (
	shownPicture = "the-picture"
	shownDepth   = "the-depth"
	// previousBinding is the binding that gets the picture of the last frame.
	previousBinding = "previous"
)

// Showing returns a frame file that shows the picture of one of a shader's pipelines: that of
// a name, or the only one that makes a picture if the name is empty.
func Showing(pkg *model.Package, shader, name string) (*File, error) {
	p, err := shownPipeline(pkg, shader, name)
	if err != nil {
		return nil, err
	}
	text, err := toml.Marshal(shownFrame(p))
	if err != nil {
		return nil, err
	}
	root, err := tomltree.Parse(shader+Suffix, string(text))
	return &File{Path: shader + Suffix, root: root, shown: lastStage(p.Desc)}, err
}

// inWrittenFiles moves the faults of a frame that only shows a shader to that shader, since its user has no frame file to look at.
func (f *Frame) inWrittenFiles(faults diag.List) diag.List {
	for _, fault := range faults {
		if f.shown == nil || fault.At.File != f.start.File {
			continue
		}
		fault.At = f.locate(f.shown.At)
		if i := slices.IndexFunc(fault.Notes, func(n diag.Note) bool { return n.Message == wgslNote }); i >= 0 {
			fault.At = fault.Notes[i].At
		}
		fault.Notes, fault.Fix, fault.Help = nil, "", "this shader cannot run by itself, so write a frame file for it"
	}
	return faults
}

func shownPipeline(pkg *model.Package, shader, name string) (*model.Pipeline, error) {
	all := those(pkg.Pipelines, func(p *model.Pipeline) bool {
		return p.File == shader && (p.Targets() != nil || p.Compute != nil && len(storedPictures(p)) == 1)
	})
	var names []string
	for _, p := range all {
		names = append(names, naming.Snake(p.Written))
	}
	switch chosen := slices.Index(names, naming.Snake(name)); {
	case len(all) == 0:
		return nil, fmt.Errorf("%s makes no picture: that takes a pipeline with a colour output, or a compute shader that writes one 2D storage texture", shader)
	case name == "" && len(all) == 1:
		return all[0], nil
	case name == "":
		return nil, fmt.Errorf("%s has several pipelines: choose one of %s with -pipeline", shader, strings.Join(names, ", "))
	case chosen < 0:
		return nil, fmt.Errorf("%s has no pipeline `%s` that makes a picture: choose one of %s", shader, name, strings.Join(names, ", "))
	default:
		return all[chosen], nil
	}
}

// usedBindings returns the bindings that a pipeline uses and that pass a test.
func usedBindings(p *model.Pipeline, test func(desc.Binding) bool) (found []desc.Binding) {
	for _, g := range p.Groups {
		found = append(found, those(g.Group.Layout.Bindings, func(b desc.Binding) bool {
			return test(b) && p.Desc.Uses(desc.Slot{Group: g.Number, Binding: b.Number})
		})...)
	}
	return found
}

func storedPictures(p *model.Pipeline) []desc.Binding {
	return usedBindings(p, func(b desc.Binding) bool {
		return b.Type == desc.StorageTexture && b.Writes() && b.Dimension == desc.D2
	})
}

// shownFrame returns the tables of the frame file that shows a pipeline.
func shownFrame(p *model.Pipeline) map[string]any {
	targets, write := map[string]string{}, map[string]string{}
	pass := map[string]any{"pipelines": []string{path.Base(p.File) + ":" + p.Written}, "write": write}
	feedsBack := len(usedBindings(p, func(b desc.Binding) bool { return b.Name == previousBinding && b.Type == desc.SampledTexture })) > 0
	if feedsBack {
		pass["read"] = map[string]string{previousBinding: shownPicture + ".previous"}
	}
	if p.Compute != nil {
		stored := storedPictures(p)[0]
		targets[shownPicture], write[stored.Name] = string(stored.Format), shownPicture
		pass["dispatch"] = map[string]string{"over": shownPicture}
	}
	for i := 0; p.Compute == nil && i < len(p.Fragment.Outputs); i++ {
		out := p.Fragment.Outputs[i]
		switch location := strconv.Itoa(out.Location); {
		case i > 0:
			targets["location-"+location], write[location] = shownFormat(out), "location-"+location
		case feedsBack:
			targets[shownPicture], write[location] = "rgba16float", shownPicture
		default:
			write[location] = desc.Screen
		}
	}
	if needsDepth(p.Desc) {
		targets[shownDepth], pass["depth"] = "depth24plus-stencil8", shownDepth
		if far, found := farDepth(&p.Desc.State); found {
			pass["clear"] = map[string]float64{shownDepth: far}
		}
	}
	passes := []map[string]any{pass}
	if targets[shownPicture] != "" {
		passes = append(passes, map[string]any{"name": "show", "copy": map[string]string{"from": shownPicture, "to": desc.Screen}})
	}
	return map[string]any{"targets": targets, "pass": passes}
}

// shownFormat returns a format that an output can fill, since it has no more channels than the output.
func shownFormat(out desc.Varying) string {
	channels := []string{"r", "rg", "rg", "rgba"}[out.Components-1]
	return channels + map[desc.Scalar]string{desc.F16: "16float", desc.F32: "16float", desc.I32: "32sint", desc.U32: "32uint"}[out.Scalar]
}

// needsDepth reports whether a pipeline draws a mesh, or says anything of depth or stencil.
func needsDepth(p *desc.Pipeline) bool {
	s := &p.State
	return p.Vertex != nil && len(p.Vertex.Inputs) > 0 || p.Fragment != nil && p.Fragment.WritesDepth ||
		s.DepthTest != "" || s.DepthWrite != "" || s.Stencil != desc.Stencil{} || s.DepthBias != desc.DepthBias{}
}

// farDepth returns the depth that a pipeline which may only test it can draw in front of. There
// is none if it looks for what another has drawn, by the test equal or through the stencil.
func farDepth(s *desc.State) (depth float64, found bool) {
	switch {
	case s.DepthTest == desc.Equal || s.Stencil != desc.Stencil{}:
		return 0, false
	case s.DepthTest == desc.Greater || s.DepthTest == desc.GreaterEqual:
		return 0, true
	}
	return 1, true
}
