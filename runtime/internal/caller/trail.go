package caller

import (
	"path"
	"runtime"
	"strconv"
	"strings"
	"sync"
)

// Trail is the nearest calls that led somewhere. It holds only their addresses, as few trails are ever put into words.
type Trail [16]uintptr

// Note fills the trail with the calls that led to the function that calls Note.
func (t *Trail) Note() { runtime.Callers(3, t[:]) }

// Line returns the nearest call that is in neither the runtime nor generated code, as in "post.go:31", or "".
func (t *Trail) Line() string {
	for _, address := range t {
		if address == 0 {
			break
		}
		if c := callAt(address); c.ends {
			return c.line
		}
	}
	return ""
}

// call is what Line needs to know of an address.
type call struct {
	line string // empty unless the call is in the user's code
	ends bool   // Line looks no further than this call
}

// calls holds a call by its address. It grows no larger than the program's code.
var calls sync.Map

func callAt(address uintptr) call {
	if known, ok := calls.Load(address); ok {
		return known.(call)
	}
	frame, _ := runtime.CallersFrames([]uintptr{address}).Next()
	// Past these two functions, the user's nearest line is the one that compiles, renders or adds a
	// frame file. That is the same for many passes, and so would not tell them apart.
	c := call{ends: frame.Function == root+"/internal/caller.Declare" || strings.HasPrefix(frame.Function, root+"/impl.(*builder).")}
	if isUsers(frame) {
		c = call{path.Base(frame.File) + ":" + strconv.Itoa(frame.Line), true}
	}
	calls.Store(address, c)
	return c
}
