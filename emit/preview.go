package emit

import (
	"fmt"

	"github.com/wgslgen/wgslgen/emit/internal/frame"
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/reflect"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// A Frame is a frame as data, to be run with no generated code. The materials and dynamic
// values that its functions would set are among its inputs.
type Frame struct {
	*desc.Frame
	Inputs   []Input
	Warnings reflect.Diagnostics

	resolved *frame.Frame
}

// An Input is a buffer, a texture or a value that a Frame must be given.
type Input struct {
	Key  string // in the frame's data
	Name string // in WGSL, or else in the frame file
	// Type is that of the first binding that takes it. It is nil if there is none, as for the value of an override.
	Type *reflect.Type
	// Declared says that the frame file declares it.
	Declared bool
}

// LoadFrame returns the frame file at a path within a shader folder. For the path of a shader, it returns a frame that
// shows one of its pipelines, which need be named only if there are several.
func LoadFrame(dir, path, pipeline string, options Options) (*Frame, error) {
	if IsFrameFile(path) && pipeline != "" {
		return nil, fmt.Errorf("%s is a frame file, so no pipeline can be chosen", path)
	}
	result, warnings, err := build(dir, path, &options)
	if err != nil {
		return nil, err
	}
	file, err := result.shownFile(pipeline)
	if err != nil {
		return nil, err
	}
	resolved, faults := frame.Alone(file, result.folder, result.Package)
	if err := faults.Err(); err != nil {
		return nil, err
	}
	f := &Frame{Frame: resolved.Desc, Warnings: warnings, resolved: resolved}
	for _, r := range resolved.Resources {
		if r.Input {
			f.Inputs = append(f.Inputs, Input{Key: r.Key, Name: r.Name, Type: r.WGSL, Declared: !r.Implied()})
		}
	}
	return f, nil
}

// shownFile returns the frame file that was asked for, or one that shows a pipeline of the shader that was.
func (b *built) shownFile(pipeline string) (*frame.File, error) {
	if IsFrameFile(b.only) {
		return b.files[0], nil
	}
	return frame.Showing(b.Package, b.only, pipeline)
}

// Check checks the frame as its data stands now, for a screen of some size in pixels.
func (f *Frame) Check(width, height int) error {
	_, err := f.resolved.Plan(plan.Size{Width: width, Height: height})
	return err
}
