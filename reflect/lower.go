package reflect

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/reflect/internal/check"
	"github.com/wgslgen/wgslgen/reflect/internal/lower"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// Lowered is a module as drivers get it: in a plainer WGSL with the same meaning,
// which their compilers take and get right.
type Lowered struct {
	desc.Module
	// Interface describes the module as a pipeline binds it. Each immediate is also a dynamic uniform there.
	Interface *Module
	renamed   map[string]string
	arrays    map[string][]desc.WorkgroupArray
	sides     map[string][3]desc.Count
}

// Name returns the name by which a driver knows an entry point or an override.
func (l *Lowered) Name(d *Decl) string { return cmp.Or(l.renamed[d.LinkedName], d.LinkedName) }

// WorkgroupArrays returns an entry point's [desc.Stage.WorkgroupArrays].
func (l *Lowered) WorkgroupArrays(e *EntryPoint) []desc.WorkgroupArray {
	arrays := slices.Clone(l.arrays[l.Name(&e.Decl)])
	for i := range arrays {
		arrays[i].At = l.Position(arrays[i].At.Line)
	}
	return arrays
}

// WorkgroupCounts returns the [desc.WorkgroupSide.Count] of each axis of an entry point.
func (l *Lowered) WorkgroupCounts(e *EntryPoint) [3]desc.Count { return l.sides[l.Name(&e.Decl)] }

// Lower returns the module as drivers get it. The path is that of its file in the shader folder.
// It fails, with Diagnostics, if the result would pass one of WGSL's limits.
func (m *Module) Lower(path string) (*Lowered, error) {
	result, err := lower.Source(m.Source, m.dynamicNames()...)
	if fault, ok := errors.AsType[*lower.Error](err); ok {
		at := m.file.At(m.file.LineSpan(min(fault.Line, len(m.file.LineStarts()))))
		return nil, Diagnostics{diag.Errorf(at, "this is valid WGSL, but cannot be rewritten for drivers: %s", fault.Message)}
	}
	l := &Lowered{desc.Module{Path: path, Source: result.Source, Native: result.Native, Forms: result.Forms}, m.withImmediatesBound(result.Immediate), result.Renamed, result.Arrays, result.Sides}
	for _, run := range m.Lines {
		l.Lines = append(l.Lines, desc.LineRun{First: run.Line, From: desc.Position{File: run.File, Line: run.FileLine}})
	}
	l.mapAppended(result.Appended)
	for feature, line := range result.Needs {
		if line != 0 {
			l.Needs = append(l.Needs, desc.Need{Feature: featureName(feature), At: l.Position(line)})
		}
	}
	for _, gap := range result.Gaps {
		l.NativeGaps = append(l.NativeGaps, desc.Gap{Entry: gap.Entry, What: gap.What, At: l.Position(gap.Line)})
	}
	for _, e := range m.EntryPoints {
		for _, b := range m.testBuffers[e] {
			b.Entry = l.Name(&e.Decl)
			l.TestBuffers = append(l.TestBuffers, b)
		}
	}
	if err := m.lowerPrints(l); err != nil {
		return nil, err
	}
	return l, nil
}

// featureName returns the name by which a device offers one of check.Features.
func featureName(feature int) desc.Feature {
	names := check.Features[feature]
	return desc.Feature(cmp.Or(names.Device, names.Extension))
}

// dynamicNames returns the linked names of the variables that get a value for each draw.
func (m *Module) dynamicNames() (names []string) {
	for _, b := range m.Bindings {
		if b.Space == Uniform && slices.ContainsFunc(b.Directives, func(d *Directive) bool { return d.Name == "dynamic" }) {
			names = append(names, b.LinkedName)
		}
	}
	for _, v := range m.Immediates {
		names = append(names, v.LinkedName)
	}
	return names
}

// mapAppended extends Lines to the last lines of Source, given those that they stem from.
func (l *Lowered) mapAppended(origins []int) {
	if len(origins) == 0 {
		return
	}
	linked, lines := l.Module, strings.Split(l.Source, "\n")
	first := len(lines) - len(origins)
	var run desc.LineRun
	for i, origin := range origins {
		line, at := first+i, linked.Position(origin)
		if lines[line-1] != "" && (at.File != run.From.File || at.Line != run.From.Line+line-run.First) {
			run = desc.LineRun{First: line, From: at}
			l.Lines = append(l.Lines, run)
		}
	}
}
