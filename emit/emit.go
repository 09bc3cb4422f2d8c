// Package emit turns a folder of WGSL shaders into a Go package.
package emit

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/wgslgen/wgslgen/emit/internal/golang"
	"github.com/wgslgen/wgslgen/emit/internal/model"
	"github.com/wgslgen/wgslgen/emit/internal/naming"
	"github.com/wgslgen/wgslgen/emit/internal/output"
	"github.com/wgslgen/wgslgen/internal/project"
	"github.com/wgslgen/wgslgen/reflect"
)

// Options says what to generate. The zero value gives the defaults.
type Options struct {
	// Out is the package's folder. By default it is gen, beside the shader folder.
	Out string
	// Package is the package's name. By default it is that of the other Go files in Out, or else that of Out.
	Package string
	// Types maps vectors and matrices to the user's own types. Each is a pair such
	// as "vec3f=example.com/maths.Vector", or the import path of a package with
	// the types Vec2, Vec3, Vec4 and Mat4. A later one wins.
	Types []string
	// Features gives the names in WESL's @if their values. The name "*" stands for all that have no other.
	// This and the next two win over the project's wesl.toml.
	Features map[string]bool
	// Constants gives the names after constants:: their values, which are WGSL expressions.
	Constants map[string]string
	// WholeGroups makes each @group of a file one type, as if a directive declared it.
	WholeGroups bool
	// Exclude lists the files and folders to generate nothing from, as patterns
	// of [path.Match]. One with no slash matches a name at any depth.
	Exclude []string
	// SkipInvalid leaves out the files that are not valid WGSL, with a warning.
	SkipInvalid bool
}

// Validate reports options that make no sense.
func (o *Options) Validate() error {
	_, err := o.typeMap()
	if o.Package != "" && !naming.IsPackage(o.Package) {
		err = errors.Join(err, fmt.Errorf("`%s` cannot be the name of a Go package", o.Package))
	}
	for name := range o.Constants {
		if !project.IsName(name) {
			err = errors.Join(err, fmt.Errorf("`%s` cannot be the name of a constant", name))
		}
	}
	for _, pattern := range o.Exclude {
		if _, bad := matches(pattern, ""); bad != nil {
			err = errors.Join(err, fmt.Errorf("`%s`: %w", pattern, bad))
		}
	}
	return err
}

func (o *Options) typeMap() (model.TypeMap, error) {
	types := model.TypeMap{}
	for _, mapping := range o.Types {
		if err := types.Add(mapping); err != nil {
			return nil, err
		}
	}
	return types, nil
}

// A Package is a generated package that has not been written yet.
type Package struct {
	Dir      string
	Files    map[string][]byte // by name
	Warnings reflect.Diagnostics
}

// ErrInvalidFiles is wrapped by an error of Generate if some files are valid WGSL and others are not.
var ErrInvalidFiles = errors.New("some files are not valid WGSL on their own")

// Generate returns the package for the shaders in a folder and below it. If they have
// faults, the error wraps one [reflect.Diagnostics] with all of them and the warnings.
// It follows the folder's wesl.toml, and the folder of that file stands for its shader folder.
//
// The files depend only on the shaders and the options. The package that is in Out already is read
// to warn of each name that it would lose to a clash, and to refuse to give one a new meaning.
func Generate(dir string, options Options) (*Package, error) {
	m, warnings, err := build(dir, "", &options)
	if err != nil {
		return nil, err
	}
	pkg := &Package{Dir: cmp.Or(options.Out, filepath.Join(m.dir, "..", "gen")), Files: map[string][]byte{}, Warnings: warnings}
	folder, err := filepath.Abs(pkg.Dir)
	if err != nil {
		return nil, err
	}
	name := cmp.Or(options.Package, output.PackageIn(pkg.Dir), naming.Package(filepath.Base(folder)))
	files := append(golang.Files(m.Package, m.frames, name), golang.TestFiles(m.tests, name)...)
	sources := make([][]byte, len(files))
	if err := inParallel(len(files), func(i int) (err error) {
		sources[i], err = files[i].Render()
		return err
	}); err != nil {
		return nil, err
	}
	for i, f := range files {
		pkg.Files[f.Name] = sources[i]
	}
	pkg.Warnings = append(pkg.Warnings, m.Names.Compare(output.Names(pkg.Dir, pkg.Files))...).Sorted()
	if err := pkg.Warnings.Err(); err != nil {
		return nil, err
	}
	return pkg, nil
}

// Write brings the package's folder up to date. It removes generated files that
// are no longer wanted, and touches no other file, nor one that is unchanged.
// Under go generate, which has listed them already, it leaves those files to remove themselves.
func (p *Package) Write() error {
	changes, err := output.Changes(p.Dir, p.Files)
	if err != nil {
		return err
	}
	if os.Getenv("GOFILE") != "" { // go generate sets it
		changes = output.Deferred(changes)
	}
	return output.Apply(p.Dir, changes)
}

// Diff returns what Write would change, as a unified diff. It is empty if the folder is up to date.
func (p *Package) Diff() ([]byte, error) {
	changes, err := output.Changes(p.Dir, p.Files)
	return output.Diff(changes), err
}

// inParallel calls do with each number below n, and returns one of the errors.
func inParallel(n int, do func(i int) error) error {
	var group errgroup.Group
	var next atomic.Int64
	for range min(n, runtime.GOMAXPROCS(0)) {
		group.Go(func() (err error) {
			for i := int(next.Add(1)) - 1; i < n && err == nil; i = int(next.Add(1)) - 1 {
				err = do(i)
			}
			return err
		})
	}
	return group.Wait()
}
