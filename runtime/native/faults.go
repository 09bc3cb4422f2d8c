//go:build (linux || darwin || windows) && (amd64 || arm64)

package native

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/native/internal/wgpu"
)

// faults takes a device's errors to the goroutines that caused them. Error
// scopes cannot, as all threads share them. But outside any scope the library
// reports an error on the thread of the faulty call, before that returns.
type faults struct {
	byThread        sync.Map     // thread to its first message
	count           atomic.Int32 // of byThread
	isLost          atomic.Bool
	onLoss, onError wgpu.Listener
}

// lossMessage ends the errors that the library fails to report as a loss.
const lossMessage = "Parent device is lost"

func (f *faults) listen() (wgpu.CallbackInfo, wgpu.UncapturedErrorCallbackInfo) {
	f.onLoss = wgpu.Listen(func(wgpu.Event) { f.isLost.Store(true) })
	f.onError = wgpu.Listen(func(e wgpu.Event) {
		if strings.HasSuffix(strings.TrimSpace(e.Message), lossMessage) {
			f.isLost.Store(true)
		} else if _, known := f.byThread.LoadOrStore(wgpu.Thread(), e.Message); !known {
			f.count.Add(1)
		}
	})
	return f.onLoss.OnRequest(), f.onError.OnError()
}

func (f *faults) stop() {
	f.onLoss.Stop()
	f.onError.Stop()
}

func (f *faults) lost() error {
	if f.isLost.Load() {
		return driver.ErrLost
	}
	return nil
}

// take returns and forgets the calling thread's error. The loss of the device comes first.
func (f *faults) take() error {
	if f.count.Load() > 0 {
		if message, ok := f.byThread.LoadAndDelete(wgpu.Thread()); ok {
			f.count.Add(-1)
			if !f.isLost.Load() {
				return refusal(message.(string))
			}
		}
	}
	return f.lost()
}

// refusal is an error in the library's words: a heading, then a line for each cause.
type refusal string

var framing = regexp.MustCompile(`^(Validation Error|Caused by:|In wgpu\w+(, label = '.*')?|)$`)

func (r refusal) Error() string {
	var causes []string
	for line := range strings.Lines(string(r)) {
		line = strings.TrimSpace(line)
		if !framing.MatchString(line) {
			causes = append(causes, line)
		}
	}
	return strings.Join(causes, ": ")
}

// about names the object that an error concerns, if there is one.
func about(kind driver.Kind, label string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s %q: %w", kindNames[kind], label, err)
}
