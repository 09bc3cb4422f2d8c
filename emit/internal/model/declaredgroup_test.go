package model

import (
	"fmt"
	"testing"

	"github.com/wgslgen/wgslgen/runtime/desc"
)

func TestDeclaredGroups(t *testing.T) {
	const look = "//wgslgen:group Look\n@0 var<uniform> tint: vec4f; @1 var<storage, read_write> out: f32;"
	var many, uses string // as many storage buffers as a stage can have
	for i := range 8 {
		many += fmt.Sprintf("@group(1) @binding(%d) var<storage> b%[1]d: f32;", i)
		uses += fmt.Sprintf("_ = b%d;", i)
	}
	checkSummaries(t, []summaryCase{
		{"one layout, whatever each uses", files{"a.wgsl": look + `
			@vertex fn vs_solid() -> POSITION { return tint; } @fragment fn fs_solid() {} COMPUTE fn count() { out = 1; }`},
			[]string{"Solid: LookGroup(tint VFC uniform, out FC storage) without [1]", "Count: LookGroup(tint VFC uniform, out FC storage) without [0]"}},
		{"seen only by its users at a limit", files{"a.wgsl": look + many + "@fragment fn fs() { _ = tint;" + uses + "} COMPUTE fn count() { out = 1; }"},
			[]string{"A: LookGroup(tint F uniform, out C storage) without [1]", "Count: LookGroup(tint F uniform, out C storage) without [0]"}},
		{"two in the same slots", files{"a.wgsl": look + `
			//wgslgen:group Other
			@0 var image: texture_2d<f32>; @1 var s: sampler;
			COMPUTE fn one() { _ = tint; } COMPUTE fn two() { _ = s; }`},
			[]string{"One: LookGroup(tint C uniform, out C storage) without [1]", "Two: OtherGroup(image C float, s C filtering) without [0]"}},
		{"joined by another file's binding", files{
			"a.wgsl": "@2 var<uniform> size: vec4f; @vertex fn vs() -> POSITION { return size; }",
			"b.wgsl": look + "\n//wgslgen:pipeline vertex=a.wgsl:vs\n@fragment fn fs() { _ = tint; }"},
			[]string{"A: SizeGroup(size V uniform) without []", "B: BGroup(tint F uniform, size V uniform) without []"}},
	}, func(pkg *Package) (lines []string) {
		for _, p := range pkg.Pipelines {
			var unused []int
			for _, b := range p.Desc.Groups[0].Bindings {
				if !p.Desc.Uses(desc.Slot{Binding: b.Number}) {
					unused = append(unused, b.Number)
				}
			}
			lines = append(lines, fmt.Sprint(p.Name, ": ", summarizeGroup(p.Desc.Groups[0]), " without ", unused))
		}
		return lines
	})
}
