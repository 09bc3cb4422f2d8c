package runtime

import "github.com/wgslgen/wgslgen/runtime/driver"

// HDR is SRGB, except that on a surface that shows colours brighter than white, the screen takes those too:
// 1 is the white of an ordinary screen. It reports whether the surface does. Call it before Compile.
func (g *Graph) HDR(surface Surface) bool {
	graph := g.inner()
	if s, ok := orNil(surface).(driver.HDRSurface); ok && graph.Dev.Err() == nil && s.HasHDR(graph.Dev.Driver) {
		graph.Screen.Format = driver.HDRFormat
		return true
	}
	graph.Screen.Format = graph.Dev.Info.ScreenFormat
	g.SRGB()
	return false
}
