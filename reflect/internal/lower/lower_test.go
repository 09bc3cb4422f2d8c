package lower

import (
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/runtime/desc"
)

// A change is a text before and after. An empty after means that it stays as it is.
type change struct{ before, after string }

// expect checks what a standard rewrite makes of some texts.
func expect(t *testing.T, r rewrite, changes ...change) {
	t.Helper()
	compare(t, []rewrite{r}, nil, changes)
}

// expectNative checks what a native rewrite makes of some texts.
func expectNative(t *testing.T, r rewrite, changes ...change) {
	t.Helper()
	compare(t, nil, []rewrite{r}, changes)
}

// compare takes any run of blank space for one space.
func compare(t *testing.T, standard, native []rewrite, changes []change) {
	t.Helper()
	for _, c := range changes {
		result, err := lower(c.before, standard, native)
		if err != nil {
			t.Errorf("%s\n%v", c.before, err)
			continue
		}
		if got, want := strings.Count(result.Source, "\n")-len(result.Appended), strings.Count(strings.TrimRight(c.before, " \t\n"), "\n")+1; got != want {
			t.Errorf("%s\nhas %d lines, which became %d", c.before, want, got)
		}
		got, err := (&desc.Module{Source: result.Source}).Edited(result.Native)
		if c.after == "" {
			c.after = c.before
		}
		if err != nil || strings.Join(strings.Fields(got), " ") != strings.Join(strings.Fields(c.after), " ") {
			t.Errorf("%s\ngot:\n%s%v\nwant:\n%s", c.before, got, err, c.after)
		}
	}
}
