package frame

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/internal/suggest"
)

// A reader takes values from nodes and reports those of the wrong kind. A nil node gives a zero value.
type reader struct{ faults diag.List }

// is reports whether a node is there and of a kind.
func (r *reader) is(n *node, kind unstable.Kind, what string) bool {
	if n != nil && n.Kind != kind {
		r.wrong(n, what)
	}
	return n != nil && n.Kind == kind
}

func (r *reader) wrong(n *node, what string) { r.faults.Errorf(n.At, "`%s` takes %s", n.Key, what) }

// flooded reports whether further faults will be left out, and so need no suggestions.
func (r *reader) flooded() bool { return len(r.faults) > maxFaults }

// reported returns the first faults.
func (r *reader) reported() diag.List {
	if !r.flooded() || !r.faults.HasErrors() {
		return r.faults
	}
	first := r.faults[:maxFaults:maxFaults].Sorted()
	first.Errorf(first[len(first)-1].At, "the faults past the first %d are left out", maxFaults)
	return first
}

// unknown reports a name that is not among others.
func (r *reader) unknown(at diag.Location, name string, known []string, format string, args ...any) *diag.Diagnostic {
	fault := r.faults.Errorf(at, format, args...)
	if r.flooded() {
		return fault
	}
	known = slices.Compact(slices.Sorted(slices.Values(known)))
	if 0 < len(known) && len(known) <= 12 {
		fault.Helpf("use one of %s", strings.Join(known, ", "))
	}
	return fault.DidYouMean(suggest.Among(name, known))
}

// entries returns the entries of a table that may have any keys.
func (r *reader) entries(n *node) []*node {
	if !r.is(n, unstable.Table, "a table") {
		return nil
	}
	return n.Items
}

// table checks that a node is a table with no other keys than some.
func (r *reader) table(n *node, what string, keys ...string) {
	for _, entry := range r.entries(n) {
		if !slices.Contains(keys, entry.Key) {
			r.unknown(entry.KeyAt, entry.Key, keys, "%s has no key `%s`", what, entry.Key)
		}
	}
}

func (r *reader) list(n *node) []*node {
	if !r.is(n, unstable.Array, "a list") {
		return nil
	}
	if len(n.Items) > maxList {
		r.faults.Errorf(n.KeyAt, "`%s` has %d entries, past the limit of %d", n.Key, len(n.Items), maxList)
		return nil
	}
	return n.Items
}

// tuple returns a list that has one of some lengths.
func (r *reader) tuple(n *node, form string, lengths ...int) []*node {
	if !r.is(n, unstable.Array, form) {
		return nil
	}
	if !slices.Contains(lengths, len(n.Items)) {
		r.wrong(n, form)
		return nil
	}
	return n.Items
}

func (r *reader) text(n *node) string {
	if !r.is(n, unstable.String, "a string") {
		return ""
	}
	return n.Text
}

func (r *reader) boolean(n *node) bool {
	return r.is(n, unstable.Bool, "true or false") && n.Text == "true"
}

func (r *reader) oneOf(n *node, choices ...string) string {
	if !r.is(n, unstable.String, "a string") {
		return ""
	}
	if !slices.Contains(choices, n.Text) {
		r.unknown(n.At, n.Text, choices, "`%s` cannot be `%s`", n.Key, n.Text)
		return ""
	}
	return n.Text
}

// numeric returns the value of an integer or a finite float.
func numeric(n *node) (float64, bool) {
	digits := strings.ReplaceAll(n.Text, "_", "")
	switch n.Kind {
	case unstable.Integer:
		value, err := strconv.ParseInt(digits, 0, 64)
		return float64(value), err == nil
	case unstable.Float:
		value, err := strconv.ParseFloat(digits, 64)
		return value, err == nil && !math.IsNaN(value) && !math.IsInf(value, 0)
	}
	return 0, false
}

func (r *reader) number(n *node) float64 {
	if n == nil {
		return 0
	}
	value, ok := numeric(n)
	if !ok || math.Abs(value) > math.MaxFloat32 {
		r.wrong(n, "a finite number")
		return 0
	}
	return value
}

// count returns a whole number above zero.
func (r *reader) count(n *node) int {
	if n == nil {
		return 0
	}
	value, _ := numeric(n)
	if n.Kind != unstable.Integer || value < 1 || value > math.MaxInt32 {
		r.wrong(n, "a whole number above zero")
		return 0
	}
	return int(value)
}

// refuse reports each of some keys that a table has.
func (r *reader) refuse(n *node, why string, keys ...string) {
	for _, key := range keys {
		if entry := n.Get(key); entry != nil {
			r.faults.Errorf(entry.KeyAt, "`%s` does not belong here: %s", key, why)
		}
	}
}
