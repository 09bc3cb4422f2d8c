//go:build !js

package conformance

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"testing"

	"github.com/wgslgen/wgslgen/internal/testenv"
	gpu "github.com/wgslgen/wgslgen/runtime"
)

// mayFail is how many of the execution cases of each area may fail.
var mayFail = map[string]int{"access": 10, "binary": 30, "builtin": 30, "call_user": 10, "f16": 10, "statement": 10, "unary": 10}

// TestExecution runs compute shaders of the WebGPU conformance suite, and compares their buffers.
func TestExecution(t *testing.T) {
	trials := chosen(testenv.Corpus[trial](t, "execution.jsonl.gz"), 12)
	areas, _ := report(t, trials, sweep(t, "execute", trials))
	for area, n := range areas {
		if n.total()-n[right] > mayFail[area] {
			t.Errorf("%s: %v", area, n)
		}
	}
}

func execute(ctx context.Context, dev *gpu.Device, c *trial) outcome {
	results, err := c.run(ctx, dev)
	if err != nil {
		return outcome{refused, err.Error()}
	}
	for i, b := range c.Buffers {
		for at := 0; at < len(b.After); at += 4 {
			end := min(at+4, len(b.After))
			if got, want := results[i][at:end], b.After[at:end]; !bytes.Equal(got, want) && (!b.Floats || !near(got, want)) {
				return outcome{wrong, fmt.Sprintf("in %s\nbinding %d has %x at byte %d, want %x", c.Area, b.Binding, got, at, want)}
			}
		}
	}
	return outcome{Verdict: right}
}

// near reports whether two words are as close as the corpus asks of an f32.
func near(got, want []byte) bool {
	if len(got) < 4 {
		return false
	}
	number := func(word []byte) float64 { return float64(math.Float32frombits(binary.LittleEndian.Uint32(word))) }
	return math.Abs(number(got)-number(want)) <= 0.001*max(1, math.Abs(number(want)))
}
