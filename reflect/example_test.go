package reflect_test

import (
	"fmt"

	"github.com/wgslgen/wgslgen/reflect"
)

// An entry point lists the bindings that it uses, through every call.
func ExampleEntryPoint() {
	m, err := reflect.Parse("fade.wgsl", []byte(`
@group(0) @binding(0) var<uniform> unused: f32;
@group(1) @binding(2) var<uniform> tint: vec4f;
fn half() -> vec4f { return tint / 2; }
@fragment fn fade() -> @location(0) vec4f { return half(); }`))
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, b := range m.EntryPoints[0].Bindings {
		fmt.Println(b.Name, "in group", b.Group)
	}
	// Output: tint in group 1
}

func ExampleParse_fault() {
	_, err := reflect.Parse("light.wgsl", []byte(`const range = lengh(vec2(3, 4));`))
	fmt.Println(err)
	// Output:
	// light.wgsl:1:15: cannot find a function named `lengh`
	//   1 | const range = lengh(vec2(3, 4));
	//     |               ^^^^^
	//   help: did you mean `length`?
}
