package lsp

import (
	"context"
	"io/fs"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/emit"
	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/internal/watch"
)

// A project is a shader folder with its settings. It is vetted and watched while one of its files is open.
type project struct {
	dir     string
	options emit.Options
	draft   *emit.Draft // the newest

	cancel      context.CancelFunc // nil unless it is being vetted
	quick, full chan struct{}      // each wakes one of the two vetters
	dirty       map[string]bool    // the files that the quick one has yet to see
	vetted      *emit.Draft        // the last that the full one finished
	found       map[string]diag.List
	failure     string // the last that was shown
}

// projectOf returns the project that a file is in.
func (s *server) projectOf(file string) *project {
	if p := s.homes[filepath.Dir(file)]; p != nil {
		return p
	}
	folder := ""
	if i := slices.IndexFunc(s.workspaces, func(w workspace) bool { return Holds(w.real, file) }); i >= 0 {
		folder = s.workspaces[i].real
	}
	dir, options := s.Locate(file, folder)
	p := s.projects[dir]
	if p == nil {
		p = &project{dir: dir}
	}
	if p.draft == nil || !reflect.DeepEqual(p.options, options) {
		p.options, p.draft = options, emit.NewDraft(dir, options, s.unsaved())
	}
	s.projects[dir], s.homes[filepath.Dir(file)] = p, p
	return p
}

// Holds reports whether a file is in a folder, or below it. The empty name is no folder.
func Holds(dir, file string) bool {
	path, err := filepath.Rel(dir, file)
	return dir != "" && err == nil && filepath.IsLocal(path)
}

// relocate finds the project of each open file anew, and sets aside the other projects.
func (s *server) relocate() {
	clear(s.homes)
	s.discovered = false
	open := map[*project]bool{}
	for file := range s.documents {
		if IsSource(file) {
			open[s.projectOf(file)] = true
		}
	}
	for dir, p := range s.projects {
		if open[p] {
			s.start(p)
			continue
		}
		p.stop()
		delete(s.projects, dir)
		for file := range p.found {
			s.publish(file)
		}
	}
}

// IsSource reports whether a file is a shader or a frame file.
func IsSource(file string) bool {
	ext := strings.ToLower(filepath.Ext(file))
	return ext == ".wgsl" || ext == ".wesl" || emit.IsFrameFile(file)
}

// allProjects also finds those of the workspaces that have no open file, since they may use a package that has.
func (s *server) allProjects() []*project {
	for i := 0; !s.discovered && i < len(s.workspaces); i++ {
		_ = filepath.WalkDir(s.workspaces[i].real, func(file string, entry fs.DirEntry, err error) error { // what cannot be read is not searched
			switch {
			case err != nil || file == s.workspaces[i].real:
			case entry.IsDir() && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
				return fs.SkipDir
			case !entry.IsDir() && IsSource(file):
				s.projectOf(file)
			}
			return nil
		})
	}
	s.discovered = true
	return slices.SortedFunc(maps.Values(s.projects), func(a, b *project) int { return strings.Compare(a.dir, b.dir) })
}

// edited gives each project a new draft, after a change to an open file, or to any if the name is empty.
func (s *server) edited(file string) {
	if file != "" && !IsSource(file) {
		return
	}
	unsaved := s.unsaved()
	for _, p := range s.projects {
		p.draft = p.draft.Edited(unsaved, file)
		wake(p.full)
	}
	if file != "" {
		p := s.projectOf(file)
		s.start(p)
		p.dirty[file] = true
		wake(p.quick)
	}
}

func wake(worker chan<- struct{}) {
	select {
	case worker <- struct{}{}:
	default:
	}
}

// start has a project vetted and watched, unless it is already.
func (s *server) start(p *project) {
	if p.cancel != nil {
		return
	}
	var ctx context.Context
	ctx, p.cancel = context.WithCancel(context.Background())
	p.quick, p.full = make(chan struct{}, 1), make(chan struct{}, 1)
	p.dirty, p.found = map[string]bool{}, map[string]diag.List{}
	go s.vetEditedFiles(ctx, p)
	go s.vetFolder(ctx, p)
	go s.watch(ctx, p)
}

func (p *project) stop() {
	if p.cancel != nil {
		p.cancel()
	}
}

// watch follows changes that other programs make. Where that cannot be done, they show after the next edit.
func (s *server) watch(ctx context.Context, p *project) {
	watcher, err := watch.New(p.dir, ".wgsl", ".wesl", "frame.toml")
	if err != nil {
		return
	}
	defer watcher.Close()
	for changed := true; changed; changed = watcher.Wait(ctx) == nil { // the first round is for what changed before it watched
		s.unlessEnded(ctx, func() { _ = s.didChangeDisk(nil) })
	}
}

// unlessEnded runs a step of background work with the server locked.
func (s *server) unlessEnded(ctx context.Context, step func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.survive(new(error))
	if ctx.Err() == nil {
		step()
	}
}
