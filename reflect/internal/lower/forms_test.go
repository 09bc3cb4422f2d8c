package lower

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/reflect/internal/uniformity"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

const formsSource = `enable f16;
struct Bag { n: f16, items: array<array<f16, 3>> }
struct In { @builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) i: u32 }
@group(2) @binding(5) var<storage, read_write> bag: Bag;
var<workgroup> grid_: u32;
fn last(p: ptr<storage, Bag, read_write>) -> u32 { return arrayLength(&p.items,) - 1; }
@compute @workgroup_size(4, 2)
fn main(in: In, @builtin(global_invocation_id) id: vec3u) {
    let items = &bag.items;
    let vec3 = i32(grid_ + in.group.x);
    workgroupBarrier();
    items[vec3 % 3][0] = bag.items[last(&bag) + id.x][1];
}
@compute @workgroup_size(1) fn idle() {}
@compute @workgroup_size(1) fn bare() { grid_++; }
`

func TestFormsCombineToValidWGSL(t *testing.T) {
	result, err := Source(formsSource)
	if err != nil {
		t.Fatal(err)
	}
	m := &desc.Module{Source: result.Source, Native: result.Native, Forms: result.Forms}
	seen := map[string]bool{}
	for _, forms := range []desc.Forms{0, desc.ExactLengths, desc.FoldedGrid, desc.ExactLengths | desc.FoldedGrid} {
		source, err := m.SourceFor(&desc.Capabilities{Quirks: desc.WantsNativeEdits}, forms)
		if err == nil {
			_, err = Source(source)
		}
		if edited := (&module{Result: &Result{Source: source}}); err == nil && edited.load() == nil && uniformity.Check(edited.file, edited.info).HasErrors() {
			err = errors.New("a barrier is not in uniform control flow")
		}
		if err != nil || seen[source] {
			t.Errorf("the forms %b are not valid or not new: %v\n%s", forms, err, source)
		}
		seen[source] = true
	}
}

func TestCommentsLeaveTheRuntimesFormsAlone(t *testing.T) {
	plain, err := Source(formsSource)
	commented, other := Source("// arrayLength { }\n" + strings.ReplaceAll(formsSource, ";\n", "; // a [remark] {}\n"))
	if err != nil || other != nil || !reflect.DeepEqual(plain.Forms, commented.Forms) {
		t.Errorf("%v, %v\n%+v\n%+v", err, other, plain.Forms, commented.Forms)
	}
}
