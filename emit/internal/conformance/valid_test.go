//go:build !js

package conformance

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/internal/testenv"
	"github.com/wgslgen/wgslgen/reflect"
	gpu "github.com/wgslgen/wgslgen/runtime"
)

// validShaders returns the chosen valid cases that have an entry point.
func validShaders(t *testing.T) []trial {
	trials := testenv.Corpus[trial](t, "cts.jsonl.gz")
	for _, c := range testenv.Corpus[trial](t, "compilers.jsonl.gz") {
		c.Area, c.Valid = "compilers", true
		trials = append(trials, c)
	}
	return slices.DeleteFunc(chosen(trials, 16), func(c trial) bool {
		if !c.Valid {
			return true
		}
		module, err := reflect.Parse(c.Name, []byte(c.Source))
		return err == nil && len(module.EntryPoints) == 0
	})
}

// beyondLowering matches the refusals that are right: of what needs hardware that the
// device lacks, and of a pipeline that is past a limit or that WebGPU forbids.
var beyondLowering = regexp.MustCompile(`^case.wgsl:\d+: .*(over this device's|is not possible in WebGPU|needs the feature "(` +
	`atomic-vec2u-min-max|clip-distances|subgroup-size-control|subgroups|shader-f16|texture-formats-tier.)")`)

// TestValidShaders makes the module and the compute pipelines of valid shaders.
func TestValidShaders(t *testing.T) {
	trials := validShaders(t)
	outcomes := sweep(t, "build", trials)
	report(t, trials, outcomes)
	for i, o := range outcomes {
		if o.Verdict != right && (o.Verdict != refused || !beyondLowering.MatchString(o.Cause)) {
			t.Errorf("%s is %s: %s", trials[i].Name, o.Verdict, o.Cause)
		}
	}
}

// probe makes a graph create a module that has no compute stage of its own.
const probe = "\n@compute @workgroup_size(1) fn conformance_probe() {}\n"

// build's verdict is wrong if what drivers get is not valid WGSL.
func build(ctx context.Context, dev *gpu.Device, c *trial) outcome {
	pkg, err := generate(c.Source + probe)
	if err != nil {
		return outcome{Verdict: refused, Cause: err.Error()}
	}
	lowered := pkg.Modules[0].Desc.Source
	if _, err := reflect.Parse("lowered.wgsl", []byte(lowered)); err != nil {
		return outcome{Verdict: wrong, Cause: err.Error()}
	}
	if err := compile(ctx, dev, pkg); err != nil {
		return outcome{Verdict: refused, Cause: strings.TrimPrefix(err.Error(), `pass "case": `)}
	}
	return outcome{Verdict: right}
}
