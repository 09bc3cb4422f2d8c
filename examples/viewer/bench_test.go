package main

import (
	"errors"
	"testing"
	"time"

	"github.com/wgslgen/wgslgen/examples/internal/app"
	"github.com/wgslgen/wgslgen/internal/testenv"
	gpu "github.com/wgslgen/wgslgen/runtime"
)

// BenchmarkFrame plays the still life with every stage on. The GPU is timed in frames of their own, since
// timestamps cost the CPU something too.
func BenchmarkFrame(b *testing.B) {
	const warmUpFrames, timedFrames = 10, 30
	ctx, size := b.Context(), gpu.Size{Width: 1920, Height: 1080}
	if testing.Short() {
		size = gpu.Size{Width: width, Height: height}
	}
	dev, err := gpu.Open(ctx, testenv.Opened{Device: testenv.Device(b, app.Driver)})
	must(b, err)
	b.Cleanup(func() { must(b, dev.Close()) })
	v, err := newViewer(ctx, dev, stillLife(), &app.Input{})
	must(b, err)
	screen := gpu.NewOffscreen(dev, size.Width, size.Height)

	advance := func() { v.update(app.Events{}, size, v.last+1.0/60) }
	render := func() time.Duration {
		advance()
		start := time.Now()
		err := v.frame.Render(screen)
		took := time.Since(start)
		must(b, err)
		_, err = v.ids.Rect(0, 0, 1, 1).Read(ctx) // waits for the GPU
		must(b, err)
		return took
	}
	for range warmUpFrames {
		render()
	}
	var onCPU, onGPU time.Duration
	for b.Loop() {
		onCPU += render()
	}
	b.ReportMetric(0, "ns/op") // hides it, as it includes the wait
	b.ReportMetric(onCPU.Seconds()*1000/float64(b.N), "cpu-ms/frame")

	for range timedFrames {
		advance()
		timings, err := v.frame.Time(ctx, screen)
		if errors.Is(err, errors.ErrUnsupported) {
			b.Log("the GPU's time is left out:", err)
			return
		}
		must(b, err)
		for _, t := range timings {
			onGPU += t.Time
		}
	}
	b.ReportMetric(onGPU.Seconds()*1000/timedFrames, "gpu-ms/frame")
}
