//go:build !js

package reload_test

import (
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/runtime/debug"
)

func TestAPrintIsAddedChangedAndRemovedWithNoRestart(t *testing.T) {
	p := running(t)
	var out strings.Builder
	must(t, debug.On(p.dev, debug.Options{Output: &out, Only: []int{0, 2}}))
	const place = `paint.wesl:7: pass "paint", pixel (0, 2): `
	for _, edit := range []struct{ old, new, want string }{
		{"@if(debug)", "//wgslgen:print chosen_blue()\n@if(debug)", place + "chosen_blue() = 0.6\n"},
		{"print chosen_blue()", "print at.xy, RED", place + "at.xy = (0.5, 2.5), RED = 0.2\n"},
		{"//wgslgen:print", "//", ""},
	} {
		p.edit("paint.wesl", edit.old, edit.new)
		p.reloads("paint.wesl")
		out.Reset()
		p.shows(0, generated)
		if out.String() != edit.want {
			t.Errorf("after the edit to %q, the frame prints %q", edit.new, &out)
		}
	}
}
