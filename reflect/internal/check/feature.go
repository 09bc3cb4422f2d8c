package check

import (
	"slices"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/internal/suggest"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
)

// A Feature is something that not every WebGPU has, as an index into Features.
type Feature uint8

const (
	// Enable-extensions.
	shaderF16 Feature = iota
	clipDistances
	dualSourceBlending
	subgroups
	primitiveIndex
	subgroupSizeControl
	wideAtomics

	// Language extensions.
	readableStorageTextures
	packedDotProduct
	unrestrictedPointers
	pointerAccess
	standardUniformLayout
	subgroupID
	SubgroupUniformity // which uniformity analysis finds the need for
	handleLet
	tier1Formats
	linearIndexing
	immediates
	fragmentDepth
	bufferView
	swizzleAssignment

	// Device features that WGSL has no name for.
	tier1Device
	tier2Formats
	bgraStorage

	// NumFeatures counts the features.
	NumFeatures
	firstLanguageExtension = readableStorageTextures
	lastLanguageExtension  = swizzleAssignment
)

// Features gives each feature's name in WGSL and its GPUFeatureName, where it has them.
var Features = [NumFeatures]struct{ Extension, Device string }{
	shaderF16:           {"f16", "shader-f16"},
	clipDistances:       {"clip_distances", "clip-distances"},
	dualSourceBlending:  {"dual_source_blending", "dual-source-blending"},
	subgroups:           {"subgroups", "subgroups"},
	primitiveIndex:      {"primitive_index", "primitive-index"},
	subgroupSizeControl: {"subgroup_size_control", "subgroup-size-control"},
	wideAtomics:         {"atomic_vec2u_min_max", "atomic-vec2u-min-max"},

	readableStorageTextures: {"readonly_and_readwrite_storage_textures", ""},
	packedDotProduct:        {"packed_4x8_integer_dot_product", ""},
	unrestrictedPointers:    {"unrestricted_pointer_parameters", ""},
	pointerAccess:           {"pointer_composite_access", ""},
	standardUniformLayout:   {"uniform_buffer_standard_layout", ""},
	subgroupID:              {"subgroup_id", ""},
	SubgroupUniformity:      {"subgroup_uniformity", ""},
	handleLet:               {"texture_and_sampler_let", ""},
	tier1Formats:            {"texture_formats_tier1", ""},
	linearIndexing:          {"linear_indexing", ""},
	immediates:              {"immediate_address_space", ""},
	fragmentDepth:           {"fragment_depth", ""},
	bufferView:              {"buffer_view", ""},
	swizzleAssignment:       {"swizzle_assignment", ""},

	tier1Device:  {"", "texture-formats-tier1"},
	tier2Formats: {"", "texture-formats-tier2"},
	bgraStorage:  {"", "bgra8unorm-storage"},
}

// featureNamed returns the extension of that name, or NumFeatures.
func featureNamed(name string) Feature {
	f := Feature(0)
	for f < NumFeatures && Features[f].Extension != name {
		f++
	}
	return f
}

// need notes that the code at a place needs a feature. It is an error if the feature must be enabled and is not.
func (c *checker) need(f Feature, at syntax.Span) {
	if f < firstLanguageExtension && !c.enabled[f] {
		c.errorf(at, "`%s` needs the extension `%s`", syntax.Clip(c.file.Text(at)), Features[f].Extension).
			Helpf("add `enable %s;` at the top of the file", Features[f].Extension)
		c.enabled[f] = true // once is enough
	}
	if first := &c.Needs[f]; first.End == 0 || at.Start < first.Start {
		*first = at
	}
}

func (c *checker) directives() {
	var filters []*syntax.Filter
	for _, d := range c.file.Directives {
		if d.Filter != nil {
			filters = append(filters, d.Filter)
		}
		for _, name := range d.Names {
			c.extension(d.Keyword, name)
		}
	}
	c.filters(filters, true)
}

func extensionRange(keyword syntax.Token) (first, last Feature) {
	if keyword == syntax.KwRequires {
		return firstLanguageExtension, lastLanguageExtension
	}
	return 0, firstLanguageExtension - 1
}

// extension handles one name of an enable or requires directive.
func (c *checker) extension(keyword syntax.Token, name syntax.Name) {
	first, last := extensionRange(keyword)
	other := syntax.KwRequires
	if keyword == syntax.KwRequires {
		other = syntax.KwEnable
	}
	text := c.file.Name(name.Symbol)
	switch f := featureNamed(text); {
	case f == NumFeatures:
		c.unknown(name, "extension", Extensions(keyword))
	case f < first || f > last:
		c.errorf(name.Span, "`%s` cannot stand after `%s`", text, keyword).Helpf("write `%s %s;`", other, text)
		c.enabled[f] = true
	default:
		c.enabled[f] = true
		c.need(f, name.Span)
		if f == subgroupSizeControl {
			c.enabled[subgroups] = true
			c.need(subgroups, name.Span)
		}
	}
}

var (
	severities      = []string{"error", "warning", "info", "off"}
	diagnosticRules = []string{"derivative_uniformity", "subgroup_uniformity"}
)

// filters checks the diagnostic filters of one range. Only global ones may repeat a rule, and then only with one severity.
func (c *checker) filters(filters []*syntax.Filter, global bool) {
	seen := map[[2]syntax.Symbol]*syntax.Filter{}
	for _, f := range filters {
		c.oneOf(f.Severity, "severity", severities)
		rule := c.file.Name(f.Rule.Symbol)
		if f.Subrule.Symbol == 0 && !slices.Contains(diagnosticRules, rule) && len(c.diags) < maxErrors {
			c.diags.Errorf(c.at(f.Rule.Span), "unknown diagnostic rule `%s`", rule).
				DidYouMean(suggest.Among(rule, diagnosticRules)).Severity = diag.Warning
		}
		key := [2]syntax.Symbol{f.Rule.Symbol, f.Subrule.Symbol}
		if first := seen[key]; first == nil {
			seen[key] = f
		} else if !global || first.Severity.Symbol != f.Severity.Symbol {
			c.errorf(f.Rule.Span, "this diagnostic rule already has a filter").Notef(c.at(first.Rule.Span), "the first filter is here")
		}
	}
}
