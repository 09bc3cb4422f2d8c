package project

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/internal/tomltree"
)

// A Package is a folder of shaders that package:: means. However many ways lead to a folder, it is one Package.
type Package struct {
	Prefix string // the path of its root folder
	// Names lists what the project files that depend on it call it. It may use any for itself.
	Names []string
	// Dependencies holds the packages that it can import from, by name.
	Dependencies map[string]*Dependency
	// Defaults holds the values of its own project file. They apply to its files where the project has none.
	Defaults    Values
	WholeGroups bool

	shown    string // what the names of its files start with in messages
	files    fs.FS  // nil if it is inside the shader folder
	manifest *manifest
}

// A Dependency is a package, or else the reason why it cannot be had.
type Dependency struct {
	Package *Package
	Faults  diag.List

	at diag.Location
}

// An opener builds a project.
type opener struct {
	*Project
	flags    Flags
	realRoot string
	byFolder map[string]*Package // by the real path of its root
	modules  map[string]folder
	goDir    string // where the go command runs
}

// A folder is where a dependency is.
type folder struct {
	dir       string // with no symbolic link in it
	boundary  string // the installed package that holds it, if any: no path may lead out of that
	immutable bool
}

func newOpener(dir string, flags Flags) *opener {
	p := Of(nil, dir, nil)
	p.Values, p.mounts, p.root.WholeGroups = flags.Values(), map[string]*Package{}, flags.WholeGroups
	return &opener{Project: p, flags: flags, byFolder: map[string]*Package{}, modules: map[string]folder{}}
}

// plain returns the project as that of a folder with no project file.
func (o *opener) plain() (*Project, error) {
	if err := o.openRoot(o.Dir); err != nil {
		return nil, err
	}
	return o.Project, nil
}

func (o *opener) openRoot(dir string) (err error) {
	o.root.files, err = o.openFolder(dir)
	if err != nil {
		return err
	}
	o.root.shown, o.folders = startOf(o.Dir), append(o.folders, dir)
	o.realRoot, _ = filepath.EvalSymlinks(dir) // it has just been opened
	o.byFolder[o.realRoot] = o.root
	return nil
}

// openFolder opens a folder, which no symbolic link can lead out of.
func (o *opener) openFolder(dir string) (fs.FS, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	o.opened = append(o.opened, root)
	return o.overlaid(dir, root.FS()), nil
}

func (o *opener) overlaid(dir string, files fs.FS) fs.FS {
	if absolute, err := filepath.Abs(dir); err == nil && o.flags.Overlay != nil {
		return o.flags.Overlay(absolute, files)
	}
	return files
}

// show returns an absolute path as messages name it, which is relative if the project was opened so.
func (o *opener) show(absolute string) string {
	if here, err := os.Getwd(); err == nil && !filepath.IsAbs(o.Dir) {
		if relative, err := filepath.Rel(here, absolute); err == nil {
			return relative
		}
	}
	return absolute
}

// findManifest returns the nearest project file in a folder or above it, or nil.
func (o *opener) findManifest(dir string) (*manifest, error) {
	for {
		m, err := o.readManifest(dir, o.show(dir))
		if m != nil || err != nil || filepath.Dir(dir) == dir {
			return m, err
		}
		dir = filepath.Dir(dir)
	}
}

// readManifest returns the project file of a folder, or nil if it has none.
func (o *opener) readManifest(dir, shown string) (*manifest, error) {
	files := o.overlaid(dir, os.DirFS(dir))
	if _, err := fs.Stat(files, FileName); err != nil {
		return nil, nil //nolint:nilerr // a folder that cannot be searched has none either
	}
	top, err := tomltree.Read(files, FileName, filepath.Join(shown, FileName))
	if err != nil {
		return nil, err
	}
	return parseManifest(dir, top), nil
}

// addDependencies finds all the packages that the project's file leads to. It goes breadth first,
// so that a package's paths have the name that the project itself gives it.
func (o *opener) addDependencies(m *manifest) {
	type declarer struct {
		*Package
		folder
	}
	o.goDir, o.root.manifest, o.root.WholeGroups = m.dir, m, o.root.WholeGroups || m.wholeGroups
	o.root.Dependencies, o.manifests = map[string]*Dependency{}, append(o.manifests, filepath.Join(m.dir, FileName))
	real, _ := filepath.EvalSymlinks(m.dir) // it has just been read
	for queue := []declarer{{o.root, folder{dir: real}}}; len(queue) > 0; queue = queue[1:] {
		from := queue[0]
		for _, r := range from.manifest.allRequirements(from.dir) {
			d, known := &Dependency{at: r.at}, len(o.byFolder)
			from.Dependencies[r.name] = d
			at, fault := o.find(r, from.manifest, from.folder)
			if fault != nil {
				d.Faults = diag.List{fault}
			} else {
				d.Package, d.Faults = o.packageAt(at, r, from.Package)
			}
			if len(o.byFolder) > known && d.Package.manifest != nil {
				queue = append(queue, declarer{d.Package, at})
			}
			if from.Package == o.root { // those of other packages matter only if something imports them
				o.Faults = append(o.Faults, d.Faults...)
			}
		}
	}
	o.findCycles(o.root, nil, map[*Package]bool{})
}

// packageAt returns the package in a folder, which is new unless another way has led there.
func (o *opener) packageAt(at folder, r requirement, declarer *Package) (*Package, diag.List) {
	shown := at.dir
	if !at.immutable {
		shown = o.show(at.dir)
	}
	m, err := o.readManifest(at.dir, shown)
	if faults, ok := errors.AsType[diag.List](err); ok {
		return nil, faults
	} else if err != nil {
		return nil, diag.List{diag.Errorf(r.at, "%v", err)}
	}
	root := "."
	switch {
	case m != nil && m.name() != o.File && m.faults.HasErrors():
		return nil, m.faults
	case m != nil:
		root = filepath.FromSlash(m.root)
	case r.source != "path" && isFolder(filepath.Join(at.dir, defaultRoot)):
		root = defaultRoot
	}
	real, err := filepath.EvalSymlinks(filepath.Join(at.dir, root))
	if err != nil && m != nil {
		return nil, diag.List{m.noRoot(filepath.Join(shown, root))}
	} else if _, inside := within(at.boundary, real); at.boundary != "" && !inside {
		return nil, diag.List{diag.Errorf(r.at, "the shader folder of `%s` is a link that leaves its package", r.name).Helpf("put the files themselves there")}
	}
	pkg := o.byFolder[real]
	if pkg == nil {
		pkg = &Package{shown: startOf(filepath.Join(shown, root)), manifest: m, Dependencies: map[string]*Dependency{}, WholeGroups: o.root.WholeGroups}
		if err := o.place(pkg, real, r.name, at); err != nil {
			return nil, diag.List{diag.Errorf(r.at, "%v", err)}
		}
		if m != nil {
			pkg.Defaults, pkg.WholeGroups = m.values, pkg.WholeGroups || m.wholeGroups
		} else { // with no project file to list its own, it has those of the one that names it
			pkg.Dependencies, pkg.Defaults = declarer.Dependencies, declarer.Defaults
		}
	}
	pkg.Names = append(pkg.Names, r.name)
	return pkg, nil
}

// place gives a new package its paths.
func (o *opener) place(pkg *Package, real, name string, at folder) (err error) {
	inside, isInside := within(o.realRoot, real)
	pkg.Prefix = inside
	if !isInside || at.boundary != "" {
		pkg.files, err = o.openFolder(real)
		if err != nil {
			return err
		}
		pkg.Prefix = "@" + name
		for n := 2; o.packages[pkg.Prefix] != nil || isFolder(filepath.Join(o.realRoot, pkg.Prefix)); n++ {
			pkg.Prefix = "@" + name + strconv.Itoa(n)
		}
		o.mounts[pkg.Prefix] = pkg
	}
	if !at.immutable {
		o.folders, o.manifests = append(o.folders, real), append(o.manifests, filepath.Join(at.dir, FileName))
	}
	o.byFolder[real], o.packages[pkg.Prefix] = pkg, pkg
	return nil
}

func isFolder(dir string) bool {
	info, err := os.Stat(dir)
	return err == nil && info.IsDir()
}

// findCycles reports each dependency that leads back to a project file on the way to it.
func (o *opener) findCycles(pkg *Package, way []*Package, done map[*Package]bool) {
	if done[pkg] || pkg.manifest == nil {
		return
	}
	way = append(way, pkg)
	for _, name := range slices.Sorted(maps.Keys(pkg.Dependencies)) {
		d := pkg.Dependencies[name]
		if first := slices.Index(way, d.Package); first < 0 && d.Package != nil {
			o.findCycles(d.Package, way, done)
		} else if first >= 0 && d.Package != pkg {
			names := []string{name}
			for _, step := range way[first+1:] {
				names = append(names, step.Names[0])
			}
			o.Faults.Errorf(d.at, "the packages depend on each other in a cycle: %s → %s", strings.Join(names, " → "), name).
				Helpf("remove this dependency, and move what both need to a package of its own")
		}
	}
	done[pkg] = true
}
