// Package project says which shaders there are, and with what settings they are linked. It reads
// WESL's wesl.toml, so that the generator, the language server and live reload all agree.
package project

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/internal/tomltree"
)

// FileName is the name of a project file.
const FileName = "wesl.toml"

// OtherFeatures stands, among features, for all those that have no value of their own.
const OtherFeatures = "*"

// Values are what a shader is linked with.
type Values struct {
	Features  map[string]bool          // the names in @if
	Constants map[string]Constant      // the names after constants::
	FeatureAt map[string]diag.Location // where each feature was given its value, unless that was by a flag
}

// A Constant is a WGSL expression with a name, each where it was written.
type Constant struct {
	Name, Value     string
	NameAt, ValueAt diag.Location
}

// With returns the values with more, which win.
func (v Values) With(more Values) Values {
	return Values{merged(v.Features, more.Features), merged(v.Constants, more.Constants), merged(v.FeatureAt, more.FeatureAt)}
}

func merged[V any](under, over map[string]V) map[string]V {
	all := make(map[string]V, len(under)+len(over))
	maps.Copy(all, under)
	maps.Copy(all, over)
	return all
}

// Flags are the settings that win over a project file's.
type Flags struct {
	Features    map[string]bool
	Constants   map[string]string
	WholeGroups bool
	// Overlay, if it is not nil, returns what to read in place of a folder, whose path is absolute.
	Overlay func(dir string, files fs.FS) fs.FS
}

// Values returns the features and the constants.
func (f Flags) Values() Values {
	v := Values{Features: f.Features, Constants: map[string]Constant{}}
	for name, value := range f.Constants {
		flag := diag.NewFile("-constant "+name, name+"="+value)
		end := int32(len(name))
		v.Constants[name] = Constant{name, value, flag.At(diag.Span{End: end}), flag.At(diag.Span{Start: end + 1, End: int32(len(flag.Text))})}
	}
	return v
}

// A Project is a shader folder with its settings and the packages that it can import. It does not change.
type Project struct {
	Dir  string // the shader folder, as messages name it
	File string // the project file, if there is one
	Values
	Pipelines []*Pipeline
	// Faults has the errors and warnings of the project file that leave the rest of it usable.
	Faults diag.List

	root     *Package
	packages map[string]*Package // by their prefixes
	mounts   map[string]*Package // those of them that are outside the shader folder
	only     string              // the part of the shader folder that was asked for
	filter   filter

	folders, manifests []string // those that can be edited
	opened             []*os.Root
	view               fs.FS // see Unsaved
}

// A Pipeline is one that the project file declares, as a directive would.
type Pipeline struct {
	Name string
	At   diag.Location
	Values
	Settings []*tomltree.Node // its stages and its state, none of which is a table
}

// Of returns the project of a folder with no project file, which messages call dir.
func Of(files fs.FS, dir string, features map[string]bool) *Project {
	root := &Package{Prefix: ".", shown: startOf(dir), files: files}
	return &Project{Dir: dir, Values: Values{Features: maps.Clone(features)}, root: root, packages: map[string]*Package{".": root}, only: "."}
}

// Open returns the project of a folder. That may be a shader folder, a part of one, or the folder of a
// project file. The error is a diag.List if the project file cannot be used at all.
func Open(dir string, flags Flags) (*Project, error) { return open(dir, flags, true) }

// OpenFile returns the project of the file at a path within dir, and its path in that project.
func OpenFile(dir, file string, flags Flags) (*Project, string, error) {
	filename := filepath.Join(dir, filepath.FromSlash(file))
	p, err := open(filepath.Dir(filename), flags, false)
	if err != nil {
		return nil, "", err
	}
	if p.File != "" {
		inside := filepath.Join(p.Dir, filepath.FromSlash(p.only), filepath.Base(filename))
		p.only = "."
		return p, p.Path(inside), nil
	}
	p.Close()
	p, err = newOpener(dir, flags).plain()
	return p, file, err
}

func open(dir string, flags Flags, mayHoldRoot bool) (*Project, error) {
	o := newOpener(dir, flags)
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	m, err := o.findManifest(absolute)
	if err != nil {
		return nil, err
	}
	root, only, ok := m.folderFor(absolute, mayHoldRoot)
	if !ok {
		return o.plain()
	}
	if root != absolute {
		o.Dir = o.show(root)
	}
	o.only, o.File, o.Faults = only, m.name(), m.faults
	o.Values = m.values.With(flags.Values())
	if err := o.openRoot(root); errors.Is(err, fs.ErrNotExist) {
		return nil, diag.List{m.noRoot(o.Dir)}
	} else if err != nil {
		return nil, err
	}
	if root == m.rootDir() {
		o.filter, o.Pipelines = filter{split(m.root), m.include, m.exclude}, m.pipelines
	} else { // a package need not test every feature of the project that names it
		o.FeatureAt = nil
	}
	o.addDependencies(m)
	return o.Project, nil
}

// With returns the project with more values, which win. The two are closed as one.
func (p *Project) With(more Values) *Project {
	with := *p
	with.Values = p.Values.With(more)
	return &with
}

// Compiled returns, sorted and as "key=value", the settings of the project file that go into a shader's Go and not into its WGSL.
// Those are the stages and the state of the pipeline that it is linked for, if any, and the values of the features that it leaves to run time.
func (p *Project) Compiled(pipeline string, choices []string) (settings []string) {
	for _, name := range choices {
		if m := p.root.manifest; m != nil && m.values.Features[name] { // the file's own value, whatever a flag says
			settings = append(settings, "features."+name+"=true")
		}
	}
	if listed := p.Pipeline(pipeline); listed != nil {
		for _, n := range listed.Settings {
			settings = append(settings, fmt.Sprintf("pipelines.%s.%s=%s", pipeline, n.Key, n.Text))
		}
		for _, name := range choices {
			if on, fixed := listed.Features[name]; fixed {
				settings = append(settings, fmt.Sprintf("pipelines.%s.features.%s=%t", pipeline, name, on))
			}
		}
	}
	slices.Sort(settings)
	return settings
}

// Pipeline returns the project file's pipeline of some name, or nil.
func (p *Project) Pipeline(name string) *Pipeline {
	if i := slices.IndexFunc(p.Pipelines, func(listed *Pipeline) bool { return listed.Name == name }); i >= 0 && name != "" {
		return p.Pipelines[i]
	}
	return nil
}

// Close lets go of the project's folders.
func (p *Project) Close() {
	for _, root := range p.opened {
		_ = root.Close() // it was only read
	}
}

// Asked returns the shader folder, or the part of it that Open was given.
func (p *Project) Asked() string { return p.Filename(p.only) }

// Roots returns the paths of the shader folder and of the packages outside it, sorted.
func (p *Project) Roots() []string {
	return append([]string{"."}, slices.Sorted(maps.Keys(p.mounts))...)
}

// Sources returns the absolute paths of the folders and the files whose changes can change the shaders of a
// folder. While its project file has faults, or it has none, those include the places where one counts.
func Sources(dir string) (folders, files []string, err error) {
	dir, err = filepath.Abs(dir)
	if err != nil {
		return nil, nil, err
	}
	files = []string{filepath.Join(dir, FileName), filepath.Join(filepath.Dir(dir), FileName)}
	p, err := Open(dir, Flags{})
	if faults, ok := errors.AsType[diag.List](err); ok {
		return []string{dir}, append(files, faults[0].At.Filename()), nil
	} else if err != nil {
		return nil, nil, err
	}
	defer p.Close()
	for _, fault := range p.Faults {
		files = append(files, fault.At.Filename())
	}
	return p.folders, append(files, p.manifests...), nil
}
