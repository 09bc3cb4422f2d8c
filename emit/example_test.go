package emit_test

import (
	"fmt"
	"log"
	"maps"
	"slices"

	"github.com/wgslgen/wgslgen/emit"
)

func ExampleGenerate() {
	pkg, err := emit.Generate("testdata/shaders", emit.Options{Types: []string{"github.com/go-gl/mathgl/mgl32"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(slices.Sorted(maps.Keys(pkg.Files))) // pkg.Write() puts them in pkg.Dir
	// Output: [tint.wgsl.go wgslgen.go]
}
