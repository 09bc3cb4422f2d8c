package runtime

import (
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/internal/option"
)

// Option sets a part of a pipeline's state, over what its directive says. The
// values below are options, as are a generated struct of overrides and any
// [desc.Blend], [desc.Stencil] or [desc.DepthBias].
type Option = desc.Option

// Options for primitives. The defaults are TriangleList, CullNone and CounterClockwise.
const (
	PointList     = desc.PointList
	LineList      = desc.LineList
	LineStrip     = desc.LineStrip
	TriangleList  = desc.TriangleList
	TriangleStrip = desc.TriangleStrip

	CullNone  = desc.CullNone
	CullFront = desc.CullFront
	CullBack  = desc.CullBack

	CounterClockwise = desc.CounterClockwise
	Clockwise        = desc.Clockwise
)

// Options for depth; see [desc.State] for the defaults. A pass in which no
// pipeline writes depth or stencil can sample its depth target with no copy.
const (
	Never        = desc.Never
	Less         = desc.Less
	Equal        = desc.Equal
	LessEqual    = desc.LessEqual
	Greater      = desc.Greater
	NotEqual     = desc.NotEqual
	GreaterEqual = desc.GreaterEqual
	Always       = desc.Always

	DepthWriteOn  = desc.DepthWriteOn
	DepthWriteOff = desc.DepthWriteOff
)

// Options that blend into every target.
var (
	BlendAlpha         = desc.BlendAlpha
	BlendPremultiplied = desc.BlendPremultiplied
	BlendAdd           = desc.BlendAdd
	BlendMultiply      = desc.BlendMultiply
	BlendMin           = desc.BlendMin
	BlendMax           = desc.BlendMax
	BlendConstant      = desc.BlendConstant
)

// BlendAt blends into the target at one location.
func BlendAt(location int, blend desc.Blend) Option {
	return option.BlendAt{Location: location, Blend: blend}
}

// WriteMask writes only some channels of the target at a location.
func WriteMask(location int, channels desc.Channels) Option {
	return option.WriteMask{Location: location, Channels: channels}
}

// AlphaToCoverage turns the alpha at location 0 into the share of samples that a fragment covers.
func AlphaToCoverage() Option { return alphaToCoverage{} }

type alphaToCoverage struct{}

func (alphaToCoverage) Apply(s *desc.State) { s.AlphaToCoverage = true }

// DepthClamp clamps depth to the viewport's range, rather than clipping.
func DepthClamp() Option { return depthClamp{} }

type depthClamp struct{}

func (depthClamp) Apply(s *desc.State) { s.DepthClamp = true }

// Override sets an override by its name.
func Override(name string, value float64) Option { return option.Override{Name: name, Value: value} }

// Preset joins options into one that suits any pipeline. Keep it beside a
// material: [Pipeline.Variant] looks it up faster than the options themselves.
func Preset(options ...Option) Option { return option.NewPreset(options) }
