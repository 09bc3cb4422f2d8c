package preview

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Settings is what the command line gives a frame. Its zero value gives nothing.
type Settings struct {
	Values, Files, Lengths []*Setting
	// Mesh is one of Meshes. It and the counts have their defaults if they are zero.
	Mesh                string
	Vertices, Instances int
}

// A Setting is the NAME=VALUE of a flag.
type Setting struct {
	flag, name, text string

	numbers []float64
	// Either of these takes the place of numbers.
	feed      *feed
	attribute attribute
}

func (s *Setting) String() string { return "-" + s.flag + " " + s.name + "=" + s.text }

func newSetting(flag, pair, form string) (*Setting, error) {
	name, text, _ := strings.Cut(pair, "=")
	if name == "" || text == "" {
		return nil, errors.New("want NAME=" + form)
	}
	return &Setting{flag: flag, name: name, text: text}, nil
}

// Set takes a value: some numbers, or the name of something that is fed or that a mesh has.
func (s *Settings) Set(pair string) error {
	setting, err := newSetting("set", pair, "NUMBER,NUMBER,...")
	if err != nil {
		return err
	}
	setting.feed, setting.attribute = feedNamed(setting.text), attributes[loose(setting.text)]
	if truth := slices.Index([]string{"false", "true"}, setting.text); truth >= 0 {
		setting.numbers = []float64{float64(truth)}
	} else if setting.feed == nil && setting.attribute == nil {
		setting.numbers, err = ParseNumbers(setting.text)
	}
	if err != nil {
		return fmt.Errorf("%w, true, false, or a name that is fed, such as time", err)
	}
	s.Values = append(s.Values, setting)
	return nil
}

// ParseNumbers returns the finite numbers in a text that has commas between them.
func ParseNumbers(list string) (numbers []float64, _ error) {
	for text := range strings.SplitSeq(list, ",") {
		number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
			return nil, fmt.Errorf("`%s` is not a finite number", text)
		}
		numbers = append(numbers, number)
	}
	return numbers, nil
}

// Input takes a file for a texture or a buffer.
func (s *Settings) Input(pair string) error {
	setting, err := newSetting("input", pair, "FILE")
	if err == nil {
		s.Files = append(s.Files, setting)
	}
	return err
}

// Length takes the length of a runtime-sized array.
func (s *Settings) Length(pair string) error {
	setting, err := newSetting("length", pair, "COUNT")
	if err != nil {
		return err
	}
	length, err := strconv.ParseInt(setting.text, 10, 32)
	if err != nil || length < 1 {
		return errors.New("want a whole number above zero")
	}
	setting.numbers, s.Lengths = []float64{float64(length)}, append(s.Lengths, setting)
	return nil
}

// loose returns a name without what tells view_projection from viewProjection.
func loose(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// endsIn reports whether a dotted name is the last part of a path.
func endsIn(path []string, name string) bool {
	parts := strings.Split(name, ".")
	return len(parts) <= len(path) && slices.EqualFunc(path[len(path)-len(parts):], parts, func(a, b string) bool { return loose(a) == loose(b) })
}

// best returns the setting that names the end of a path: that with the longest name, and of those the last.
func (s *supplier) best(settings []*Setting, path []string) (best *Setting) {
	s.known = append(s.known, strings.Join(path, "."), path[len(path)-1])
	for _, setting := range settings {
		if !endsIn(path, setting.name) {
			continue
		}
		s.used[setting] = true
		if best == nil || strings.Count(setting.name, ".") >= strings.Count(best.name, ".") {
			best = setting
		}
	}
	return best
}

// settingFor returns the value that is given to a member itself, or nil.
func (s *supplier) settingFor(m *member) *Setting { return s.best(s.Values, m.path) }

// settingAround returns the value that is given to the nearest struct that holds a member, or nil.
func (s *supplier) settingAround(m *member) (nearest *Setting) {
	for end := 1; end < len(m.path); end++ {
		if setting := s.best(s.Values, m.path[:end]); setting != nil {
			nearest = setting
		}
	}
	return nearest
}

// filesFor returns the settings that give an input a file, in their order.
func (s *supplier) filesFor(input string) (files []*Setting) {
	s.known = append(s.known, input)
	for _, setting := range s.Files {
		if loose(setting.name) == loose(input) {
			s.used[setting], files = true, append(files, setting)
		}
	}
	return files
}
