package gltf

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"image"
	"image/png"
	"maps"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// sample is a skinned, textured and animated square. Its buffer is sampleData.
const sample = `{
"asset": {"version": "2.0"},
"scenes": [{"nodes": [2]}],
"nodes": [
	{"name": "正方形", "mesh": 0, "skin": 0},
	{"name": "bone", "translation": [0, 1, 0]},
	{"children": [0, 1], "matrix": [2,0,0,0, 0,2,0,0, 0,0,2,0, 5,0,0,1]},
	{"name": "in no scene", "mesh": 0}],
"skins": [{"joints": [2, 1]}],
"animations": [{"channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}}], "samplers": [{"input": 6, "output": 7}]}],
"meshes": [{"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2, "JOINTS_0": 3, "WEIGHTS_0": 4}, "indices": 5, "mode": 6, "material": 0}]}],
"materials": [{"alphaMode": "MASK", "doubleSided": true, "emissiveFactor": [1, 0.5, 0],
	"extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}},
	"pbrMetallicRoughness": {"metallicFactor": 0, "baseColorTexture": {"index": 0,
		"extensions": {"KHR_texture_transform": {"offset": [1, 2], "scale": [3, 4], "rotation": 1.5707963}}}}}],
"textures": [{"source": 0, "sampler": 0}],
"samplers": [{"magFilter": 9728, "minFilter": 9729, "wrapT": 33648}],
"images": [{"uri": "maps/a%20b.png"}],
"accessors": [
	{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
	{"bufferView": 0, "byteOffset": 12, "componentType": 5120, "normalized": true, "count": 4, "type": "VEC3"},
	{"componentType": 5123, "normalized": true, "count": 4, "type": "VEC2",
		"sparse": {"count": 1, "indices": {"bufferView": 1, "byteOffset": 2, "componentType": 5121}, "values": {"bufferView": 1, "byteOffset": 4}}},
	{"bufferView": 0, "byteOffset": 16, "componentType": 5121, "count": 4, "type": "VEC4"},
	{"bufferView": 0, "byteOffset": 20, "componentType": 5121, "normalized": true, "count": 4, "type": "VEC4"},
	{"bufferView": 1, "componentType": 5121, "count": 4, "type": "SCALAR"},
	{"bufferView": 2, "componentType": 5126, "count": 2, "type": "SCALAR"},
	{"bufferView": 2, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "VEC3"}],
"bufferViews": [{"buffer": 0, "byteLength": 96, "byteStride": 24}, {"buffer": 0, "byteOffset": 96, "byteLength": 8}, {"buffer": 0, "byteOffset": 104, "byteLength": 32}],
"buffers": [{"uri": "data.bin", "byteLength": 136}]
}`

var corners = []mgl32.Vec3{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}}

func sampleData() (data []byte) {
	for _, p := range corners {
		data = pack(data, p, [4]int8{0, -128, 127}, [4]uint8{0, 1}, [4]uint8{100, uint8(100 * p.Y())})
	}
	return pack(data, []uint8{0, 1, 2, 3}, []uint16{65535, 13107}, []float32{0, 2}, []mgl32.Vec3{{0, 1, 0}, {0, 1, 8}})
}

func pack(data []byte, values ...any) []byte {
	for _, value := range values {
		data, _ = binary.Append(data, binary.LittleEndian, value)
	}
	return data
}

func picture(width int) []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, image.NewGray(image.Rect(0, 0, width, 1)))
	return file.Bytes()
}

func glb() []byte {
	text, data := strings.Replace(sample, `"uri": "data.bin", `, "", 1), sampleData()
	text += strings.Repeat(" ", -len(text)&3)
	return pack([]byte("glTF"), uint32(2), uint32(28+len(text)+len(data)), uint32(len(text)), []byte("JSON"+text), uint32(len(data)), []byte("BIN\x00"), data)
}

var beside = fstest.MapFS{
	"data.bin": {Data: sampleData()}, "maps/a b.png": {Data: picture(3)}, "wide.png": {Data: picture(8193)},
	"nan.bin": {Data: bytes.Repeat([]byte{255}, 136)},
}

// load reads a file, after replacing some pairs of texts in it.
func load(text string, edits ...string) (*Model, error) {
	files := maps.Clone(beside)
	files["m.gltf"] = &fstest.MapFile{Data: []byte(strings.NewReplacer(edits...).Replace(text))}
	return Load(files, "m.gltf")
}

func mustLoad(t *testing.T, text string, edits ...string) *Model {
	t.Helper()
	model, err := load(text, edits...)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 1e-5)); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestEachKindOfFile(t *testing.T) {
	for name, text := range map[string]string{
		"outside files": sample,
		"glb":           string(glb()),
		"data URI":      strings.Replace(sample, "data.bin", "data:application/octet-stream;base64,"+base64.StdEncoding.EncodeToString(sampleData()), 1),
		"BOM and CRLF":  "\uFEFF" + strings.ReplaceAll(sample, "\n", "\r\n"),
	} {
		t.Run(name, func(t *testing.T) {
			model := mustLoad(t, text)
			equal(t, "parts", len(model.Parts), 1)
			part := model.Parts[0]
			equal(t, "name", part.Node.Name, "正方形")
			equal(t, "vertices", *part.Vertices, Vertices{
				Positions: corners, Normals: slices.Repeat([]mgl32.Vec3{{0, -1, 1}}, 4), UV: [2][]mgl32.Vec2{{{}, {}, {1, 0.2}, {}}},
				Joints: slices.Repeat([][4]uint16{{0, 1}}, 4), Weights: []mgl32.Vec4{{1}, {1}, {0.5, 0.5}, {0.5, 0.5}}, High: mgl32.Vec3{1, 1, 0},
			})
			equal(t, "material", *part.Material, Material{
				BaseColor: mgl32.Vec4{1, 1, 1, 1}, Emissive: mgl32.Vec3{4, 2, 0}, Roughness: 1, NormalScale: 1, OcclusionStrength: 1,
				Alpha: Mask, AlphaCutoff: 0.5, DoubleSided: true,
				BaseColorMap: Map{
					Image: image.NewGray(image.Rect(0, 0, 3, 1)), Sampler: Sampler{NearestMagnify: true, NoMips: true, WrapV: Mirror},
					Transform: mgl32.Mat3{0, -3, 0, 4, 0, 0, 1, 2, 1},
				},
			})
			low, high := model.Bounds(Animation{})
			equal(t, "bounds", []mgl32.Vec3{low, high}, []mgl32.Vec3{{5, 0, 0}, {7, 3, 0}})
			model.Pose(model.Animations[0], 2.5) // half a second into its second round
			equal(t, "the bone", part.Skin.Matrix(1).Col(3), mgl32.Vec4{5, 2, 4, 1})
		})
	}
}

func TestModes(t *testing.T) {
	for mode, want := range [][]uint32{{0, 1, 2, 3}, {0, 1, 2, 3}, {0, 1, 1, 2, 2, 3, 3, 0}, {0, 1, 1, 2, 2, 3}, {0, 1, 2}, {0, 1, 2, 1, 3, 2}, {1, 2, 0, 2, 3, 0}} {
		for _, indices := range []string{`"indices": 5,`, ""} {
			part := mustLoad(t, sample, `"mode": 6`, fmt.Sprint(`"mode": `, mode), `"indices": 5,`, indices).Parts[0]
			equal(t, fmt.Sprint("mode ", mode), part.Indices, want)
			equal(t, fmt.Sprint("corners of mode ", mode), part.Corners, []int{1, 2, 2, 2, 3, 3, 3}[mode])
		}
	}
}

func TestMissingNormalsAreFlat(t *testing.T) {
	v := mustLoad(t, sample, `"NORMAL": 1,`, "").Parts[0].Vertices
	equal(t, "normals", v.Normals, slices.Repeat([]mgl32.Vec3{{0, 0, 1}}, 6))
	equal(t, "coordinates", v.UV[0], []mgl32.Vec2{{}, {1, 0.2}, {}, {1, 0.2}, {}, {}})
}

func TestMatrixColumnsStartOnWords(t *testing.T) {
	l := &loader{binary: pack(nil, []int16{1, 2, 3, 0, 4, 5, 6, 0, 7, 8, -9, 0})}
	l.parse([]byte(`{"asset": {"version": "2.0"}, "buffers": [{"byteLength": 24}], "bufferViews": [{"byteLength": 24}],
		"accessors": [{"bufferView": 0, "componentType": 5122, "count": 1, "type": "MAT3"}]}`))
	equal(t, "matrix", accessor(l, "", 0, slices.Clone[[]float32], "MAT3"), [][]float32{{1, 2, 3, 4, 5, 6, 7, 8, -9}})
}

func TestSaysWhatItIgnores(t *testing.T) {
	model := mustLoad(t, sample, `"mode"`, `"targets": [{}], "mode"`, `"asset"`, `"extensionsUsed": ["KHR_materials_unlit", "KHR_materials_sheen"], "asset"`)
	equal(t, "ignored", model.Ignored, []string{"morph targets", `the extension "KHR_materials_sheen"`})
}

func TestInterpolation(t *testing.T) {
	times, line := []float32{1, 3}, []mgl32.Vec4{{2}, {10}}
	turn := func(degrees float64) mgl32.Vec4 {
		sin, cos := math.Sincos(degrees * math.Pi / 360)
		return mgl32.Vec4{0, 0, float32(sin), float32(cos)}
	}
	for name, c := range map[string]struct {
		Channel
		seconds float32
		want    mgl32.Vec4
	}{
		"before":        {Channel{Times: times, Values: line}, 0, line[0]},
		"after":         {Channel{Times: times, Values: line}, 4, line[1]},
		"linear":        {Channel{Times: times, Values: line}, 1.5, mgl32.Vec4{4}},
		"step":          {Channel{Times: times, Values: line, Interpolation: Step}, 2.9, line[0]},
		"the short way": {Channel{Times: times, Values: []mgl32.Vec4{turn(0), turn(120).Mul(-1)}, Property: Rotation}, 1.5, turn(30)},
		"t cubed":       {Channel{Times: times, Values: []mgl32.Vec4{{99}, {1}, {3}, {27}, {27}, {99}}, Interpolation: CubicSpline}, 1.5, mgl32.Vec4{3.375}},
	} {
		equal(t, name, c.at(c.seconds), c.want)
	}
}

func TestIntegersInAnySpelling(t *testing.T) {
	for _, suffix := range []string{".0", "e0", ".00E+0"} {
		respelt := regexp.MustCompile(`([\[ ]\d+)([,\]}])`).ReplaceAllString(sample, "${1}"+suffix+"${2}")
		equal(t, suffix, mustLoad(t, respelt).Parts[0].Primitive, mustLoad(t, sample).Parts[0].Primitive)
	}
	equal(t, "a name", mustLoad(t, sample, "正方形", "3.0").Parts[0].Node.Name, "3.0")
}

func TestUnlitDoesNotGlow(t *testing.T) {
	model := mustLoad(t, sample, `"KHR_materials_emissive_strength"`, `"KHR_materials_unlit": {}, "KHR_materials_emissive_strength"`)
	equal(t, "its emission", model.Parts[0].Material.Emissive, mgl32.Vec3{})
}

func TestErrorsNameThePlace(t *testing.T) {
	for _, c := range [][3]string{
		{`"asset"`, `"extensionsRequired": ["KHR_draco_mesh_compression"], "asset"`, `m.gltf: it requires the extension "KHR_draco_mesh_compression"`},
		{`"2.0"`, `"1.0"`, `asset.version is "1.0"`},
		{`"scenes": [`, `"scenes": [,`, `line 3: not a .glb, nor JSON`},
		{`"mode": 6`, `"mode": "fan"`, `line 11: Meshes.Primitives.Mode cannot be this string`},
		{`"mode": 6`, `"mode": 6.5`, `line 11: Meshes.Primitives.Mode cannot be this number 6.5`},
		{`"mode": 6`, `"mode": 7`, `nodes[0]: meshes[0]: primitives[0]: mode cannot be 7`},
		{`"nodes": [2]`, `"nodes": [-1]`, `scenes[0]: there is no nodes[-1]: the list has 4`},
		{`"nodes": [2]`, `"nodes": []`, `nothing to draw`},
		{`"name": "bone"`, `"children": [2]`, `form a cycle`},
		{`"name": "bone"`, `"children": [0]`, `nodes[2]: its child nodes[0] already has a parent`},
		{`[0, 1, 0]`, `[0, 1]`, `nodes[1]: translation has 2 numbers, not 3`},
		{`[0, 1, 0]`, `[0, 3e38, 0]`, `too far to measure`},
		{`"joints": [2, 1]`, `"joints": [2]`, `vertex 0 of meshes[0] has joint 1, but skins[0] has 1 joints`},
		{`5126, "count": 4`, `5126, "count": 3`, `NORMAL has 4 elements, but POSITION has 3`},
		{`5126, "count": 4`, `5126, "count": 5`, `POSITION: accessors[0]: it takes 108 bytes at offset 0, but there are 96`},
		{`true, "count": 4, "type": "VEC2"`, `true, "count": 9000000000000000000, "type": "VEC2"`, `accessors[2]: with 9000000000000000000 more items`},
		{`{"bufferView": 1, "componentType"`, `{"bufferView": 1, "byteOffset": 1, "componentType"`, `primitives[0]: index 3 is 255, but there are 4 vertices`},
		{`"byteOffset": 2, `, `"byteOffset": 4, `, `accessors[2]: sparse: index 0 is 255, but there are 4 elements`},
		{`"indices": 5`, `"indices": 6`, `indices: accessors[6]: it must hold unsigned integers`},
		{`"byteStride": 24`, `"byteStride": 4`, `its byteStride is 4`},
		{`"output": 7`, `"output": 0`, `animations[0]: channels[0]: samplers[0]: it has 4 values, but its times take 2`},
		{`data.bin`, `nan.bin`, `accessors[0]: element 0 holds NaN`},
		{`data.bin`, `gone.bin`, `buffers[0]: "gone.bin": file does not exist`},
		{`data.bin`, `https://example.invalid/data.bin`, `outside the model's folder`},
		{`data.bin`, `%2e%2e/data.bin`, `outside the model's folder`},
		{`data.bin`, `/data.bin`, `outside the model's folder`},
		{`maps/a%20b.png`, `data.bin`, `baseColorTexture: textures[0]: images[0]: it cannot be read as a PNG or a JPEG`},
		{`maps/a%20b.png`, `wide.png`, `it is 8193 × 1 pixels`},
	} {
		if _, err := load(sample, c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %s: got %v, want %q", c[1], err, c[2])
		}
	}
}

// survives fails by a panic, if a file loads as a model that cannot be posed or indexed.
func survives(t *testing.T, text string) (loaded bool) {
	model, err := load(text)
	if err != nil {
		if !strings.HasPrefix(err.Error(), "m.gltf: ") {
			t.Errorf("%q does not name the file", err)
		}
		return false
	}
	for _, animation := range append(model.Animations, Animation{}) {
		model.Bounds(animation)
	}
	for _, part := range model.Parts {
		gather(part.Vertices.Positions, part.Indices)
	}
	return true
}

func TestNoDamagePanics(t *testing.T) {
	numbers := regexp.MustCompile(`\b\d+\b`).FindAllStringIndex(sample, -1)
	for _, at := range numbers {
		for _, value := range []string{"-1", "0", "1", "3", "null", "4294967296", "9223372036854775807", "-9223372036854775808"} {
			survives(t, sample[:at[0]]+value+sample[at[1]:])
		}
	}
	for _, at := range regexp.MustCompile(`"\w+":`).FindAllStringIndex(sample, -1) {
		survives(t, sample[:at[0]]+`"unknown":`+sample[at[1]:])
	}
	random, whole := rand.New(rand.NewPCG(1, 2)), glb()
	for length := 0; length < len(whole); length += 1 + length/32 {
		if survives(t, string(whole[:length])) {
			t.Errorf("the first %d bytes of a .glb load", length)
		}
		damaged := slices.Clone(whole)
		damaged[length] = byte(random.Uint32())
		damaged[len(whole)-1-random.IntN(144)] = byte(random.Uint32())
		survives(t, string(damaged))
	}
}
