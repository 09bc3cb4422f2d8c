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
}

type column struct {
	Arena
	stride int
}

// NewTable returns a table with a column of each stride.
func NewTable(dev *store.Device, label string, strides []int) *Table {
	t := &Table{widest: slices.Index(strides, slices.Max(strides))}
	for _, stride := range strides {
		t.columns = append(t.columns, column{*New(dev, label), stride})
	}
	return t
}

// HasRoom reports whether rows can follow the last in its buffers.
func (t *Table) HasRoom(count int) bool { return t.rows+count <= t.room }

// Extend adds rows that it has room for, and returns the number of the first.
func (t *Table) Extend(count int) (first int) {
	t.rows += count
	return t.rows - count
}

// Add adds rows, in new buffers if need be, and returns the number of the first.
func (t *Table) Add(count int) (first int, err error) {
	if t.HasRoom(count) {
		return t.Extend(count), nil
	}
	t.rows, t.room = 0, 0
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
	t.rows, t.room = count, room
	return 0, nil
}

// Set stores data in a column, from one of the rows that were just added on.
func (t *Table) Set(column, row int, data []byte) {
	c := &t.columns[column]
	c.top.store(row*c.stride, data)
}

// Chunk returns the buffer that holds a column of the latest rows.
func (t *Table) Chunk(column int) *Chunk { return t.columns[column].top }

// Flush is Arena.Flush for each column.
func (t *Table) Flush(list *driver.List) {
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
	t.rows, t.room = 0, 0
}

// Release is Arena.Release for each column.
func (t *Table) Release() {
	for i := range t.columns {
		t.columns[i].Release()
	}
}
