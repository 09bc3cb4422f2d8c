package reflect

import (
	"errors"
	"io/fs"

	"github.com/wgslgen/wgslgen/internal/project"
	"github.com/wgslgen/wgslgen/reflect/internal/link"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
)

// A LineRun says that from Line on, up to the next run, the lines of a linked
// Module.Source are those of File from FileLine on. Lines count from 1, and File
// is a path within the shader folder.
type LineRun = link.LineRun

// A Loader loads the shaders of a folder, which may import from one another and
// have conditions in WESL. It reads each file once, and is safe for concurrent use.
type Loader struct{ folder *link.Folder }

// NewLoader returns a loader for the folder at the root of fsys, which messages
// and positions call dir. The features are the values of the names in @if.
//
// To keep symbolic links from leading out of the folder, pass the FS of an [os.Root].
func NewLoader(fsys fs.FS, dir string, features map[string]bool) *Loader {
	return LoaderOf(project.Of(fsys, dir, features))
}

// A Project is a shader folder with the packages, features and constants of its wesl.toml. Close it after use.
type Project = project.Project

// OpenProject returns the project of a shader folder, which need have no wesl.toml.
// The features and the constants win over those of that file.
func OpenProject(dir string, features map[string]bool, constants map[string]string) (*Project, error) {
	p, err := project.Open(dir, project.Flags{Features: features, Constants: constants})
	if err == nil && p.Faults.HasErrors() {
		p.Close()
		return nil, p.Faults.Err()
	}
	return p, err
}

// LoaderOf returns a loader for a project. The files of a package named noise have paths such as @noise/perlin.wesl.
func LoaderOf(p *Project) *Loader { return &Loader{link.NewFolder(p)} }

// Shaders returns the paths of the .wgsl and .wesl files in the folder and below
// it, sorted. It passes over names that start with a dot.
func (l *Loader) Shaders() ([]string, error) { return l.folder.Shaders() }

// Files is Shaders for the files whose names have another ending.
func (l *Loader) Files(ending string) ([]string, error) { return l.folder.Files(ending) }

// Load links the file at a path within the folder, and checks and describes the
// result as [Parse] does. A byte-order mark, CRLF or an unended last line makes
// no difference. Every position is in the file that the author wrote. It also checks
// the print and assert directives, which Parse takes for comments.
//
// The error is of the type Diagnostics, unless the file cannot be read. A fault
// in an imported declaration is in the error of each shader that uses it:
// Diagnostics.Sorted drops the repeats.
func (l *Loader) Load(path string) (*Module, error) {
	if l.IsTest(path) {
		return loadTest(l.folder, path)
	}
	return loadLinked(l.folder, path, (*Module).finishShader)
}

// A finisher adds to a valid module, or returns its faults.
type finisher func(m *Module, folder *link.Folder, path string, tree *syntax.File) Diagnostics

func loadLinked(folder *link.Folder, path string, finish finisher) (*Module, error) {
	shader, err := folder.Link(path)
	if faults, ok := errors.AsType[Diagnostics](err); ok {
		return nil, append(behindSyntaxErrorsIn(folder, path), faults...).Sorted()
	} else if err != nil {
		return nil, err
	}
	defer shader.Release()
	m, err := analyzeLinked(shader)
	if err == nil && finish != nil {
		if faults := finish(m, folder, path, shader.Tree); faults != nil {
			return nil, append(faults, m.Warnings...).Sorted()
		}
	}
	return m, err
}

// behindSyntaxErrorsIn returns the errors in those declarations of a file that its syntax errors leave whole.
func behindSyntaxErrorsIn(folder *link.Folder, path string) Diagnostics {
	shader, repair, err := folder.LinkRepaired(path)
	if repair == nil {
		return nil
	}
	if err == nil {
		defer shader.Release()
		_, err = analyzeLinked(shader)
	}
	faults, _ := errors.AsType[Diagnostics](err)
	return repair.Errors(faults)
}

func analyzeLinked(shader *link.Shader) (*Module, error) {
	m, err := analyze(shader.Tree)
	if faults, ok := errors.AsType[Diagnostics](err); ok {
		shader.Explain(faults)
		return nil, append(faults, shader.Warnings...).Sorted()
	}
	m.Lines = shader.Lines
	if len(shader.Warnings) > 0 {
		m.Warnings = append(m.Warnings, shader.Warnings...).Sorted()
	}
	return m, nil
}
