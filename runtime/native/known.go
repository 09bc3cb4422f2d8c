//go:build (linux || darwin || windows) && (amd64 || arm64)

package native

import "github.com/wgslgen/wgslgen/runtime/desc"

// Faults describes what this GPU's driver or back end is known to get wrong, and what comes of each. It leaves out the faults that all GPUs share.
func (g GPU) Faults() []string {
	var known []string
	quirks := g.quirks()
	major, _ := g.lavapipeRelease()
	for _, fault := range []struct {
		has  bool
		text string
	}{
		{g.endsLoopsEarly(), "It ends every loop after 65,535 iterations, and so gives wrong results. `wgslgen setup -software` installs a newer lavapipe."},
		{major > 22, "It crashes at about 65,000 memory mappings, so a process that would need more than 60,000 gets an error."},
		{quirks.Has(desc.IndirectIgnoresIndexOffset), "An indirect draw ignores the index buffer's offset, so the runtime copies those indices."},
		{g.Backend == "metal", "Timestamps are wrong unless their passes have finished, so a frame that is timed waits for the GPU."},
		{quirks.Has(desc.StencilReadsWrong), "A shader reads wrong values from a stencil aspect, so that is refused."},
		{quirks.Has(desc.StencilUploadsStray), "An upload to the stencil of a depth32float-stencil8 texture can miss it, so that is refused."},
	} {
		if fault.has {
			known = append(known, fault.text)
		}
	}
	return known
}
