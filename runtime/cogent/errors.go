package cogent

import (
	"errors"
	"fmt"
	"runtime"
)

// Errors travel as panics from deep in a descriptor to the exported function,
// which defers catch. That is also how the library passes on a browser's exceptions.

func catch(err *error) {
	switch thrown := recover().(type) {
	case nil:
	case runtime.Error:
		panic(thrown)
	case error:
		*err = thrown
	default:
		panic(thrown)
	}
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// lacks is the error for something that the library cannot do on this platform.
func lacks(what string) error {
	return fmt.Errorf("%w: github.com/cogentcore/webgpu lacks %s on %s; use %s", errors.ErrUnsupported, what, runtime.GOOS, alternative)
}

// refuseIf stops the call if it needs something that the library lacks.
func refuseIf(needed bool, what string) {
	if needed {
		check(lacks(what))
	}
}
