package reflect

import (
	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/reflect/internal/check"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/uniformity"
)

// Parse checks one self-contained WGSL module, with every extension available, and describes it.
// It returns an error, of the type Diagnostics, exactly when WebGPU would refuse to create the module.
// The name stands in messages and positions. Parse is safe for concurrent use.
func Parse(name string, src []byte) (*Module, error) {
	file, diags := syntax.Parse(diag.NewFile(name, string(src)), syntax.WGSL)
	if err := diags.Err(); err != nil {
		return nil, err
	}
	defer file.Release()
	return analyze(file)
}

// analyze checks and describes a tree that has no syntax errors.
func analyze(file *syntax.File) (*Module, error) {
	info, diags := check.File(file)
	if info != nil {
		defer info.Release()
		diags = append(diags, uniformity.Check(file, info)...)
	}
	if err := diags.Err(); err != nil {
		return nil, err
	}
	m := describe(file, info)
	m.Warnings = append(diags, m.Warnings...).Sorted()
	return m, nil
}
