//go:build (linux || darwin || windows) && (amd64 || arm64)

package native

import (
	"context"
	"errors"
	"regexp"
	"strconv"
	"strings"

	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/native/internal/wgpu"
)

// CreateShader checks WGSL. It returns a *driver.ShaderError if that is refused.
func (d *Device) CreateShader(ctx context.Context, label, source string) (driver.Handle, error) {
	label = strings.Join(strings.Fields(label), " ") // messages are read line by line
	h, err := compile(ctx, &checker{device: d}, driver.KindShader, wgpu.C.DeviceCreateShaderModule, nil, &wgpu.ShaderModuleDescriptor{
		Label:       wgpu.View(label),
		NextInChain: &wgpu.ShaderSourceWGSL{Chain: wgpu.ChainedStruct{SType: wgpu.STypeShaderSourceWGSL}, Code: wgpu.View(source)},
	})
	if text, ok := errors.AsType[refusal](err); ok {
		return 0, shaderError(text, source)
	}
	return h, err
}

// The library gives a shader's error only as an excerpt that it has drawn.
var (
	shaderHeading = regexp.MustCompile(`(?m)^\s*Shader (?:'.*?' parsing|validation) error: (.*)$`)
	shaderPlace   = regexp.MustCompile(`(?m)^\s*┌─ .*:(\d+):(\d+)$`)
	shaderMark    = regexp.MustCompile(`(?m)^\s*(\d+) │ │ .*\n\s*│ │ ( *)\^+ naga::`) // within a whole function
	shaderDetail  = regexp.MustCompile(`(?m)^\s*(?:= |│[ │╰─]*\^+ )(\S.*)$`)
)

func shaderError(text refusal, source string) *driver.ShaderError {
	result := &driver.ShaderError{Message: text.Error()}
	if mark := shaderMark.FindStringSubmatch(string(text)); mark != nil {
		result.Line, _ = strconv.Atoi(mark[1])
		result.Column = columnAt(source, result.Line, len(mark[2]))
	} else if place := shaderPlace.FindStringSubmatch(string(text)); place != nil {
		result.Line, _ = strconv.Atoi(place[1])
		result.Column, _ = strconv.Atoi(place[2])
	}
	if heading := shaderHeading.FindStringSubmatch(string(text)); heading != nil {
		result.Message = heading[1]
		for _, detail := range shaderDetail.FindAllStringSubmatch(string(text), -1) {
			if !strings.HasPrefix(detail[1], "naga::") && !strings.Contains(result.Message, detail[1]) {
				result.Message += ": " + detail[1]
			}
		}
	}
	return result
}

// columnAt returns the column of the character that an excerpt draws at an indent.
func columnAt(source string, line, indent int) int {
	const tabStop = 4
	lines := strings.SplitN(source, "\n", line+1)
	column, drawn := 1, 0
	for _, r := range lines[min(line, len(lines))-1] {
		if drawn >= indent {
			break
		}
		column, drawn = column+1, drawn+1
		if r == '\t' {
			drawn += -drawn & (tabStop - 1)
		}
	}
	return column
}
