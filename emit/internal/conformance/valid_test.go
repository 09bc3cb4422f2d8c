//go:build !js

package conformance

import (
	"context"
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

// TestValidShaders makes the module and the compute pipelines of valid shaders.
func TestValidShaders(t *testing.T) {
	trials := validShaders(t)
	_, whole := report(t, trials, sweep(t, "build", trials))
	if whole[wrong]+whole[crashed] > 0 || whole[right]*100 < whole.total()*70 {
		t.Errorf("%v", whole)
	}
}

// probe makes a graph create a module that has no compute stage of its own.
const probe = "\n@compute @workgroup_size(1) fn conformance_probe() {}\n"

// build's verdict is wrong if what drivers get is not valid WGSL.
func build(ctx context.Context, dev *gpu.Device, c *trial) outcome {
	pkg, err := generate(c.Source + probe)
	if err != nil {
		return outcome{refused, err.Error()}
	}
	lowered := pkg.Modules[0].Desc.Source
	if _, err := reflect.Parse("lowered.wgsl", []byte(lowered)); err != nil {
		return outcome{wrong, err.Error()}
	}
	if err := compile(ctx, dev, pkg); err != nil {
		return outcome{refused, strings.TrimPrefix(err.Error(), `pass "case": `)}
	}
	return outcome{Verdict: right}
}
