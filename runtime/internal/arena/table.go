package arena

import (
	"slices"

	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// Table holds a row for each instance that a pass draws: its instance data, or its dynamic
// values. Each column is an arena, and a row has the same number in the buffers of them all.
type Table struct {
	columns    []column
	widest     int // the column that decides how they all grow
	rows, room int // of the columns' current chunks

	// The rows from settled on are not yet in the chunks, as storing many at once costs far less. There is space for them up to limit.
	settled, limit int
	mostRecent     int
}

type column struct {
	Arena
	stride int
	recent []byte // the rows that are not settled
}

// recentBytes is how much of the widest column waits to be stored.
const recentBytes = 1 << 10

// NewTable returns a table with a column of each stride.
func NewTable(dev *store.Device, label string, strides []int) *Table {
	widest := slices.Max(strides)
	t := &Table{widest: slices.Index(strides, widest), mostRecent: max(1, recentBytes/widest)}
	for _, stride := range strides {
		t.columns = append(t.columns, column{*New(dev, label), stride, make([]byte, t.mostRecent*stride)})
	}
	return t
}

// HasRoom reports whether rows can follow the last in its buffers.
func (t *Table) HasRoom(count int) bool { return t.rows+count <= t.limit || t.settle() >= count }

// settle stores the recent rows, and returns how many more the chunks can take.
func (t *Table) settle() int {
	for i := 0; t.rows > t.settled && i < len(t.columns); i++ {
		c := &t.columns[i]
		c.top.store(t.settled*c.stride, c.recent[:(t.rows-t.settled)*c.stride])
	}
	t.settled, t.limit = t.rows, min(t.room, t.rows+t.mostRecent)
	return t.room - t.rows
}

// Extend adds rows after HasRoom, and returns the number of the first. Fill them before adding more.
func (t *Table) Extend(count int) (first int) {
	t.rows += count
	return t.rows - count
}

// Add is Extend, in new buffers if need be.
func (t *Table) Add(count int) (first int, err error) {
	if t.HasRoom(count) {
		return t.Extend(count), nil
	}
	t.empty()
	widest := &t.columns[t.widest]
	if err := widest.grow(count * widest.stride); err != nil {
		return 0, err
	}
	room := widest.capacity / widest.stride
	for i := range t.columns {
		if c := &t.columns[i]; c != widest {
			c.needed, c.capacity = 0, 0 // so that it takes no more than those rows need
			if err := c.grow(room * c.stride); err != nil {
				return 0, err
			}
		}
	}
	t.room = room
	return t.Add(count)
}

func (t *Table) empty() { t.rows, t.room, t.settled, t.limit = 0, 0, 0, 0 }

// Row returns a column's memory from a row on, which was just added by itself.
func (t *Table) Row(column, row int) []byte {
	c := &t.columns[column]
	return c.recent[(row-t.settled)*c.stride:]
}

// Fill sets the rows that were just added, from the first on, in a table of one column on which Row is never called.
func (t *Table) Fill(first int, data []byte) {
	t.settled = t.rows
	t.columns[0].top.store(first*t.columns[0].stride, data)
}

// Chunk returns the buffer that holds a column of the latest rows.
func (t *Table) Chunk(column int) *Chunk { return t.columns[column].top }

// Flush is Arena.Flush for each column.
func (t *Table) Flush(list *driver.List) {
	t.settle()
	for i := range t.columns {
		t.columns[i].Flush(list)
	}
}

// Reset is Arena.Reset for each column.
func (t *Table) Reset(written bool) {
	for i := range t.columns {
		c := &t.columns[i]
		c.used = t.rows * c.stride
		c.Reset(written)
	}
	t.empty()
}

// Release is Arena.Release for each column.
func (t *Table) Release() {
	for i := range t.columns {
		t.columns[i].Release()
	}
}
