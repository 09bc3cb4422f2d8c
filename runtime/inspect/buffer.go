package inspect

import (
	"context"
	"fmt"
	"slices"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/reflect"
	"github.com/wgslgen/wgslgen/runtime/internal/frame"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// contents is a part of a buffer, as a table. An array has a row for each element, and anything else has one row.
type contents struct {
	Frame int    `json:"frame"`
	Type  string `json:"type"`
	Bytes int    `json:"bytes"` // of the whole buffer
	// Length is that of an array, and First the index of the first row.
	Length  *int     `json:"length,omitempty"`
	First   int      `json:"first"`
	Columns []column `json:"columns"`
	// Rows has the numbers of each column. They are null for an array, which has a table of its own.
	Rows [][][]number `json:"rows"`
}

type column struct {
	Path string `json:"path"` // from the row
	Type string `json:"type"`
}

// The most that one answer has.
const maxRows, maxColumns, maxCells = 1 << 16, 1 << 12, 1 << 20

func (s *Server) contents(q *query) (contents, error) {
	name, after, path, first, count := q.text("name", ""), q.text("after", ""), q.text("path", ""), q.count("first", 0), q.count("count", 100)
	if err := q.err(); err != nil {
		return contents{}, err
	}
	return withSurvey(q.ctx, s, func(known *survey) (contents, error) {
		buffer, whole, err := s.fieldOf(known, name, path)
		if err != nil {
			return contents{}, err
		}
		pass, err := known.pass(after)
		if err != nil {
			return contents{}, err
		}
		t, err := newTable(whole, first, count)
		if err != nil {
			return contents{}, err
		}
		part, err := s.readBuffer(q.ctx, buffer, pass, t.extent())
		if err != nil {
			return contents{}, err
		}
		return t.fill(part)
	})
}

// fieldOf returns a buffer or a value, and the part of its type at a path.
func (s *Server) fieldOf(known *survey, name, path string) (*resource, field, error) {
	buffer, err := known.resource(name, false)
	if err != nil {
		return nil, field{}, err
	}
	t, err := s.shaders.typeOf(buffer.bound)
	if err != nil {
		return nil, field{}, err
	}
	f, err := find(t, path)
	return buffer, f, err
}

// bufferPart is some bytes of a buffer, from an offset on.
type bufferPart struct {
	data   []byte
	offset int
	length int // of the whole buffer
	frame  int
}

// readBuffer returns what a buffer's shaders see of it after a pass, with the edits that are held. It stops at the buffer's end.
func (s *Server) readBuffer(ctx context.Context, buffer *resource, after *pass, part store.Extent) (bufferPart, error) {
	if buffer.Kind == "value" {
		return s.readValue(ctx, buffer.Name)
	}
	l := &look{span: buffer.span, part: part}
	if buffer.span.Owner != nil {
		l.View = plan.View{Resource: &buffer.span.Resource}
	}
	data, seen, err := s.read(ctx, l, after)
	if err != nil {
		return bufferPart{}, err
	}
	if !seen.has(buffer) {
		return bufferPart{}, frame.ErrStale
	}
	read := bufferPart{data, part.From, l.length, seen.Number}
	s.mu.Lock()
	edits := s.edits
	s.mu.Unlock()
	for _, e := range s.shaders.resolve(edits, buffer) {
		read.overlay(e.offset, e.data)
	}
	return read, nil
}

// readValue returns a dynamic value, as the first draw or dispatch of its pass has it in the next frame.
func (s *Server) readValue(ctx context.Context, name string) (bufferPart, error) {
	seen, err := s.render(ctx, &request{})
	if err != nil {
		return bufferPart{}, err
	}
	value, err := seen.resource(name, false)
	if err != nil {
		return bufferPart{}, err
	}
	return bufferPart{value.bound.value, 0, len(value.bound.value), seen.Number}, nil
}

// overlay puts bytes at an offset of the buffer, as far as the part has that.
func (p bufferPart) overlay(offset int, data []byte) {
	if from, to := max(offset, p.offset), min(offset+len(data), p.offset+len(p.data)); from < to {
		copy(p.data[from-p.offset:to-p.offset], data[from-offset:])
	}
}

// table is the layout of some rows of a field.
type table struct {
	whole        field
	columns      []field // from the start of a row
	first, count int
	stride       int
}

func newTable(whole field, first, count int) (table, error) {
	t, row := table{whole: whole, count: 1}, field{t: whole.t}
	if whole.t.Kind == reflect.Array {
		t.stride, row.t = whole.t.Stride, whole.t.Elem
		t.first = min(first, whole.lengthIn(maxOffset))
		t.count = min(count, whole.lengthIn(maxOffset)-t.first)
	}
	for leaf := range row.leaves() {
		if len(t.columns) == maxColumns {
			return t, fmt.Errorf("%s has over %d members: give the path of a part of it", row.t, maxColumns)
		}
		t.columns = append(t.columns, leaf)
	}
	if most := min(maxRows, maxCells/len(t.columns)); t.count > most {
		return t, fmt.Errorf("count is %d, but one answer has at most %d rows of %s", count, most, row.t)
	}
	return t, nil
}

// rowSize returns how many bytes from the start of a row its numbers take.
func (t table) rowSize() int {
	for _, c := range slices.Backward(t.columns) {
		if !c.isTable() {
			return c.offset + c.t.Size
		}
	}
	return 0
}

func (t table) extent() store.Extent {
	from := t.whole.offset + t.first*t.stride
	return store.Extent{From: from, To: from + max(t.count-1, 0)*t.stride + t.rowSize()}
}

func (t table) fill(part bufferPart) (contents, error) {
	c := contents{Frame: part.frame, Type: t.whole.t.String(), Bytes: part.length, First: t.first, Rows: [][][]number{}}
	if t.whole.t.Kind == reflect.Array {
		c.Length = new(t.whole.lengthIn(part.length))
		t.count = min(t.count, *c.Length-t.first)
	}
	if end := t.extent().To; t.count > 0 && end > part.offset+len(part.data) {
		return c, fmt.Errorf("that ends at byte %d, but the buffer has %d", end, part.length)
	}
	for _, leaf := range t.columns {
		c.Columns = append(c.Columns, column{leaf.path, leaf.t.String()})
	}
	for i := range t.count {
		row, start := make([][]number, len(t.columns)), t.extent().From+i*t.stride-part.offset
		for j, leaf := range t.columns {
			if !leaf.isTable() {
				row[j] = leaf.decode(part.data[start+leaf.offset:])
			}
		}
		c.Rows = append(c.Rows, row)
	}
	return c, nil
}
