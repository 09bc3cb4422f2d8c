//go:build linux || darwin

package reflect_test

import (
	"time"

	"golang.org/x/sys/unix"
)

// clock returns the CPU time of the process, which a busy machine does not stretch.
func clock() time.Duration {
	var t unix.Timespec
	if err := unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &t); err != nil {
		panic(err)
	}
	return time.Duration(t.Nano())
}
