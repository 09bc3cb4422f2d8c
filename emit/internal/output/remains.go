package output

import (
	"bytes"
	"runtime"
)

const remainsMark = Header + "\n\n//go:build ignore\n"

// Deferred returns changes in which a file that is to go is emptied instead. `go generate ./...` lists
// every file before it runs anything, and fails at one that has gone since. The emptied file removes itself when
// go generate comes to it. If that never happens, the go command passes over it, and the next run removes it.
func Deferred(changes []Change) []Change {
	for i, c := range changes {
		if c.New == nil && !c.isRemains() {
			changes[i].New = remains()
		}
	}
	return changes
}

// remains returns a file that is not built, and stands for one that cannot be removed yet.
func remains() []byte {
	remove := "rm -f"
	if runtime.GOOS == "windows" {
		remove = "cmd /c del"
	}
	return []byte(remainsMark + "\n// The source of this file is gone, and it can be deleted.\npackage ignored\n\n//go:" + "generate " + remove + " $GOFILE\n")
}

func (c Change) isRemains() bool { return c.New == nil && bytes.HasPrefix(c.Old, []byte(remainsMark)) }
