//go:build !linux && !darwin

package reflect_test

import "time"

var epoch = time.Now()

// clock returns the time that has passed, for want of a fine clock of CPU time.
func clock() time.Duration { return time.Since(epoch) }
