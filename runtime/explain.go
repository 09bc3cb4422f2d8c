package runtime

import "github.com/wgslgen/wgslgen/internal/chart"

// Describe returns the frame's plan as text: each step with its load and store
// operations, what was dropped and why, the memory, and what the device must have.
// It shows the latest Render, and a nominal screen size before the first. Call it
// on the goroutine that renders.
func (f *Frame) Describe() string { return chart.Text(f.schedules[0].plan) }

// SVG is Describe as a chart of passes against targets.
func (f *Frame) SVG() string { return chart.SVG(f.schedules[0].plan) }
