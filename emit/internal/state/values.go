package state

import (
	"strings"

	"github.com/wgslgen/wgslgen/internal/plan"
)

// Values returns the words that a key takes, for an editor to offer. There are none for a number.
func Values(key string) []string {
	key, _, _ = strings.Cut(key, ".")
	switch {
	case key == "topology":
		return namesOf(plan.Topologies)
	case key == "cull":
		return namesOf(plan.Culls)
	case key == "front":
		return namesOf(plan.Windings)
	case key == "alpha-to-coverage", key == "depth-write", key == "depth-clamp":
		return []string{"true", "false"}
	case key == "write-mask":
		return []string{"rgba", "rgb", "a", "none"}
	case key == "blend":
		var names []string
		for _, p := range Presets {
			names = append(names, p.Name)
		}
		return names
	case strings.HasSuffix(key, "-test"):
		return Comparisons()
	case strings.HasSuffix(key, "-fail"), strings.HasSuffix(key, "-pass"):
		return namesOf(plan.StencilOps)
	}
	return nil
}
