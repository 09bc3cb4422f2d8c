package naming

import (
	"go/build"
	"go/token"
	"io"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestNames(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{Exported("view_proj"), "ViewProj"},
		{Exported("VSOut"), "VSOut"},
		{Exported("mesh_id"), "MeshID"},
		{Exported("uv0"), "UV0"},
		{Exported("_pad"), "Pad"},
		{Exported("光"), "X光"},
		{Exported("e\u0301clat"), "Éclat"},
		{Constant("MAX_LIGHTS"), "MaxLights"},
		{Local("GBufferGroup"), "gBufferGroup"},
		{Local("Range"), "rangeArg"},
		{Snake("BlurHDRPass"), "blur_hdr_pass"},
		{Purpose("fs_glass", "a.wgsl"), "glass"},
		{Purpose("shadowVertexMain", "a.wgsl"), "shadow"},
		{Purpose("VSMain", "post/tone-map.frag.wgsl"), "tone_map"},
		{Purpose("fs_2d", "mip.wgsl"), "mip_2d"},
		{Purpose("main", "compute.wgsl"), "compute"},
		{strings.Join(Qualified("Params", "a/post/blur.wgsl"), " "), "Params BlurParams PostBlurParams APostBlurParams"},
		{NewScope().File("post/_Bloom_linux_test.wgsl"), "post-bloom-linux-test.wgsl.go"},
		{NewScope().File("writeGBuffers3D.frag.wgsl"), "write-g-buffers3d-frag.wgsl.go"},
		{Exported("msaa_frame"), "MSAAFrame"},
		{NewScope().File("NUL.wesl"), "nul-shader.wesl.go"},
		{Package("my-shaders"), "myshaders"},
		{Package("3d"), "gen3d"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func TestAnyTextGivesNamesThatGoAccepts(t *testing.T) {
	everywhere := build.Context{GOOS: "plan9", GOARCH: "arm", OpenFile: func(string) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader("package p")), nil
	}}
	text := rapid.OneOf(rapid.String(), rapid.StringMatching(`[_.\-]?(a|A|1|é|ß|/|_linux|_amd64|_test|func){0,4}`))
	rapid.Check(t, func(t *rapid.T) {
		files, seen := NewScope(), map[string]bool{}
		for _, s := range rapid.SliceOfN(text, 1, 20).Draw(t, "texts") {
			for _, name := range append(Qualified(Exported(s), s), Constant(s)) {
				if !token.IsIdentifier(name) || !token.IsExported(name) {
					t.Fatalf("%q gives the name %q", s, name)
				}
			}
			if name := Local(s); !token.IsIdentifier(name) || token.IsExported(name) {
				t.Fatalf("%q gives the parameter %q", s, name)
			}
			file := files.File(s + ".wgsl")
			if built, _ := everywhere.MatchFile("", file); !built || seen[strings.ToUpper(file)] || len(file) > 255 || file[0] == '-' {
				t.Fatalf("%q gives the file %q", s, file)
			}
			seen[strings.ToUpper(file)] = true
		}
	})
}

func TestFilesOfOneNameAreToldApartByTheirFolders(t *testing.T) {
	table := NewTable()
	var top, nested string
	for file, into := range map[string]*string{"water.wgsl": &top, "post/water.wgsl": &nested} {
		table.Want(Wish{Stem: "Radius", Module: file, File: file}, Form{Into: into})
	}
	_, _ = table.Settle()
	if top != "MainWaterRadius" || nested != "PostWaterRadius" {
		t.Errorf("the names are %s and %s", top, nested)
	}
}

func TestShare(t *testing.T) {
	wishes := [][]string{{"P", "AP"}, {"P", "BP"}, {"Q", "AQ"}, {"Q", "AQ"}, {"Taken", "ATaken"}, {"AP", "CAP"}}
	got := make([]string, len(wishes))
	var requests []Request
	for i, names := range wishes {
		requests = append(requests, Request{Names: names, Result: &got[i]})
	}
	NewScope("Taken").Share(requests)
	if want := []string{"AP2", "BP", "Q", "Q2", "ATaken", "AP"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
