//go:build (linux || darwin || windows) && (amd64 || arm64)

package wgpu

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/internal/testenv"
)

// headers returns the folder of the headers that came with the library.
func headers(t *testing.T) string {
	library, err := Load()
	if err != nil {
		testenv.Missing(t, "wgpu-native", err)
	}
	include := filepath.Join(filepath.Dir(library), "..", "include")
	for _, dir := range []string{include, filepath.Join(include, "webgpu")} {
		_, err = os.Stat(filepath.Join(dir, "wgpu.h"))
		if err == nil {
			return dir
		}
	}
	testenv.Missing(t, "the headers of wgpu-native", err)
	return ""
}

// mirrors reaches every struct, directly or through a field.
var mirrors = []any{
	InstanceDescriptor{}, AdapterInfo{}, DeviceDescriptor{}, GlobalReport{},
	SurfaceDescriptor{}, SurfaceSourceMetalLayer{}, SurfaceSourceWindowsHWND{}, SurfaceSourceXlibWindow{},
	SurfaceSourceWaylandSurface{}, SurfaceCapabilities{}, SurfaceConfiguration{}, SurfaceTexture{},
	BufferDescriptor{}, TextureDescriptor{}, TextureViewDescriptor{}, SamplerDescriptor{}, QuerySetDescriptor{},
	BindGroupLayoutDescriptor{}, PipelineLayoutDescriptor{}, BindGroupDescriptor{}, ShaderModuleDescriptor{},
	ComputePipelineDescriptor{}, RenderPipelineDescriptor{}, RenderPassDescriptor{}, ComputePassDescriptor{},
	RenderBundleEncoderDescriptor{}, RenderBundleDescriptor{}, TexelCopyBufferInfo{}, TexelCopyTextureInfo{},
}

// standsFor lists the mirrors that are not named after one C struct.
var standsFor = map[string][]string{
	"OwnedString":         {"StringView"},
	"PassTimestampWrites": {"RenderPassTimestampWrites", "ComputePassTimestampWrites"},
	"CallbackInfo":        {"RequestAdapterCallbackInfo", "RequestDeviceCallbackInfo", "DeviceLostCallbackInfo", "BufferMapCallbackInfo"},
}

// TestStructsMatchHeader has the C compiler confirm each size and offset.
func TestStructsMatchHeader(t *testing.T) {
	dir := headers(t)
	compiler, err := exec.LookPath("cc")
	if err != nil {
		testenv.Missing(t, "a C compiler", err)
	}
	found := map[string]reflect.Type{}
	for _, mirror := range mirrors {
		collect(reflect.TypeOf(mirror), found)
	}
	for _, spec := range declared[*ast.TypeSpec](t, "structs.go") {
		if found[spec.Name.Name] == nil {
			t.Errorf("%s is not checked", spec.Name)
		}
	}
	var source strings.Builder
	source.WriteString("#include <stddef.h>\n#include <wgpu.h>\n#define SAME(a, b) _Static_assert((a) == (b), #a);\n")
	for name, mirror := range found {
		names, ok := standsFor[name]
		if !ok {
			names = []string{name}
		}
		for _, name := range names {
			assertLayout(&source, "WGPU"+name, mirror)
		}
	}
	command := exec.Command(compiler, "-fsyntax-only", "-I", dir, "-x", "c", "-")
	command.Stdin = strings.NewReader(source.String())
	if output, err := command.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func collect(t reflect.Type, found map[string]reflect.Type) {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() == reflect.Struct && found[t.Name()] == nil {
		found[t.Name()] = t
		for field := range t.Fields() {
			collect(field.Type, found)
		}
	}
}

func assertLayout(source *strings.Builder, name string, mirror reflect.Type) {
	fmt.Fprintf(source, "SAME(sizeof(%s), %d)\n", name, mirror.Size())
	for _, field := range reflect.VisibleFields(mirror) { // what is embedded comes first, so its offsets hold
		if field.Anonymous {
			continue
		}
		member := strings.ToLower(field.Name[:1]) + field.Name[1:]
		value := fmt.Sprintf("((%s*)0)->%s", name, member)
		fmt.Fprintf(source, "SAME(offsetof(%s, %s), %d) SAME(sizeof(%s), %d)\n", name, member, field.Offset, value, field.Type.Size())
		isFloat := BoolOf(field.Type.Kind() == reflect.Float32 || field.Type.Kind() == reflect.Float64)
		fmt.Fprintf(source, "SAME(_Generic(%s, float: 1, double: 1, default: 0), %d)\n", value, isFloat)
	}
}

// declared returns the specs of one kind in a file of this package.
func declared[Spec ast.Spec](t *testing.T, name string) (specs []Spec) {
	file, err := parser.ParseFile(token.NewFileSet(), name, nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	for node := range ast.Preorder(file) {
		if spec, ok := node.(Spec); ok {
			specs = append(specs, spec)
		}
	}
	return specs
}

var (
	constant    = regexp.MustCompile(`WGPU(\w+_\w+) = ([^,;/\n]+)`)
	shift       = regexp.MustCompile(`1 << (\d+)`)
	punctuation = strings.NewReplacer("_", "", "-", "")
)

func key(name string) string { return strings.ToLower(punctuation.Replace(name)) }

func headerValues(t *testing.T) map[string]uint64 {
	values := map[string]uint64{key("Undefined"): 1<<32 - 1}
	for _, name := range []string{"webgpu.h", "wgpu.h"} {
		text, err := os.ReadFile(filepath.Join(headers(t), name))
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range constant.FindAllStringSubmatch(string(text), -1) {
			value, _ := strconv.ParseUint(strings.TrimSpace(match[2]), 0, 64) // or else it is made of shifts
			for _, bit := range shift.FindAllStringSubmatch(match[2], -1) {
				n, _ := strconv.Atoi(bit[1])
				value |= 1 << n
			}
			values[key(match[1])] = value
		}
	}
	return values
}

// TestValuesMatchHeader reads the source, so that no constant or enumeration can be left out.
func TestValuesMatchHeader(t *testing.T) {
	values, checked := headerValues(t), 0
	check := func(name string, got uint64) {
		if want, ok := values[key(name)]; !ok || got != want {
			t.Errorf("%s is %d; the header has %d (%t)", name, got, want, ok)
		}
		checked++
	}
	literal := func(e ast.Expr) string { return strings.Trim(e.(*ast.BasicLit).Value, "\"`") }
	number := func(e ast.Expr) uint64 {
		n, _ := strconv.ParseUint(literal(e), 0, 64)
		return n
	}
	for _, spec := range declared[*ast.ValueSpec](t, "values.go") {
		call, isEnum := spec.Values[0].(*ast.CallExpr)
		if !isEnum {
			check(spec.Names[0].Name, number(spec.Values[0]))
			continue
		}
		e := enum(literal(call.Args[0]), uint32(number(call.Args[1])), literal(call.Args[2]))
		for spelling, value := range e.Values {
			check(e.Name+spelling, uint64(value))
		}
	}
	if checked < len(TextureFormat.Values) {
		t.Errorf("only %d values were checked", checked)
	}
}
