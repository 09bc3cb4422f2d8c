//go:build (linux || darwin || windows) && (amd64 || arm64)

package native

import (
	"errors"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/internal/testenv"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/driver/drivertest"
)

func open(t testing.TB) *Device {
	t.Helper()
	return testenv.Device(t, Driver{}).(*Device)
}

func TestConformance(t *testing.T) {
	var mayLack []string
	if gpus, _ := (Driver{}).GPUs(); len(gpus) > 0 && !strings.HasPrefix(gpus[0].Name, "llvmpipe") {
		mayLack = drivertest.HardwareTests
	}
	for name, portable := range map[string]bool{"batched": false, "call by call": true} {
		t.Run(name, func(t *testing.T) {
			drivertest.RunStrict(t, func(t testing.TB) driver.Device {
				d := open(t)
				d.encoder.batch.Portable = portable
				return d
			}, mayLack...)
		})
	}
}

func TestPortable(t *testing.T) {
	drivertest.WantPortable(t, testenv.Device(t, Driver{Portable: true}))
}

func TestPollReadDoesNotWait(t *testing.T) {
	d := open(t)
	r := drivertest.NewRig(t, d)
	buffer := r.Keep(driver.KindBuffer)(d.CreateBuffer(driver.Buffer{Size: 4, Usage: driver.BufferMapRead | driver.BufferCopyDst}))
	pass, use, into := drivertest.Cleared(r.Target("rgba8unorm")), r.Use(r.Columns()), make([]byte, 4)
	for instances := uint32(20_000); instances < 1e8; instances *= 4 { // until the GPU is slower than two calls
		slow := drivertest.RenderList(pass, use, drivertest.Do(driver.Draw, 0, 24, instances))
		slow.Writes = []driver.Write{{Buffer: buffer, Data: into}}
		r.Must(errors.Join(d.Submit(slow), d.StartRead(buffer, 4)))
		done, err := d.PollRead(buffer, into)
		r.Must(err)
		if !done {
			d.Destroy()
			if _, err := d.PollRead(buffer, into); !errors.Is(err, driver.ErrLost) {
				t.Errorf("polling a lost device gives %v", err)
			}
			return
		}
	}
	t.Error("each poll waited for the GPU")
}
