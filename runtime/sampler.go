package runtime

import (
	"cmp"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/internal/bindgroup"
	"github.com/wgslgen/wgslgen/runtime/internal/record"
)

// Sampler describes a sampler; the device makes each once. The zero value
// clamps, and filters linearly unless it meets a depth or an integer texture.
// A format that the device cannot filter, such as r32float, needs Nearest.
type Sampler struct {
	Filter         Filter
	Magnify, Mip   Filter // the same as Filter if empty
	Wrap           Wrap
	WrapV, WrapW   Wrap    // the same as Wrap if empty
	MinLOD, MaxLOD float32 // a MaxLOD of zero is no limit: see NoMips
	Anisotropy     int     // up to 16; it takes linear filters
}

// ComparisonSampler describes a sampler for a shadow map. The zero value
// tests LessEqual, clamps and filters linearly.
type ComparisonSampler struct {
	Compare desc.Compare
	Filter  Filter
	Wrap    Wrap
}

// Filter says how a sampler blends texels.
type Filter string

// The filters.
const (
	Linear  Filter = "linear"
	Nearest Filter = "nearest"
	// NoMips, as a sampler's Mip, has it read only the first mip level of a view.
	NoMips Filter = "none"
)

// Wrap says what a sampler gives outside a texture.
type Wrap string

// The wrap modes.
const (
	Clamp  Wrap = "clamp-to-edge"
	Repeat Wrap = "repeat"
	Mirror Wrap = "mirror-repeat"
)

func (s Sampler) binding() record.Binding {
	return record.Binding{Sampler: &bindgroup.Sampler{
		Filter: string(s.Filter), Magnify: string(s.Magnify), Mip: string(s.Mip),
		Wrap: string(s.Wrap), WrapV: string(s.WrapV), WrapW: string(s.WrapW),
		MinLOD: s.MinLOD, MaxLOD: s.MaxLOD, Anisotropy: s.Anisotropy,
	}}
}

func (s ComparisonSampler) binding() record.Binding {
	b := Sampler{Filter: s.Filter, Wrap: s.Wrap}.binding()
	b.Sampler.Compare = cmp.Or(s.Compare, desc.LessEqual)
	return b
}
