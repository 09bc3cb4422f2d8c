package model

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/reflect"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Describe returns a module as generated code gives it, the same however its
// lines ended. It is safe for concurrent use.
func (f *Folder) Describe(path string, m *reflect.Module) *desc.Module {
	d := &desc.Module{Path: path, Source: explicitlyAligned(m), Interface: digest(m)}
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

// digest sums up all of a module that generated code depends on, apart from
// its source, its comments and where things are.
func digest(m *reflect.Module) string {
	text := new(bytes.Buffer)
	d := digester{text, valueHasher{}}
	for _, s := range m.Structs {
		d.decl("struct", &s.Decl, s.Size)
		for _, member := range s.Members {
			d.decl("member", &member.Decl, member.Type, member.Offset, member.IO)
		}
	}
	for _, c := range m.Constants {
		d.decl("const", &c.Decl, c.Type, d.values.hash(c.Value))
	}
	for _, o := range m.Overrides {
		d.decl("override", &o.Decl, o.LinkedName, o.ID, o.Type, o.HasDefault, o.Default)
	}
	for _, v := range m.Bindings {
		d.decl("var", &v.Decl, v.Group, v.Binding, v.Space, v.Access, v.Type)
	}
	for _, v := range m.Immediates {
		d.decl("immediate", &v.Decl, v.Type)
	}
	for _, e := range m.EntryPoints {
		d.entryPoint(e)
	}
	for _, directive := range m.Directives {
		fmt.Fprintln(text, directive.Name, directive.Args)
	}
	sum := sha256.Sum256(text.Bytes())
	return hex.EncodeToString(sum[:12])
}

type digester struct {
	w      io.Writer
	values valueHasher
}

func (d digester) decl(kind string, decl *reflect.Decl, facts ...any) {
	fmt.Fprintln(d.w, kind, decl.Name)
	fmt.Fprintln(d.w, facts...)
	for _, directive := range decl.Directives {
		fmt.Fprintln(d.w, directive.Name, directive.Args)
	}
}

func (d digester) entryPoint(e *reflect.EntryPoint) {
	d.decl("fn", &e.Decl, e.LinkedName, e.Stage, e.Discards, e.WorkgroupStorage)
	for _, side := range e.WorkgroupSize {
		fmt.Fprintln(d.w, side.Value, side.Expr)
	}
	for _, p := range e.Params {
		d.decl("param", &p.Decl, p.Type)
	}
	fmt.Fprintln(d.w, e.Result)
	for _, v := range slices.Concat(e.Inputs, e.Outputs) {
		fmt.Fprintln(d.w, v.IO)
	}
	for _, o := range e.Overrides {
		fmt.Fprintln(d.w, o.LinkedName)
	}
	for _, v := range e.Bindings {
		fmt.Fprintln(d.w, v.Name, v.Group, v.Binding)
	}
	fmt.Fprintln(d.w, samplings(e))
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
