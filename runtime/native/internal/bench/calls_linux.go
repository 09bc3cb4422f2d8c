//go:build cgo && (amd64 || arm64)

package bench

/*
#include <stdint.h>
#include <time.h>

#cgo noescape call
#cgo noescape cpuTime
#cgo nocallback cpuTime

typedef uintptr_t word;

static word call(word f, word a, word b, word c, word d, word e, word g) {
	return ((word (*)(word, word, word, word, word, word))f)(a, b, c, d, e, g);
}

static int64_t cpuTime(void) {
	struct timespec t;
	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t);
	return t.tv_sec * 1000000000ll + t.tv_nsec;
}
*/
import "C"

import (
	"time"

	"github.com/wgslgen/wgslgen/runtime/native/internal/wgpu"
)

// Call makes one cgo call into the library, with no allocation. What its
// arguments point to must be on the heap and stay reachable.
func Call(f wgpu.Func, a, b, c, d, e, g uintptr) uintptr {
	return uintptr(C.call(C.word(f), C.word(a), C.word(b), C.word(c), C.word(d), C.word(e), C.word(g)))
}

// CPUTime returns the CPU time that the calling thread has used.
func CPUTime() time.Duration { return time.Duration(C.cpuTime()) }
