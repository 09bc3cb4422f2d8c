package suggest

import (
	"slices"
	"strings"
	"testing"
)

func TestAmong(t *testing.T) {
	names := []string{"color", "colors", "normal", "textureSample", "textureSampleLevel", "x", "uv", "Größe", "abd", "abc"}
	backwards := slices.Clone(names)
	slices.Reverse(backwards)
	for typed, want := range map[string]string{
		"colr": "color", "colour": "color", "nromal": "normal", "texturesample": "textureSample",
		"textureSampleLvl": "textureSampleLevel", "UV": "uv", "größe": "Größe", "abx": "abc",
		"y": "", "depth": "", "": "", "normal": "", strings.Repeat("İ", 32): "", strings.Repeat("a", 1000): "",
	} {
		if got, again := Among(typed, names), Among(typed, backwards); got != want || again != want {
			t.Errorf("%q: got %q and %q, want %q", typed, got, again, want)
		}
	}
}
