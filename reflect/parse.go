package reflect

import (
	"errors"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/reflect/internal/check"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
	"github.com/wgslgen/wgslgen/reflect/internal/uniformity"
)

// Parse checks one self-contained WGSL module, with every extension available, and describes it.
// It returns an error, of the type Diagnostics, exactly when WebGPU would refuse to create the module.
// The name stands in messages and positions. Parse is safe for concurrent use.
func Parse(name string, src []byte) (*Module, error) {
	source := diag.NewFile(name, string(src))
	file, diags := syntax.Parse(source, syntax.WGSL)
	if file == nil {
		return nil, append(diags, behindSyntaxErrors(source)...).Sorted()
	}
	defer file.Release()
	return analyze(file)
}

// behindSyntaxErrors returns the errors in those declarations of a module that its syntax errors leave whole.
func behindSyntaxErrors(source *diag.File) Diagnostics {
	repair := syntax.Repaired(source, syntax.WGSL)
	if repair == nil {
		return nil
	}
	file, _ := syntax.Parse(repair.File, syntax.WGSL)
	if file == nil {
		return nil
	}
	defer file.Release()
	_, err := analyze(file)
	faults, _ := errors.AsType[Diagnostics](err)
	return repair.Errors(faults)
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
