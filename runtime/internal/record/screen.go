package record

import (
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/pipeline"
)

// moveScreen gives a derived step the draw that takes the screen's contents from one texture to another.
func (r *Recorder) moveScreen() error {
	to, from := &r.step.Uses[0], &r.step.Uses[1]
	f := r.Plan.Stores[to.Store].Format
	mover, err := r.dev.movers.get(f, func() (pipeline.Own, error) { return r.dev.Pipelines.OwnShow(r.dev.Alive, f) })
	if err != nil {
		return err
	}
	view, err := r.Stores[from.Store].View(from.Range, desc.D2, driver.AllAspects)
	if err != nil {
		return err
	}
	r.entries = append(r.entries[:0], driver.GroupEntry{Kind: driver.KindView, Handle: view})
	group, err := r.dev.groups.Group(driver.Group{Label: r.step.Name, Layout: mover.Layout, Entries: r.entries})
	commands := mover.Commands(group, pipeline.Triangle(0, 0))
	r.body = append(r.body, commands[:]...)
	return err
}
