// Package shadertest compares pictures with stored ones, and runs the test_ functions of a shader.
package shadertest

import (
	"testing"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/debug"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/impl"
)

// Run runs one workgroup of each of a module's tests, as a subtest. Only the Go tests that wgslgen generates call it.
func Run(t *testing.T, m *desc.Module) {
	t.Helper()
	dev, err := gpu.Open(t.Context(), systemDriver)
	if err != nil {
		t.Fatalf("a shader test needs a GPU (to leave these tests out, pass -skip TestShader): %v", err)
	}
	defer dev.Close()
	for _, entry := range m.Prints.Entries {
		t.Run(entry, func(t *testing.T) {
			if err := run(t, dev, &desc.Stage{Module: m, Entry: entry, At: desc.Position{File: m.Path}}); err != nil {
				_, _ = t.Output().Write([]byte(err.Error() + "\n")) // it has the place in WGSL, and wants none in Go
				t.Fail()
			}
		})
	}
}

func run(t *testing.T, dev *gpu.Device, stage *desc.Stage) error {
	if err := debug.On(dev, debug.Options{Output: t.Output()}); err != nil {
		return err
	}
	var groups []gpu.Group
	for _, b := range stage.Module.TestBuffers {
		if b.Entry != stage.Entry {
			continue
		}
		for len(groups) <= b.Group {
			g := &group{layout: desc.GroupLayout{Name: stage.Entry}}
			groups, stage.Groups = append(groups, g), append(stage.Groups, &g.layout)
		}
		buffer := gpu.NewArray[byte](dev, b.Size)
		defer buffer.Close()
		groups[b.Group].(*group).add(b, buffer)
	}
	return impl.Run(t.Context(), dev, &desc.Pipeline{Name: stage.Entry, Compute: stage, Groups: stage.Groups}, groups, nil, gpu.Workgroups(1))
}

// group is the buffers that a test has in one bind group.
type group struct {
	layout  desc.GroupLayout
	buffers []gpu.Resource
}

func (g *group) add(b desc.TestBuffer, buffer gpu.Resource) {
	g.layout.Bindings = append(g.layout.Bindings, desc.Binding{Name: b.Name, Number: b.Binding, Type: desc.Storage, Visibility: desc.Compute, MinSize: b.Size})
	g.buffers = append(g.buffers, buffer)
}

func (g *group) Bindings() (*desc.GroupLayout, []gpu.Resource) { return &g.layout, g.buffers }
