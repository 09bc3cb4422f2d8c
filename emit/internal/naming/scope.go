package naming

import (
	"strconv"
	"strings"
)

// A Scope hands out each name once.
type Scope struct {
	taken map[string]int // how often each name has been asked for
}

// NewScope returns a scope in which some names are taken already.
func NewScope(reserved ...string) *Scope {
	s := &Scope{taken: make(map[string]int, len(reserved))}
	for _, name := range reserved {
		s.taken[name] = 1
	}
	return s
}

// Has reports whether a name is taken.
func (s *Scope) Has(name string) bool { return s.taken[name] > 0 }

// Claim takes the first of the names that is free, or else the last with a number after it.
func (s *Scope) Claim(names ...string) string {
	for _, name := range names {
		if !s.Has(name) {
			s.taken[name] = 1
			return name
		}
	}
	last := names[len(names)-1]
	for {
		s.taken[last]++
		if name := numbered(last, s.taken[last]); !s.Has(name) {
			s.taken[name] = 1
			return name
		}
	}
}

func numbered(name string, n int) string {
	if name == "" {
		name = "X"
	} else if last := name[len(name)-1]; '0' <= last && last <= '9' {
		name += "_"
	}
	return name + strconv.Itoa(n)
}

// A Request asks for one of some names, the best first.
type Request struct {
	Names  []string
	Users  int // how much the thing is used
	Result *string
}

// Share names several things of equal rank. A name that several want goes to
// the one with most users, or in a tie to none, so that no name depends on their
// order unless only a number can tell them apart.
func (s *Scope) Share(requests []Request) {
	numberTwins(requests)
	for round := 0; len(requests) > 0; round++ {
		type bid struct{ users, ties int }
		best := make(map[string]bid, len(requests))
		for _, r := range requests {
			if b, ok := best[r.Names[round]]; !ok || r.Users > b.users {
				best[r.Names[round]] = bid{r.Users, 0}
			} else if r.Users == b.users {
				best[r.Names[round]] = bid{r.Users, b.ties + 1}
			}
		}
		var waiting []Request
		for _, r := range requests {
			if name := r.Names[round]; best[name] == (bid{r.Users, 0}) && !s.Has(name) || round == len(r.Names)-1 {
				*r.Result = s.Claim(name)
			} else {
				waiting = append(waiting, r)
			}
		}
		requests = waiting
	}
}

// numberTwins numbers the names of each request that repeats an earlier one.
func numberTwins(requests []Request) {
	seen := make(map[string]int, len(requests))
	for i, r := range requests {
		key := strings.Join(r.Names, " ")
		seen[key]++
		if seen[key] > 1 {
			requests[i].Names = make([]string, len(r.Names))
			for j, name := range r.Names {
				requests[i].Names[j] = numbered(name, seen[key])
			}
		}
	}
}
