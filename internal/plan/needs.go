package plan

import (
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/runtime/desc"
)

// Needs gathers what a frame takes of a device beyond WebGPU's defaults. Noting a need again allocates nothing.
type Needs desc.Capabilities

// Feature notes a feature. The list stays sorted.
func (n *Needs) Feature(f desc.Feature) {
	if at, found := slices.BinarySearch(n.Features, f); f != "" && !found {
		n.Features = slices.Insert(n.Features, at, f)
	}
}

// AtLeast notes that a limit must reach a value.
func (n *Needs) AtLeast(name desc.Limit, value int) {
	if int64(value) > n.Limits.Get(name) {
		n.set(name, int64(value))
	}
}

// Aligned notes that an offset must be a multiple of a limit. Every alignment is a power of two.
func (n *Needs) Aligned(name desc.Limit, offset int) {
	if alignment := int64(offset & -offset); offset != 0 && alignment < n.Limits.Get(name) {
		n.set(name, alignment)
	}
}

// Add notes all of other needs.
func (n *Needs) Add(other desc.Capabilities) {
	for _, f := range other.Features {
		n.Feature(f)
	}
	for name, value := range other.Limits {
		if strings.HasPrefix(string(name), "min") {
			n.Aligned(name, int(value))
		} else {
			n.AtLeast(name, int(value))
		}
	}
}

func (n *Needs) set(name desc.Limit, value int64) {
	if n.Limits == nil {
		n.Limits = desc.Limits{}
	}
	n.Limits[name] = value
}
