package reflect_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/wgslgen/wgslgen/internal/testenv"
	"github.com/wgslgen/wgslgen/reflect"
)

type corpusCase struct {
	Name, Area, Source string
	Valid              bool
	Layouts            []struct {
		Struct  string
		Size    int
		Members []struct {
			Name         string
			Offset, Size int
		}
	}
}

// TestConformance requires WebGPU's verdict on every case. With -v it prints the figures by area.
func TestConformance(t *testing.T) {
	type tally struct{ valid, accepted, invalid, rejected int }
	areas := map[string]tally{}
	for _, c := range testenv.Corpus[corpusCase](t, "cts.jsonl.gz") {
		_, err := reflect.Parse("case.wgsl", []byte(c.Source))
		area := areas[c.Area]
		switch {
		case c.Valid && err != nil:
			area.valid++
			t.Errorf("%s is valid, but:\n%v", c.Name, err)
		case c.Valid:
			area.valid++
			area.accepted++
		case err == nil:
			area.invalid++
			t.Errorf("%s is invalid, but was accepted:\n%s", c.Name, c.Source)
		default:
			area.invalid++
			area.rejected++
		}
		areas[c.Area] = area
	}
	for _, name := range slices.Sorted(maps.Keys(areas)) {
		a := areas[name]
		t.Logf("%-24s valid accepted %5d/%-5d invalid rejected %5d/%d", name, a.accepted, a.valid, a.rejected, a.invalid)
	}
}

func TestCompilersCorpus(t *testing.T) {
	for _, c := range testenv.Corpus[corpusCase](t, "compilers.jsonl.gz") {
		m, err := reflect.Parse(c.Name, []byte(c.Source))
		if err != nil {
			t.Errorf("%v", err)
			continue
		}
		for _, want := range c.Layouts {
			i := slices.IndexFunc(m.Structs, func(s *reflect.Struct) bool { return s.Name == want.Struct })
			if i < 0 || differs(m.Structs[i].Size, want.Size) || len(m.Structs[i].Members) != len(want.Members) {
				t.Errorf("%s: no struct like %+v", c.Name, want)
				continue
			}
			for j, member := range m.Structs[i].Members {
				if w := want.Members[j]; member.Name != w.Name || member.Offset != w.Offset || differs(member.Size, w.Size) {
					t.Errorf("%s: %s.%s has offset %d and size %d, want %+v", c.Name, want.Struct, member.Name, member.Offset, member.Size, w)
				}
			}
		}
	}
}

// differs compares a size with the corpus's, which gives none for what is runtime-sized.
func differs(got, want int) bool { return want != 0 && got != want }
