package lower

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/runtime/desc"
)

// TestFormsFindTheirPlaces makes random edits to a text that repeats itself, and applies them directly and as a form.
func TestFormsFindTheirPlaces(t *testing.T) {
	source := "fn é() {\n" + strings.Repeat("  _ = 1 + 1 + 1;  // éé\n\n", 6) + "}\n"
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		var want string
		result, err := lower(source, nil, []rewrite{func(m *module) {
			for at := range source {
				switch at := int32(at); {
				case random.IntN(16) > 0:
				case source[at] == '1':
					m.replace(between(at, at+1), "22")
					m.prefix(at, "(")
				default:
					m.prefix(at, "<>")
				}
			}
			want = m.splice(source, 0, int32(len(source)), m.edits)
		}})
		if err != nil {
			t.Fatal(err)
		}
		if got, err := (&desc.Module{Source: result.Source}).Edited(result.Native); got != want {
			t.Fatalf("%+v\ngot %s%v\nwant %s", result.Native, got, err, want)
		}
	}
}

func TestCommentsLeaveFormsAlone(t *testing.T) {
	const source = "var<workgroup> w: i32;\n@compute @workgroup_size(1)\nfn main() {\n  w = w % 3;\n}\n"
	plain, _ := Source(source)
	commented, _ := Source(strings.ReplaceAll(source, "\n", "\n// A comment.\n"))
	if len(plain.Native) == 0 || !slices.Equal(plain.Native, commented.Native) {
		t.Errorf("%+v became %+v", plain.Native, commented.Native)
	}
}
