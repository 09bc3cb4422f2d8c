// Package shadertest runs the test_ functions of a shader. Only the Go tests that wgslgen generates call it.
package shadertest

import (
	"testing"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/debug"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/impl"
)

// Run runs one workgroup of each of a module's tests, as a subtest.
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
	return impl.Run(t.Context(), dev, &desc.Pipeline{Name: stage.Entry, Compute: stage}, nil, nil, gpu.Workgroups(1))
}
