package syntax

import (
	"testing"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/internal/testenv"
)

// Every valid module parses, in both modes, and its nodes are all reachable,
// densely numbered, in order and inside their parents.
func TestCorpusTrees(t *testing.T) {
	type module struct {
		Name, Source string
		Valid        bool
	}
	for _, name := range []string{"cts.jsonl.gz", "compilers.jsonl.gz"} {
		for _, c := range testenv.Corpus[module](t, name) {
			if !c.Valid {
				continue
			}
			file, errs := Parse(diag.NewFile(c.Name, c.Source), WESL(nil))
			if errs != nil || file.WESL != nil {
				t.Errorf("%s is not plain WGSL: %v", c.Name, errs)
				continue
			}
			checkTree(t, file)
		}
	}
}

func checkTree(t *testing.T, file *File) {
	t.Helper()
	exprs, nodes := map[int32]bool{}, map[int32]bool{}
	var check func(Node)
	check = func(n Node) {
		base, seen, limit := n.Node(), nodes, file.NumNodes
		if _, ok := n.(Expr); ok {
			seen, limit = exprs, file.NumExprs
		}
		if seen[base.ID] || int(base.ID) >= limit {
			t.Errorf("%v: %T has the ID %d", file.Source.At(base.Span), n, base.ID)
		}
		seen[base.ID] = true
		from := base.Span.Start
		Children(n, func(child Node) {
			s := child.Node().Span
			if s.Start < from || s.End > base.Span.End || s.Start >= s.End {
				t.Errorf("%v: %T is out of place in %T", file.Source.At(s), child, n)
			}
			from = s.Start
			check(child)
		})
	}
	for _, d := range file.Directives {
		check(d)
	}
	for _, d := range file.Decls {
		check(d)
	}
	if len(exprs) != file.NumExprs || len(nodes) != file.NumNodes {
		t.Errorf("%s: reached %d of %d expressions and %d of %d other nodes",
			file.Source.Name, len(exprs), file.NumExprs, len(nodes), file.NumNodes)
	}
}
