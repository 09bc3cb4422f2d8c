package model

import (
	"fmt"
	"go/token"
	"strings"
	"unicode"

	"github.com/wgslgen/wgslgen/reflect"
)

// A GoType is a type of the user's.
type GoType struct {
	Path string // empty for one of the generated package, or one of Go's own
	Name string
}

// A TypeMap gives the Go type for vectors and matrices, by names such as "vec3<f32>".
type TypeMap map[string]GoType

// Add adds a mapping: either WGSL=path.Name, or the import path of a package
// that has the types Vec2, Vec3, Vec4 and Mat4.
func (m TypeMap) Add(mapping string) error {
	wgsl, goType, single := strings.Cut(mapping, "=")
	if !single {
		if !isImportPath(mapping) {
			return fmt.Errorf("`%s` is not an import path", mapping)
		}
		for wgsl, name := range map[string]string{"vec2": "Vec2", "vec3": "Vec3", "vec4": "Vec4", "mat4x4": "Mat4"} {
			m[wgsl+"<f32>"] = GoType{mapping, name}
		}
		return nil
	}
	module, err := reflect.Parse("", []byte("enable f16; struct S { m: "+wgsl+" }"))
	if err != nil || !module.Structs[0].HostShareable || !isVectorOrMatrix(module.Structs[0].Members[0].Type) {
		return fmt.Errorf("`%s` is not a WGSL vector or matrix of numbers, such as vec3f or mat4x4f", wgsl)
	}
	m[module.Structs[0].Members[0].Type.String()], err = parseGoType(goType)
	return err
}

func isVectorOrMatrix(t *reflect.Type) bool {
	return t.Kind == reflect.Vector || t.Kind == reflect.Matrix
}

func parseGoType(text string) (GoType, error) {
	dot := strings.LastIndex(text, ".")
	t := GoType{Path: text[:max(dot, 0)], Name: text[dot+1:]}
	if dot < 0 && token.IsIdentifier(t.Name) && t.Name != "_" || isImportPath(t.Path) && isExported(t.Name) {
		return t, nil
	}
	return t, fmt.Errorf("`%s` is not a Go type with its import path, such as github.com/go-gl/mathgl/mgl32.Mat4", text)
}

func isImportPath(path string) bool {
	for element := range strings.SplitSeq(path, "/") {
		if element == "" || element[0] == '.' || strings.ContainsFunc(element, func(r rune) bool {
			return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-._~+", r)
		}) {
			return false
		}
	}
	return path != "C"
}
