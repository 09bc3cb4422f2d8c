package model

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/reflect"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Describe returns a module as generated code gives it, the same however its
// lines ended. It is safe for concurrent use.
func (f *Folder) Describe(path string, m *reflect.Module) *desc.Module {
	d := &desc.Module{Path: path, Source: respelled(explicitlyAligned(m)), Features: f.Features}
	if strings.Contains(d.Source, "\r") {
		d.Source = lineEnds.Replace(d.Source)
	}
	d.Source = strings.TrimRight(d.Source, " \t\n") + "\n"
	for _, run := range m.Lines {
		d.Lines = append(d.Lines, desc.LineRun{First: run.Line, From: desc.Position{File: run.File, Line: run.FileLine}})
	}
	for _, need := range slices.Concat(m.DeviceFeatures, m.LanguageFeatures) {
		d.Needs = append(d.Needs, desc.Need{Feature: desc.Feature(need.Name), At: f.position(need.Pos)})
	}
	return d
}

// A valueHasher sums up constants. It remembers the lists that values share,
// which can make one exponentially larger than its source.
type valueHasher map[elements]string

type elements struct {
	first *reflect.Value
	count int
}

func (h valueHasher) hash(v reflect.Value) string {
	if len(v.Elems) == 0 {
		return fmt.Sprint(v.Bool, v.Int, v.Float)
	}
	key := elements{&v.Elems[0], len(v.Elems)}
	if _, ok := h[key]; !ok {
		hash := sha256.New()
		for _, e := range v.Elems {
			fmt.Fprintln(hash, h.hash(e))
		}
		h[key] = string(hash.Sum(nil))
	}
	return h[key]
}
