package check

import "strings"

// foreignNames gives WGSL's word for those of GLSL and HLSL.
var foreignNames = [...][2]string{
	{"float", "f32"}, {"half", "f16"}, {"int", "i32"}, {"uint", "u32"},
	{"lerp", "mix"}, {"frac", "fract"}, {"rsqrt", "inverseSqrt"}, {"mad", "fma"},
	{"dFdx", "dpdx"}, {"dFdy", "dpdy"}, {"ddx", "dpdx"}, {"ddy", "dpdy"},
	{"texture", "textureSample"}, {"textureLod", "textureSampleLevel"}, {"textureGrad", "textureSampleGrad"},
	{"texelFetch", "textureLoad"}, {"textureSize", "textureDimensions"},
	{"imageLoad", "textureLoad"}, {"imageStore", "textureStore"}, {"barrier", "workgroupBarrier"},
	// N stands for 2, 3 or 4.
	{"floatN", "vecNf"}, {"halfN", "vecNh"}, {"intN", "vecNi"}, {"uintN", "vecNu"},
	{"ivecN", "vecNi"}, {"uvecN", "vecNu"}, {"matN", "matNxNf"}, {"floatNxN", "matNxNf"},
}

// translate returns WGSL's word for a name from another shading language, or "".
func translate(name string) string {
	n := "2"
	if strings.HasSuffix(name, "3") || strings.HasSuffix(name, "4") {
		n = name[len(name)-1:]
	}
	for _, pair := range foreignNames {
		if strings.ReplaceAll(pair[0], "N", n) == name {
			return strings.ReplaceAll(pair[1], "N", n)
		}
	}
	return ""
}
