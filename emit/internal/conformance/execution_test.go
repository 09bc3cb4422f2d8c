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

// TestExecution runs compute shaders of the WebGPU conformance suite, and requires every buffer to be right.
func TestExecution(t *testing.T) {
	trials := chosen(testenv.Corpus[trial](t, "execution.jsonl.gz"), 12)
	areas, _ := report(t, trials, sweep(t, "execute", trials))
	for area, n := range areas {
		if n[right] < n.total() {
			t.Errorf("%s: %v", area, n)
		}
	}
}

func execute(ctx context.Context, dev *gpu.Device, c *trial) outcome {
	results, err := c.run(ctx, dev)
	if err != nil {
		return outcome{Verdict: refused, Cause: err.Error()}
	}
	for i, b := range c.Buffers {
		for at := 0; at < len(b.After); at += 4 {
			end := min(at+4, len(b.After))
			if got, want := results[i][at:end], b.After[at:end]; !bytes.Equal(got, want) && (!b.Floats || !near(got, want)) {
				return outcome{Verdict: wrong, Cause: fmt.Sprintf("in %s\nbinding %d has %x at byte %d, want %x", c.Area, b.Binding, got, at, want)}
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
