// Package store holds the memory of buffers and textures, orders writes to it
// within frames, and has the one rule for when anything of a device is released.
package store

import (
	"context"
	"fmt"
	"sync"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// Device is a driver's device, with what is alive on it.
type Device struct {
	Driver driver.Device
	Info   driver.Info
	// Alive ends with Close, and bounds work in the background.
	Alive context.Context

	kill context.CancelCauseFunc
	lifetimes
	pacer pacer
	// rewound keeps reads and other frames out while a tool submits a frame in parts. Between those
	// parts, an object can hold the older contents that the frame starts from: see publish.go.
	rewound sync.RWMutex

	byteSource byteSource
}

// NewDevice takes over a driver's device.
func NewDevice(opened driver.Device) *Device {
	d := &Device{Driver: opened, Info: opened.Info()}
	d.Alive, d.kill = context.WithCancelCause(context.Background())
	return d
}

// Refusing returns a device that has no driver, and refuses everything with an error.
func Refusing(err error) *Device {
	d := &Device{Info: driver.Info{ScreenFormat: "rgba8unorm"}}
	d.Alive, d.kill = context.WithCancelCause(context.Background())
	d.kill(err)
	return d
}

// Close releases the device and all that was made on it.
func (d *Device) Close() error {
	if d.Driver == nil {
		return nil
	}
	d.kill(fmt.Errorf("%w: it was closed", driver.ErrLost))
	return d.Driver.Close()
}

// Err returns why nothing can be done on the device, or nil.
func (d *Device) Err() error {
	if d.Alive.Err() == nil {
		return nil
	}
	return context.Cause(d.Alive)
}

// MaxBufferSize keeps every offset within a command's 32 bits, and within an int on any system.
const MaxBufferSize = 1<<31 - 256

// Limit returns one of the device's limits.
func (d *Device) Limit(name desc.Limit) int {
	return int(min(d.Info.Limits.Get(name), MaxBufferSize))
}
