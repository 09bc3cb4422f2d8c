package desc

import (
	"strings"
	"testing"
)

func TestEdited(t *testing.T) {
	m := &Module{Path: "a.wgsl", Source: "f(a);\nf(a); f(a);\n", Native: []Edit{{After: "f(", Old: "a", New: "b", Skip: 1}, {New: "end\n"}}}
	m.Forms.FoldedGrid = []Edit{{After: "f(", New: "1, "}, {After: "f(", New: "2, "}}
	for quirks, want := range map[Quirks]string{0: "f(1, a);\nf(2, a); f(a);\n", WantsNativeEdits: "f(1, a);\nf(2, b); f(a);\nend\n"} {
		if got, err := m.SourceFor(&Capabilities{Quirks: quirks}, ExactLengths|FoldedGrid); got != want {
			t.Errorf("got %q, %v, want %q", got, err, want)
		}
	}
	for want, e := range map[string]Edit{"a.wgsl:2: two edits": {After: "\n", Old: "f(a)"}, `lacks "g("`: {After: "g("}} {
		if _, err := m.Edited(m.Native, []Edit{e}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
