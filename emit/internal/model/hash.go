package model

import (
	"crypto/sha256"
	"fmt"

	"github.com/wgslgen/wgslgen/reflect"
)

// A valueHasher sums up constants. It remembers the lists that values share,
// which can make one exponentially larger than its source.
type valueHasher map[elements]string

type elements struct {
	first *reflect.Value
	count int
}

func (h valueHasher) hash(v reflect.Value) string {
	if len(v.Elems) == 0 {
		return fmt.Sprint(v.Bool, v.Int, v.Float)
	}
	key := elements{&v.Elems[0], len(v.Elems)}
	if _, ok := h[key]; !ok {
		hash := sha256.New()
		for _, e := range v.Elems {
			fmt.Fprintln(hash, h.hash(e))
		}
		h[key] = string(hash.Sum(nil))
	}
	return h[key]
}
