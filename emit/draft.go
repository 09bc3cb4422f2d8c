package emit

import (
	"embed"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"sync"

	"github.com/wgslgen/wgslgen/emit/internal/editor"
	"github.com/wgslgen/wgslgen/emit/internal/frame"
	"github.com/wgslgen/wgslgen/emit/internal/model"
	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/internal/ide"
	"github.com/wgslgen/wgslgen/internal/project"
	"github.com/wgslgen/wgslgen/reflect"
)

// A Draft is a shader folder as an editor has it at one moment, for the language server. Files go by their
// absolute names. It works out each answer once, when that is first asked for, and is safe for concurrent use.
type Draft struct {
	*drafts
	*disk
	unsaved map[string]string
	shaders *shaderModel // shared by drafts until a shader changes

	mu     sync.Mutex
	vetted map[string]func() (reflect.Diagnostics, error)
	editor func() *editor.Project
}

// drafts is what all the drafts of a folder share.
type drafts struct {
	dir     string
	options Options

	mu            sync.Mutex
	latest, valid *editor.Model // the last that was built, and the last whose shaders had no error
}

// A disk is what drafts share until a file is saved.
type disk struct {
	saved  func() (*project.Project, error) // the collector closes its folders
	survey func() *survey
}

type shaderModel struct{ *editor.Model } // guarded by drafts.mu

// NewDraft returns the first draft of a folder. The texts of unsaved files take the place of those on the disk.
func NewDraft(dir string, options Options, unsaved map[string]string) *Draft {
	return (&Draft{drafts: &drafts{dir: dir, options: options}}).Edited(unsaved, "")
}

// Edited returns the draft after a change to one unsaved file, or to any file if the name is empty.
func (d *Draft) Edited(unsaved map[string]string, filename string) *Draft {
	next := &Draft{drafts: d.drafts, disk: d.disk, unsaved: unsaved, shaders: d.shaders, vetted: map[string]func() (reflect.Diagnostics, error){}}
	if filename == "" {
		next.disk = d.newDisk()
	}
	if !IsFrameFile(filename) {
		next.shaders = new(shaderModel)
	}
	next.editor = sync.OnceValue(next.newEditor)
	return next
}

func (d *drafts) newDisk() *disk {
	saved := sync.OnceValues(d.open)
	return &disk{saved, sync.OnceValue(func() *survey {
		p, _ := saved()
		return surveyOf(p)
	})}
}

// open returns a project even with its error: that of the bare folder.
func (d *drafts) open() (*project.Project, error) {
	flags := d.options.flags()
	flags.Overlay = nil // it would keep the lists of files
	p, _, err := project.OpenFile(d.dir, "any.wgsl", flags)
	if err != nil {
		p = project.Of(os.DirFS(d.dir), d.dir, nil).With(flags.Values())
	}
	if errors.Is(err, fs.ErrNotExist) { // nothing has been saved yet
		err = nil
	}
	return p, err
}

func (d *Draft) newLoader() *loader {
	saved, _ := d.saved()
	return newLoader(saved.Unsaved(d.unsaved), &d.options)
}

// quickLoader is newLoader for one keystroke: of the files that it does not load, it reads none.
func (d *Draft) quickLoader() *loader {
	l, saved := d.newLoader(), d.survey()
	unsaved := surveyOf(project.Of(embed.FS{}, l.project.Dir, nil).Unsaved(d.unsaved))
	l.survey = &survey{maps.Clone(saved.directives), sync.OnceValue(func() map[string]bool {
		tested := maps.Clone(saved.tested())
		maps.Copy(tested, unsaved.tested())
		return tested
	})}
	for file, directives := range unsaved.directives {
		if l.project.Includes(file) {
			l.survey.directives[file] = directives
		}
	}
	return l
}

// Vet is [Vet] for the draft. It has nothing to say of a file that the project leaves out.
func (d *Draft) Vet(filename string) (reflect.Diagnostics, error) {
	d.mu.Lock()
	vet := d.vetted[filename]
	if vet == nil {
		vet = sync.OnceValues(func() (reflect.Diagnostics, error) { return allFaults(d.vet(filename)) })
		d.vetted[filename] = vet
	}
	d.mu.Unlock()
	return vet()
}

func (d *Draft) vet(filename string) (reflect.Diagnostics, error) {
	if _, err := d.saved(); err != nil {
		return nil, err
	}
	l, only := d.newLoader(), ""
	if filename != "" {
		l = d.quickLoader()
		only = l.project.Path(filename)
		if !l.project.Holds(filename) || !l.project.Includes(only) || d.options.excludes(only) {
			return nil, nil
		}
	}
	if faults, ok := d.vetFrame(l, only); ok {
		return faults, nil
	}
	result, faults, err := l.build(only)
	if result != nil && (only == "" || IsFrameFile(only)) {
		d.keep(&editor.Model{Folder: l.folder, Package: result.Package, Frames: result.frames, Valid: !slices.ContainsFunc(faults, isShaderError)})
	}
	return faults, err
}

func isShaderError(d *diag.Diagnostic) bool {
	return d.Severity == diag.Error && !IsFrameFile(d.At.Filename())
}

// vetFrame checks a frame file against shaders that are loaded already, and reports whether it could.
func (d *Draft) vetFrame(l *loader, file string) (diag.List, bool) {
	m := d.models()[0]
	if !IsFrameFile(file) || m == nil || !m.Valid {
		return nil, false
	}
	read, err := frame.Read(l.files, file, l.project.Filename(file))
	if err != nil {
		return errors.AsType[diag.List](err)
	}
	return frame.Recheck(read, m.Folder, m.Package)
}

func (d *Draft) keep(m *editor.Model) {
	d.drafts.mu.Lock()
	defer d.drafts.mu.Unlock()
	d.shaders.Model, d.latest = m, m
	if m.Valid {
		d.valid = m
	}
}

// models returns that of the draft's own shaders, the latest and the last valid one. Any may be nil.
func (d *Draft) models() []*editor.Model {
	d.drafts.mu.Lock()
	defer d.drafts.mu.Unlock()
	return []*editor.Model{d.shaders.Model, d.latest, d.valid}
}

func (d *Draft) newEditor() *editor.Project {
	l := d.quickLoader()
	_ = l.findFeatures() // Vet reports the faults
	varying := slices.Clone(l.choices)
	for _, p := range l.project.Pipelines {
		varying = slices.AppendSeq(varying, maps.Keys(p.Features))
	}
	for file, directives := range l.pipelines {
		for _, directive := range directives {
			if s, _ := model.Specialize(file, directive); s != nil {
				varying = slices.AppendSeq(varying, maps.Keys(s.Values.Features))
			}
		}
	}
	return &editor.Project{
		Project: l.project, Loader: l.Loader, Varying: varying,
		Current: func() *editor.Model {
			if d.models()[0] == nil {
				_, _ = d.Vet("") // it keeps the model
			}
			return d.models()[0]
		},
		Recent: func() []*editor.Model { return d.models() },
		IsValid: func(filename string) bool {
			faults, err := d.Vet(filename)
			return err == nil && !faults.HasErrors()
		},
	}
}

// Open returns a shader or a frame file of the folder or its packages, or nil if there is none of that name.
func (d *Draft) Open(filename string) ide.File { return d.editor().Open(filename) }

// Files returns all that Open does.
func (d *Draft) Files() []ide.File { return d.editor().Files() }
