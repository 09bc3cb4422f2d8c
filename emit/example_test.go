package emit_test

import (
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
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

func ExampleVet() {
	dir, err := os.MkdirTemp("", "shaders")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	source := "//wgslgen:dynamc\n@group(0) @binding(0) var<uniform> time: f32;"
	if err := os.WriteFile(filepath.Join(dir, "clock.wgsl"), []byte(source), 0o666); err != nil {
		log.Panic(err)
	}

	faults, err := emit.Vet(dir, "", emit.Options{})
	if err != nil {
		log.Panic(err)
	}
	for _, d := range faults {
		fmt.Printf("line %d: %s; %s\n", d.At.Line(), d.Message, d.Help)
	}
	// Output: line 1: unknown directive `dynamc`; did you mean `dynamic`?
}
