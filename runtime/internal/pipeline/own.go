package pipeline

import "github.com/wgslgen/wgslgen/runtime/driver"

// Own is a pipeline with which the runtime draws one texture to another, outside any user's pass.
type Own struct {
	Layout driver.Handle // of its one group
	handle driver.Handle
}

// Draw adds a render pass that draws three vertices of one instance.
func (o Own) Draw(list *driver.List, pass driver.Pass, group driver.Handle, firstVertex, instance int) {
	list.Commands = append(list.Commands,
		driver.Command{Op: driver.BeginRenderPass, Args: [driver.MaxOffsets]uint32{uint32(len(list.Passes))}},
		driver.Command{Op: driver.SetPipeline, Handle: o.handle},
		driver.Command{Op: driver.SetGroup, Handle: group},
		driver.Command{Op: driver.Draw, Args: [driver.MaxOffsets]uint32{3, 1, uint32(firstVertex), uint32(instance)}},
		driver.Command{Op: driver.EndPass})
	list.Passes = append(list.Passes, pass)
}
