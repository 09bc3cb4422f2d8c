package record

import (
	"bytes"
	"fmt"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/internal/arena"
	"github.com/wgslgen/wgslgen/runtime/internal/pipeline"
)

// What a draw brings goes into a row of its pass's table, which it names by its first
// instance: its instance data if it has any, and else its dynamic values, if its shaders can find
// those by row. So draws of one mesh can become one. Other values get a dynamic offset each.

// liveValue is a dynamic binding.
type liveValue struct {
	group  int
	data   []byte // its latest value, with the capacity of a row
	set    bool   // in this frame
	stored bool   // data has been put in the arena, and is bound there

	arena.Place     // where it is bound
	bound       int // how many bytes are bound
}

// joinTable gives the pipeline the table that its draws need, if any. Those of a pass with rows of one shape share it.
func (l *livePipeline) joinTable(pass *Live) {
	var strides []int
	l.instanceStride = -1
	if layout, d := pipeline.InstanceLayout(l.planned.Vertex), l.rec.dev; layout != nil {
		l.instanceStride, strides = layout.Stride, []int{layout.Stride}
	} else {
		l.rowForms = d.Pipelines.RowForms(l.planned)
	}
	for i := 0; l.rowForms != 0 && i < len(l.values); i++ {
		strides = append(strides, cap(l.values[i].data))
	}
	if l.rowForms != 0 && len(l.values) == 1 {
		l.loneValue = uintptr(len(l.values[0].data))
	}
	if strides == nil {
		return
	}
	key := fmt.Sprint(l.rowForms != 0, strides)
	if l.held.tables[key] == nil {
		l.held.tables[key] = arena.NewTable(l.rec.dev.Device, pass.Name+" rows", strides)
	}
	l.table = l.held.tables[key]
}

// batched reports whether the pipeline's shaders find their dynamic values by row, in the forms that they have now.
func (l *livePipeline) batched() bool { return l.forms&desc.Rows != 0 }

// mayReachRows reports whether a draw of the mesh could have instances whose numbers a batched shader would take for rows.
func (m *Mesh) mayReachRows() bool {
	return m.Args != nil || int64(m.FirstInstance)+int64(m.Instances) > desc.FirstRow
}

// switchRows has the later draws find their values by row if they did not, and the reverse.
func (l *livePipeline) switchRows() error {
	l.rec.pipeline = nil // the draw binds the build for its own mesh
	for i := range l.values {
		l.values[i].stored = false
	}
	return l.switchTo(l.forms ^ l.rowsNow)
}

func (l *livePipeline) setValue(v *liveValue, data []byte) {
	if r := l.rec; r.merges == l && !l.batched() {
		if bytes.Equal(v.data, data) {
			return // so that the next draw can join the one before
		}
		r.merges = nil
	}
	copy(v.data, data)
	v.set, v.stored = true, false
}

// storeValues binds each value that has changed at an offset of its own.
func (l *livePipeline) storeValues() error {
	for i := range l.values {
		v := &l.values[i]
		if v.stored || !v.set {
			continue
		}
		data, align := v.data, l.rec.dev.uniformLimits.alignment
		if l.batched() { // as an array of one row
			data, align = data[:cap(data)], l.rec.dev.storageLimits.alignment
		}
		at, err := l.arena.Put(data, align)
		if err != nil {
			return err
		}
		l.moveValue(v, at, len(data))
		v.stored = true
	}
	return nil
}

func (l *livePipeline) moveValue(v *liveValue, to arena.Place, size int) {
	if v.Chunk != to.Chunk {
		l.groups[v.group].command.Handle = 0
		l.rec.stamp++
	}
	v.Place, v.bound = to, size
	l.dirty |= 1 << (v.group & 31)
}

// addRow stores the values as a row, binds them at their columns, and returns the instance that reads that row.
func (l *livePipeline) addRow() (instance int, err error) {
	row, err := l.table.Add(1)
	for i := 0; err == nil && i < len(l.values); i++ {
		v, column := &l.values[i], l.table.Chunk(i)
		v.stored = false
		if v.Chunk != column && v.set {
			l.moveValue(v, arena.Place{Chunk: column}, column.Capacity)
		}
		copy(l.table.Row(i, row), v.data)
	}
	return desc.FirstRow + row, err
}
