package emit

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/wgslgen/wgslgen/emit/internal/frame"
	"github.com/wgslgen/wgslgen/internal/chart"
	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/reflect"
)

// IsFrameFile reports whether a path names a frame file.
func IsFrameFile(path string) bool { return frame.IsFile(path) }

// A Chart shows the plan of a frame file.
type Chart struct {
	Text, SVG string
	Warnings  reflect.Diagnostics
}

// Graph plans the frame file at a path within a shader folder, for a screen of some size in pixels.
func Graph(dir, file string, width, height int, options Options) (*Chart, error) {
	if !IsFrameFile(file) || min(width, height) < 1 {
		return nil, fmt.Errorf("cannot plan %s at %d × %d: that takes a *%s file, and sides above zero", file, width, height, frame.Suffix)
	}
	result, warnings, err := build(dir, file, &options)
	if err != nil {
		return nil, err
	}
	planned, err := result.frames[0].Plan(plan.Size{Width: width, Height: height})
	if err != nil {
		return nil, err
	}
	return &Chart{Text: chart.Text(planned), SVG: chart.SVG(planned), Warnings: warnings}, nil
}

// loadFrames reads a folder's frame files, or only one, and adds their pairs to the folder.
func (l *loader) loadFrames(only string) (files []*frame.File, faults diag.List, err error) {
	var paths []string
	if IsFrameFile(only) {
		paths = []string{only}
	} else if only == "" {
		paths, err = l.Files(".toml")
		paths = slices.DeleteFunc(paths, func(p string) bool { return !IsFrameFile(p) || l.leavesOut(p) })
	}
	if err != nil {
		return nil, nil, err
	}
	for _, path := range paths {
		file, err := frame.Read(l.files, path, filepath.Join(l.dir, filepath.FromSlash(path)))
		if list, ok := errors.AsType[diag.List](err); ok {
			faults = append(faults, list...)
		} else if err != nil {
			return nil, nil, err
		} else {
			files, l.folder.Pairs = append(files, file), append(l.folder.Pairs, file.Pairs()...)
		}
	}
	return files, faults, nil
}
