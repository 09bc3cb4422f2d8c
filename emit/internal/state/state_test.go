package state

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wgslgen/wgslgen/runtime/desc"
)

func TestEveryKey(t *testing.T) {
	var settings []Setting
	used := map[string]bool{}
	for _, pair := range strings.Fields(`blend.glow=add(one,src1)/max(one,one) blend=alpha write-mask=rgb write-mask.0=none
		topology=line-strip cull=front front=cw alpha-to-coverage=true depth-test=greater depth-write=false depth-clamp=on
		depth-bias=-2 depth-bias-slope=1.5 depth-bias-clamp=0.25 stencil-read-mask=0x0f stencil-write-mask=1
		stencil-test=equal stencil-fail=zero stencil-depth-fail=invert stencil-pass=replace stencil-back-test=never
		stencil-back-fail=keep stencil-back-depth-fail=increment-wrap stencil-back-pass=decrement-clamp`) {
		key, value, _ := strings.Cut(pair, "=")
		settings, used[key] = append(settings, Setting{Key: key, Value: value}), true
	}
	for _, key := range Keys() {
		if !used[key] {
			t.Errorf("%s is not tested", key)
		}
	}
	var got desc.State
	if faults := Parse(&got, settings, []desc.Varying{{Name: "color"}, {Name: "glow", Location: 2}}); faults != nil {
		t.Fatal(faults)
	}
	want := desc.State{
		Topology: "line-strip", Cull: "front", Front: "cw", AlphaToCoverage: true,
		DepthTest: "greater", DepthWrite: "off", DepthClamp: true, DepthBias: desc.DepthBias{Constant: -2, Slope: 1.5, Clamp: 0.25},
		Stencil: desc.Stencil{
			Front:  desc.StencilFace{Test: "equal", Fail: "zero", DepthFail: "invert", Pass: "replace"},
			Back:   desc.StencilFace{Test: "never", Fail: "keep", DepthFail: "increment-wrap", Pass: "decrement-clamp"},
			NoRead: 0xf0, NoWrite: 0xfe,
		},
		Colors: [8]desc.ColorState{
			0: {Blend: desc.BlendAlpha, Masked: desc.AllChannels},
			2: {Masked: desc.Alpha, Blend: desc.Blend{
				Color: desc.BlendTerm{Op: "add", Src: "one", Dst: "src1"},
				Alpha: desc.BlendTerm{Op: "max", Src: "one", Dst: "one"},
			}},
		},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
