package inspect

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"net/url"
	"slices"
	"strconv"

	"github.com/wgslgen/wgslgen/internal/suggest"
)

// query is the parameters of a request. A handler takes all of its own, and then calls err.
type query struct {
	ctx    context.Context
	unread url.Values
	known  []string
	faults []error
}

func (q *query) text(name, unstated string) string {
	value := q.unread.Get(name)
	q.unread.Del(name)
	q.known = append(q.known, name)
	if value == "" {
		return unstated
	}
	return value
}

func parse[T any](q *query, name string, unstated T, takes string, from func(string) (T, bool)) T {
	text := q.text(name, "")
	if text == "" {
		return unstated
	}
	value, ok := from(text)
	if !ok {
		q.faults = append(q.faults, fmt.Errorf("%s is %q, but takes %s", name, text, takes))
		return unstated
	}
	return value
}

func (q *query) count(name string, unstated int) int {
	return parse(q, name, unstated, "a whole number from 0 on", func(text string) (int, bool) {
		n, err := strconv.ParseUint(text, 10, 31)
		return int(n), err == nil
	})
}

func (q *query) float(name string, unstated float64) float64 {
	return parse(q, name, unstated, "a number that an f32 can hold", func(text string) (float64, bool) {
		x, err := strconv.ParseFloat(text, 64)
		return x, err == nil && isFinite(float64(float32(x)))
	})
}

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

func (q *query) flag(name string, unstated bool) bool {
	return parse(q, name, unstated, "true or false", func(text string) (bool, bool) {
		on, err := strconv.ParseBool(text)
		return on, err == nil
	})
}

// err returns the faults of the parameters. One that no handler took is a fault too, or a misspelt one would show the wrong thing.
func (q *query) err() error {
	faults := q.faults
	for _, name := range slices.Sorted(maps.Keys(q.unread)) {
		faults = append(faults, fmt.Errorf("there is no parameter %q%s", name, didYouMean(name, q.known)))
	}
	return errors.Join(faults...)
}

func didYouMean(wrong string, names []string) string {
	if best := suggest.Among(wrong, names); best != "" {
		return fmt.Sprintf(": did you mean %q?", best)
	}
	return ""
}
