// Package chart shows a plan to people, as text and as SVG.
package chart

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// plain returns a user's text, quoted if it has anything that would not show.
func plain(text string) string {
	if !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsGraphic(r) }) {
		return strconv.Quote(text)
	}
	return text
}

func counted(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return strconv.Itoa(n) + " " + many
}

func bytes(n int) string {
	switch {
	case n < 1<<10:
		return strconv.Itoa(n) + " B"
	case n < 1<<20:
		return fmt.Sprintf("%.1f KiB", float64(n)/(1<<10))
	}
	return fmt.Sprintf("%.1f MiB", float64(n)/(1<<20))
}

func headline(p *plan.Plan) string {
	if p.Partial {
		return "No plan until the first Render, as a function of the screen's size decides it"
	}
	added := 0
	for _, step := range p.Steps {
		if step.Pass == plan.Derived {
			added++
		}
	}
	text := fmt.Sprintf("%s at %d × %d", counted(len(p.Steps)-added, "pass", "passes"), p.Screen.Width, p.Screen.Height)
	if added > 0 {
		text += ", and " + counted(added, "added step", "added steps")
	}
	return text
}

func kind(step *plan.Step) string {
	if step.Pass == plan.Derived {
		return "added"
	}
	text := step.Kind.String()
	if step.MergedAs != "" {
		text += ", merged"
	}
	return text
}

// role returns what a step does with a resource.
func role(step *plan.Step, use *plan.Use) string {
	if step.Kind == plan.Zero {
		return "zero"
	}
	if use.Role == plan.Color {
		return "color " + strconv.Itoa(use.Location)
	}
	return map[plan.Role]string{
		plan.Read: "read", plan.Storage: "storage", plan.Resolve: "resolve", plan.DepthStencil: "depth", plan.From: "from", plan.To: "to",
	}[use.Role]
}

// part returns what follows a resource's name, in a frame file, for the view of a use.
func part(p *plan.Plan, use *plan.Use) string {
	r, text := use.Resource, ""
	if r.Buffer {
		return ""
	}
	t := p.Stores[use.Store].Texture
	if use.Plane == plan.Samples { // each level and layer has a texture of its own
		t.Mips, t.Layers = 1, r.LayersAt(use.Mip)
		if r.Mips != 0 && r.Mips != 1 {
			t.Mips = plan.AllMips
		}
	}
	span := func(word string, first, count, all int) {
		if count == 1 && all != 1 {
			text += fmt.Sprintf(".%s(%d)", word, first)
		} else if count != all {
			text += fmt.Sprintf(".%ss(%d, %d)", word, first, count)
		}
	}
	span("mip", use.Mip, use.Mips, t.Mips)
	span("layer", use.Layer, use.Layers, plan.LayersAt(t, use.Mip))
	if r := use.Rect; r.IsSet() {
		text += fmt.Sprintf(".rect(%d, %d, %d, %d)", r.X, r.Y, r.Width, r.Height)
	}
	text += map[plan.Plane]string{plan.Previous: ".previous", plan.Samples: ".samples"}[use.Plane]
	if use.Stencil {
		text += ".stencil"
	}
	if use.Format() != r.Format {
		text += ".encoded"
	}
	return text
}

// operations returns an attachment's load and store operations, with its clear values if they are wanted.
func operations(use *plan.Use, values bool) []string {
	var list []string
	aspect := func(label string, ops driver.Ops, clear []float64) {
		store := map[bool]string{true: "store", false: "discard"}[ops.Store]
		switch {
		case ops.Load == driver.LoadReadOnly:
			list = append(list, label+"read-only")
		case ops.Load == driver.LoadKeep:
			list = append(list, label+"load → "+store)
		case ops.Load == driver.LoadClear && values:
			list = append(list, label+"clear "+strings.ReplaceAll(strings.Trim(fmt.Sprint(clear), "[]"), " ", ",")+" → "+store)
		case ops.Load == driver.LoadClear:
			list = append(list, label+"clear → "+store)
		}
	}
	switch use.Role {
	case plan.Color:
		aspect("", use.Ops, use.Clear[:])
	case plan.DepthStencil:
		aspect("", use.Ops, use.Clear[:1])
		aspect("stencil ", use.StencilOps, use.Clear[1:2])
	}
	return list
}

// distinct returns a step's uses without those that repeat another, as those of a shared group do.
func distinct(step *plan.Step) (uses []*plan.Use) {
	seen := map[plan.Use]bool{}
	for i, use := range step.Uses {
		if !seen[use] {
			seen[use], uses = true, append(uses, &step.Uses[i])
		}
	}
	return uses
}

// owned reports whether the frame pays for a store.
func owned(s *plan.Store) bool { return s.Resource == nil || s.Resource.Life <= plan.Kept }

func isBuffer(s *plan.Store) bool { return s.Resource != nil && s.Resource.Buffer }

// shape returns a store's format and its size.
func shape(s *plan.Store) (what, size string) {
	if isBuffer(s) {
		return "buffer", ""
	}
	size = fmt.Sprintf("%d × %d", s.Width, s.Height)
	if s.Layers > 1 || s.Dimension == desc.D3 {
		size += " × " + strconv.Itoa(s.Layers)
	}
	if s.Mips > 1 {
		size += ", " + strconv.Itoa(s.Mips) + " mips"
	}
	if s.Samples > 1 {
		size += ", " + strconv.Itoa(s.Samples) + " samples"
	}
	if s.Resource != nil && s.Resource.Life == plan.Screen { // its format is the device's choice
		return map[bool]string{true: "sRGB screen", false: "screen"}[format.IsSRGB(s.Format)], size
	}
	return string(s.Format), size
}

// life says how long a store's contents last, unless that is within the frame.
func life(s *plan.Store) string {
	switch {
	case s.History:
		return "history"
	case s.Resource == nil || s.Resource.Life != plan.Kept:
		return ""
	case s.Resource.Preserve:
		return "persistent"
	}
	return "kept"
}

// holds returns the names of what lives in a store, each once.
func holds(s *plan.Store) (names []string) {
	seen := map[string]bool{}
	for _, name := range s.Holds {
		if !seen[name] {
			seen[name], names = true, append(names, plain(name))
		}
	}
	return names
}

// memory returns the total, and what sharing saves against a texture for each target and two for a ping-pong.
func memory(p *plan.Plan) string {
	type target struct {
		name  string
		bytes int
	}
	total, unshared, textures := 0, 0, map[target]int{}
	for i := range p.Stores {
		s := &p.Stores[i]
		if !owned(s) {
			continue
		}
		total += s.Bytes()
		for _, name := range holds(s) {
			key := target{name, s.Bytes()}
			textures[key]++
			if textures[key] <= 2 || s.Resource != nil {
				unshared += s.Bytes()
			}
		}
	}
	if unshared <= total {
		return bytes(total) + ", none of it shared"
	}
	return fmt.Sprintf("%s; sharing saves %s of %s", bytes(total), bytes(unshared-total), bytes(unshared))
}

// needs returns the features that a plan takes, and its limits above WebGPU's defaults.
func needs(p *plan.Plan) (list []string) {
	for _, f := range p.Needs.Features {
		list = append(list, "the feature "+plain(string(f)))
	}
	for _, name := range slices.Sorted(maps.Keys(p.Needs.Limits)) {
		list = append(list, fmt.Sprintf("%s of %d", name, p.Needs.Limits[name]))
	}
	return list
}

// numbers gives each store that the frame pays for a number from 1, in order of first use.
func numbers(p *plan.Plan) (order []int, number map[int]int) {
	number = map[int]int{}
	add := func(store int) {
		if number[store] == 0 && owned(&p.Stores[store]) {
			order = append(order, store)
			number[store] = len(order)
		}
	}
	for _, step := range p.Steps {
		for _, use := range step.Uses {
			add(use.Store)
		}
	}
	for store := range p.Stores {
		add(store)
	}
	return order, number
}
