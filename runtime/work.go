package runtime

import (
	"github.com/wgslgen/wgslgen/runtime/internal/record"
	"github.com/wgslgen/wgslgen/runtime/internal/sealed"
)

// Work is how much a dispatch does.
type Work struct{ sealedWork }

type sealedWork = sealed.Box[record.Work]

// Workgroups is a number of workgroups along one, two or three axes.
func Workgroups(counts ...int) Work { return counted(record.InWorkgroups, counts) }

// Elements is enough workgroups for a number of invocations along one, two or
// three axes. The shader must skip the invocations that rounding up adds.
func Elements(counts ...int) Work { return counted(record.InElements, counts) }

func counted(kind record.WorkKind, counts []int) Work {
	if len(counts) < 1 || len(counts) > 3 {
		return Work{}
	}
	w := record.Work{Kind: kind, Counts: [3]int{1, 1, 1}}
	copy(w.Counts[:], counts)
	return Work{sealed.New(w)}
}

// Over is Elements for each element of an array, or each texel of a texture's
// view, at the size that it has in each frame.
func Over[R Resource](resource R) Work {
	return Work{sealed.New(record.Work{Kind: record.OverResource, Of: resource.binding()})}
}

// DispatchArgs is the arguments of an indirect dispatch: its numbers of workgroups.
type DispatchArgs struct{ X, Y, Z uint32 }

// Indirect is an indirect dispatch, whose counts the GPU reads from args. [View] gives such a buffer from any other.
func Indirect(args Buffer[DispatchArgs]) Work {
	return Work{sealed.New(record.Work{Kind: record.IndirectWork, Of: args.binding()})}
}
