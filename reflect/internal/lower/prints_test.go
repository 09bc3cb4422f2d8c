package lower

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/runtime/desc"
)

func TestADifferenceTurnsOneSourceIntoTheOther(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	lines := []string{"\n", "}\n", "    }\n", "a\n", " a\n", "aa\n", "é\n", "let b = 1; // a line that is longer than an anchor\n"}
	source := func() string {
		var text strings.Builder
		for range 1 + random.IntN(10) {
			text.WriteString(lines[random.IntN(len(lines))])
		}
		return text.String()
	}
	for range 20000 {
		from, to := source(), source()
		if got, err := (&desc.Module{Source: from}).Edited(Difference(from, to)); got != to {
			t.Fatalf("%q becomes %q, not %q: %v", from, got, to, err)
		}
	}
}
