package option_test

import (
	"reflect"
	"testing"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/internal/option"
)

type pointers struct {
	A, B *bool
	C    *int32
}

func (pointers) Apply(*desc.State) {}

type hidden struct{ n int }

func (h hidden) Apply(s *desc.State) { s.DepthBias.Constant = int32(h.n) }

type noFields struct{}

func (noFields) Apply(s *desc.State) { s.DepthClamp = true }

type cycle struct{ Next *cycle }

func (*cycle) Apply(*desc.State) {}

func TestKeysTellOptionsApart(t *testing.T) {
	lists := [][]desc.Option{
		{}, {desc.CullNone}, {desc.Topology("none")}, {desc.Cull("no"), desc.Cull("ne")}, {desc.Less, desc.Greater}, {desc.Greater, desc.Less},
		{pointers{}}, {&pointers{}}, {pointers{A: new(false)}}, {pointers{B: new(false)}}, {pointers{B: new(true)}}, {pointers{C: new(int32(-1))}},
		{option.Override{Name: "a", Value: 0.5}}, {option.Override{Name: "a", Value: 0.25}}, {option.WriteMask{Channels: desc.Red}}, {noFields{}},
		{desc.BlendAlpha}, {desc.BlendPremultiplied}, {desc.Stencil{NoRead: 1}}, {desc.Stencil{NoWrite: 1}}, {desc.DepthBias{Slope: 1}},
		{option.NewPreset([]desc.Option{hidden{1}})}, {option.NewPreset([]desc.Option{hidden{2}})},
	}
	seen := map[string]int{}
	for i, list := range lists {
		key, err := option.AppendKey(nil, list)
		if first, clash := seen[string(key)]; err != nil || clash {
			t.Fatalf("list %d has the key of list %d, or none: %v", i, first, err)
		}
		seen[string(key)] = i
		copied := option.Copy(list)
		if again, _ := option.AppendKey(nil, []desc.Option{nil, option.NewPreset(copied)}); !reflect.DeepEqual(copied, list) || string(again) != string(key) {
			t.Errorf("the copy of %v is %v, or has another key in a preset", list, copied)
		}
	}
	endless := &cycle{}
	endless.Next = endless
	for _, o := range []desc.Option{hidden{1}, endless} {
		if _, err := option.AppendKey(nil, []desc.Option{o}); err == nil {
			t.Errorf("a %T has a key", o)
		}
	}
}
