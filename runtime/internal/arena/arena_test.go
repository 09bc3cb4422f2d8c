package arena

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// uploads is a device that only keeps buffers. They start as garbage, since
// wgpu does not zero what a dynamic offset reaches.
type uploads struct {
	driver.Device
	buffers [][]byte
}

func (u *uploads) CreateBuffer(b driver.Buffer) (driver.Handle, error) {
	u.buffers = append(u.buffers, bytes.Repeat([]byte{0xa5}, b.Size))
	return driver.Handle(len(u.buffers)), nil
}

func (*uploads) Info() driver.Info { return driver.Info{} }

func (u *uploads) Release(_ driver.Kind, h driver.Handle) { u.buffers[h-1] = nil }

// frame stores values, makes the writes unless the frame fails, and returns how many bytes those were.
func (u *uploads) frame(t *testing.T, a *Arena, values [][]byte, fails bool) (written int) {
	t.Helper()
	var places []Place
	for _, value := range values {
		at, err := a.Put(value, 64)
		if err != nil {
			t.Fatal(err)
		}
		places = append(places, at)
	}
	var list driver.List
	a.Flush(&list)
	defer a.Reset(!fails)
	if fails {
		return 0
	}
	for _, w := range list.Writes {
		written += copy(u.buffers[w.Buffer-1][w.Offset:], w.Data)
	}
	for i, p := range places {
		if got := u.buffers[p.Chunk.Handle-1][p.Offset:][:len(values[i])]; !bytes.Equal(got, values[i]) {
			t.Fatalf("the GPU has %v for value %d, want %v", got, i, values[i])
		}
	}
	return written
}

func TestArenaGivesTheGPUEveryValue(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	u := &uploads{}
	a := New(store.NewDevice(u), "values")
	values := make([][]byte, 2000)
	for i := range values {
		values[i] = make([]byte, 16)
	}
	for range 300 {
		for range random.IntN(1 << random.IntN(10)) {
			values[random.IntN(len(values))] = bytes.Repeat([]byte{byte(random.IntN(3))}, 16<<(random.IntN(100)/99*3))
		}
		u.frame(t, a, values[:random.IntN(len(values))], random.IntN(8) == 0)
	}
}

func TestArenaUploadsOnlyWhatChanged(t *testing.T) {
	u := &uploads{}
	a := New(store.NewDevice(u), "values")
	values := make([][]byte, 10_000)
	for i := range values {
		values[i] = make([]byte, 64)
	}
	u.frame(t, a, values, false)
	u.frame(t, a, values, false)
	if written := u.frame(t, a, values, false); written != 0 || len(a.chunks) != 1 {
		t.Errorf("an unchanged frame uploads %d bytes to %d buffers", written, len(a.chunks))
	}
	values[0][0], values[9000][0] = 1, 1
	if written := u.frame(t, a, values, false); written > 2*(64+eagerBytes) {
		t.Errorf("two changed values upload %d bytes", written)
	}
	for range slackFrames + 2 {
		u.frame(t, a, values[:1], false)
	}
	if size := len(a.chunks[0].data); size != smallestChunk {
		t.Errorf("long after its large frames, the arena still has %d bytes", size)
	}
}

func TestTableGivesTheGPUEveryRow(t *testing.T) {
	type added struct {
		Place
		data []byte
	}
	random := rand.New(rand.NewPCG(1, 1))
	for _, strides := range [][]int{{12}, {16}, {64, 16}, {2 * recentBytes, 4}} {
		u, instances := &uploads{}, strides[0] == 12
		table := NewTable(store.NewDevice(u), "rows", strides)
		for range 100 {
			var want []added
			for range random.IntN(1 << random.IntN(10)) {
				count := 1
				if instances && random.IntN(8) == 0 {
					count += random.IntN(1 << random.IntN(10))
				}
				first, err := table.Add(count)
				if err != nil {
					t.Fatal(err)
				}
				for i, stride := range strides {
					data := bytes.Repeat([]byte{byte(random.IntN(50) / 49)}, count*stride)
					want = append(want, added{Place{table.Chunk(i), first * stride}, data})
					if instances {
						table.Fill(first, data)
					} else {
						copy(table.Row(i, first), data)
					}
				}
			}
			var list driver.List
			written := random.IntN(8) != 0
			table.Flush(&list)
			if written {
				for _, w := range list.Writes {
					copy(u.buffers[w.Buffer-1][w.Offset:], w.Data)
				}
				for i, row := range want {
					if !bytes.HasPrefix(u.buffers[row.Chunk.Handle-1][row.Offset:], row.data) {
						t.Fatalf("with the strides %v, the GPU lacks value %d", strides, i)
					}
				}
			}
			table.Reset(written)
		}
	}
}
