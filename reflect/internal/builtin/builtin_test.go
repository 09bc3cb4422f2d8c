package builtin

import "testing"

// TestTable parses all of the table, which otherwise happens function by function, at the first call.
func TestTable(t *testing.T) {
	funcs := All()
	names := map[string]bool{}
	for i := range funcs {
		f := &funcs[i]
		if names[f.Name] {
			t.Errorf("%s is listed twice", f.Name)
		}
		names[f.Name] = true
		overloads := f.load()
		if f.Is(Template) {
			continue
		}
		if len(overloads) == 0 {
			t.Errorf("%s has no overload", f.Name)
		}
		if f.Is(Const) != (f.eval != nil) {
			t.Errorf("%s must have an evaluator exactly if it is @const", f.Name)
		}
		for _, o := range overloads {
			if len(o.params) > MaxArgs {
				t.Errorf("%s%s has more than MaxArgs parameters", f.Name, o.text)
			}
			for _, p := range o.params {
				if p.shape == texture && p.textures == 0 || p.shape <= anyWidth && p.scalars|o.t == 0 {
					t.Errorf("%s%s: %s can match nothing", f.Name, o.text, p.Name)
				}
			}
		}
	}
}
