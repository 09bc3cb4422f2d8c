package printout

import (
	"fmt"
	"math"
	"strings"

	"github.com/wgslgen/wgslgen/runtime/desc"
)

// values returns each expression of a line with its value.
func (l line) values() string {
	f := formatter{words: l.words[desc.PrintHead:]}
	f.named(l.Values, " = ")
	return f.String()
}

// formatter turns words into text, and uses them up.
type formatter struct {
	strings.Builder
	words []uint32
}

func (f *formatter) named(values []desc.Value, sign string) {
	for i, v := range values {
		f.separate(i)
		f.WriteString(v.Name + sign)
		f.value(v)
	}
}

func (f *formatter) separate(i int) {
	if i > 0 {
		f.WriteString(", ")
	}
}

func (f *formatter) value(v desc.Value) {
	switch {
	case v.Text != "":
		f.WriteString(v.Text)
	case v.Scalar != "":
		f.WriteString(scalar(v.Scalar, f.words[0]))
		f.words = f.words[1:]
	case v.Count == 0:
		f.WriteString("{")
		f.named(v.Parts, ": ")
		f.WriteString("}")
	default:
		f.WriteString("(")
		for i := range v.Count {
			f.separate(i)
			f.value(v.Parts[0])
		}
		f.WriteString(")")
	}
}

func scalar(kind desc.Scalar, word uint32) string {
	switch kind {
	case desc.Bool:
		return fmt.Sprint(word != 0)
	case desc.I32:
		return fmt.Sprint(int32(word))
	case desc.U32:
		return fmt.Sprint(word)
	}
	return fmt.Sprint(math.Float32frombits(word))
}
