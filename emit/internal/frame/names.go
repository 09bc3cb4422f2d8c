package frame

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/wgslgen/wgslgen/emit/internal/naming"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// IsFile reports whether a path ends in Suffix, or is a bare frame.toml, in letters of either case.
func IsFile(file string) bool {
	return strings.HasSuffix(strings.ToLower("."+filepath.Base(file)), Suffix)
}

// askForNames names a frame's fields, and enters its types in the package's table.
func (f *Frame) askForNames(names *naming.Table) {
	file := f.Path[:max(0, len(f.Path)-len(Suffix))]
	if strings.EqualFold(path.Base(f.Path), Suffix[1:]) { // a bare frame.toml is named after its folder
		file = cmp.Or(file, "main")
	}
	subject := naming.Exported(path.Base(file))
	w := naming.Wish{Stem: subject, Module: f.Path, File: file + ".toml", Kind: "frame", At: f.start, Home: f.Path}
	names.Want(w, naming.Form{Into: &f.Name, Suffix: "Frame"}, naming.Form{Into: &f.New, Prefix: "New", Suffix: "Frame"},
		naming.Form{Into: &f.Inputs, Suffix: "Inputs", Longer: "FrameInputs"})
	f.nameFields()
	for _, p := range f.Passes {
		if p.Desc.Function {
			w.At = p.at
			names.Want(w, naming.Form{Into: &p.Argument, Suffix: strings.TrimPrefix(naming.Exported(p.Desc.Name), subject) + "Pass"})
		}
	}
}

func (f *Frame) nameFields() {
	own, inputs := naming.NewScope(), naming.NewScope()
	for _, v := range f.Parameters {
		v.Field = inputs.Claim(naming.Exported(v.Name))
	}
	var requests []naming.Request
	for _, r := range f.Resources {
		switch name := naming.Exported(r.Name); {
		case r.Input:
			requests = append(requests, naming.Request{Names: []string{name, naming.Exported(r.first + " " + r.Name)}, Result: &r.Field})
		case r.length.Measures() != nil: // it is made anew on a resize, so only draw functions are given it
		case r.Kind != Sampler:
			r.Field = own.Claim(name)
		}
	}
	inputs.Share(requests)
	for _, p := range f.Passes {
		name := naming.Exported(p.Desc.Name)
		p.Field = own.Claim(name, name+"Pass")
		if p.Desc.Function {
			p.Function = inputs.Claim(map[desc.PassKind]string{desc.RenderPass: "Draw", desc.ComputePass: "Dispatch"}[p.Desc.Kind] + name)
		}
	}
}

// namePipelines names the fields that a pass's function finds its pipelines in. Their order has no
// say: those of one name are told apart by their files, and then by what their tables set.
func (r *resolver) namePipelines(wirings []*wiring) {
	scope := naming.NewScope("Pass")
	var requests []naming.Request
	files := map[string]map[string]bool{} // of the pipelines with each name
	for _, w := range wirings {
		if files[w.Written] == nil {
			files[w.Written] = map[string]bool{}
		}
		files[w.Written][w.origin()] = true
	}
	for _, w := range wirings {
		if as := w.own.Get("as"); as != nil {
			w.Field = naming.Exported(r.text(as))
			if as.Kind == unstable.String && scope.Claim(w.Field) != w.Field {
				r.faults.Errorf(as.At, "the pass has a field `%s` already", w.Field)
			}
			continue
		}
		name, request := naming.Exported(w.Written), naming.Request{Result: &w.Field}
		if len(files[w.Written]) > 1 {
			name = naming.Exported(w.Desc.Name)
		}
		settings := w.settings()
		if settings == "" {
			request.Users = 1 // the plain one keeps the plain name
		}
		hash := fnv.New32a()
		fmt.Fprint(hash, w.origin(), settings)
		request.Names = []string{name, naming.Exported(name + " " + settings), fmt.Sprintf("%sX%08X", name, hash.Sum32())}
		requests = append(requests, request)
	}
	scope.Share(requests)
}

// origin returns a text that differs between pipelines of one name.
func (w *wiring) origin() string {
	origin := w.File
	for _, s := range w.Stages() {
		origin += " " + s.File + ":" + s.Entry
	}
	return origin
}

// settings returns the words of what a pipeline's own table sets, in the order of the alphabet.
func (w *wiring) settings() string {
	if w.own == nil {
		return ""
	}
	return wordsOf(those(w.own.Items, func(n *node) bool { return n.Key != "name" && !slices.Contains(stageKeys, n.Key) }))
}

func wordsOf(entries []*node) string {
	var words []string
	for _, n := range entries {
		words = append(words, n.Key+" "+strings.ReplaceAll(n.Text, ".", "p")+" "+wordsOf(n.Items))
	}
	slices.Sort(words)
	return strings.Join(words, " ")
}
