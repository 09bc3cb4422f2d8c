package impl

import (
	"strings"

	"github.com/wgslgen/wgslgen/runtime/desc"
)

// Part is whole lines of WGSL, with the place of the first. Generated code holds what several shaders import only once.
type Part struct {
	From desc.Position
	Text string
}

// Linked returns a module with the Source and the Lines of some parts. The last has one line end too many, as the others have a blank line.
func Linked(m desc.Module, parts ...Part) desc.Module {
	var source strings.Builder
	var next desc.Position
	line := 1
	for _, p := range parts {
		if p.From != next {
			m.Lines = append(m.Lines, desc.LineRun{First: line, From: p.From})
		}
		source.WriteString(p.Text)
		height := strings.Count(p.Text, "\n")
		line, next = line+height, desc.Position{File: p.From.File, Line: p.From.Line + height}
	}
	m.Source = strings.TrimSuffix(source.String(), "\n")
	return m
}
