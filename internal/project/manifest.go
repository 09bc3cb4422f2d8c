package project

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/internal/suggest"
	"github.com/wgslgen/wgslgen/internal/tomltree"
)

const (
	edition     = "2026_pre"
	defaultRoot = "shaders"
)

// A manifest is what a project file says.
type manifest struct {
	dir    string // absolute
	top    *tomltree.Node
	faults diag.List

	root             string
	include, exclude [][]string
	usesCargo        bool
	requirements     []requirement
	auto             *tomltree.Node // dependencies = "auto"

	values      Values
	wholeGroups bool
	pipelines   []*Pipeline
}

// A requirement is an entry of the table dependencies.
type requirement struct {
	name   string
	source string // the key that says where it is: path, package or module
	value  string
	at     diag.Location
}

func (m *manifest) name() string { return m.top.At.Filename() }

func parseManifest(dir string, top *tomltree.Node) *manifest {
	m := &manifest{dir: dir, top: top, root: defaultRoot}
	for _, n := range top.Items {
		switch n.Key {
		case "edition":
			if m.is(n, unstable.String) && n.Text != edition && !strings.HasPrefix(n.Text, "unstable_2025") { // its earlier name
				m.faults.Errorf(n.At, "unknown edition `%s`", n.Text).Helpf("this wgslgen reads the edition `%s`", edition)
			}
		case "package-manager", "package_manager": // the second is wesl-rs's spelling
			m.usesCargo = n.Text == "cargo"
			if m.is(n, unstable.String) && !m.usesCargo && n.Text != "npm" {
				m.faults.Errorf(n.At, "unknown package manager `%s`", n.Text).Helpf("write `npm` or `cargo`; a Go module needs neither")
			}
		case "root":
			m.root = cmp.Or(m.localPath(n), m.root)
		case "include":
			m.include = m.patterns(n)
		case "exclude":
			m.exclude = m.patterns(n)
		case "dependencies":
			m.dependencies(n)
		case "wgslgen":
			m.settings(n)
		default:
			m.foreignKey(n, "edition", "package-manager", "root", "include", "exclude", "dependencies", "wgslgen")
		}
	}
	if top.Get("edition") == nil {
		m.faults.Errorf(top.At, "the key `edition` is missing, and other tools need it").Helpf("add edition = %q", edition).Severity = diag.Warning
	}
	return m
}

var kindNames = map[unstable.Kind]string{unstable.String: "a string", unstable.Bool: "true or false", unstable.Array: "an array", unstable.Table: "a table"}

// is reports whether a value is of the kind that it must be.
func (m *manifest) is(n *tomltree.Node, kind unstable.Kind) bool {
	if n.Kind != kind {
		m.faults.Errorf(n.At, "`%s` takes %s", n.Key, kindNames[kind])
	}
	return n.Kind == kind
}

// entries returns the items of a value that must be a table or an array.
func (m *manifest) entries(n *tomltree.Node, kind unstable.Kind) []*tomltree.Node {
	if !m.is(n, kind) {
		return nil
	}
	return n.Items
}

// foreignKey passes over the key of another tool, but not a misspelt one of those known.
func (m *manifest) foreignKey(n *tomltree.Node, known ...string) {
	if near := suggest.Among(n.Key, known); near != "" {
		m.faults.Errorf(n.KeyAt, "unknown key `%s`", n.Key).DidYouMean(near)
	} else if slices.Contains(settingKeys, n.Key) {
		m.faults.Errorf(n.KeyAt, "wgslgen does not read `%s` here", n.Key).Helpf("put it under [wgslgen]").Severity = diag.Warning
	}
}

// relativePath returns a path that must be relative, or "" after a fault.
func (m *manifest) relativePath(n *tomltree.Node) string {
	if !m.is(n, unstable.String) {
		return ""
	}
	written := strings.ReplaceAll(n.Text, `\`, "/")
	if path.IsAbs(written) || len(written) > 1 && written[1] == ':' {
		m.faults.Errorf(n.At, "`%s` cannot be an absolute path", n.Key).Helpf("write it from the folder of %s", FileName)
		return ""
	}
	return path.Clean(written)
}

// localPath is relativePath for one that must stay in the folder of the project file.
func (m *manifest) localPath(n *tomltree.Node) string {
	written := m.relativePath(n)
	if written == ".." || strings.HasPrefix(written, "../") {
		m.faults.Errorf(n.At, "this path leaves its package").Helpf("move %s to a folder that holds the shaders, or make the other folder a dependency", FileName)
		return ""
	}
	return written
}

func (m *manifest) patterns(list *tomltree.Node) [][]string {
	patterns := [][]string{}
	for _, n := range m.entries(list, unstable.Array) {
		if pattern := m.localPath(n); pattern != "" {
			patterns = append(patterns, split(pattern))
		}
	}
	return patterns
}

func split(clean string) []string {
	if clean == "." {
		return nil
	}
	return strings.Split(clean, "/")
}

func (m *manifest) dependencies(table *tomltree.Node) {
	if table.Kind == unstable.String && table.Text == "auto" {
		m.auto = table
		return
	}
	for _, entry := range m.entries(table, unstable.Table) {
		switch {
		case !IsName(entry.Key) || slices.Contains([]string{"package", "super", "constants"}, entry.Key):
			m.faults.Errorf(entry.KeyAt, "`%s` cannot be the name of a package in a shader", entry.Key).
				Helpf("give it a name of your own, as in my_name = { package = %q }", entry.Key)
		case entry.Kind != unstable.Table:
			m.faults.Errorf(entry.At, "a dependency is a table").Helpf(`write {} for one in node_modules, { path = "../folder" } or { module = "example.com/module" }`)
		default:
			m.require(entry)
		}
	}
}

func (m *manifest) require(entry *tomltree.Node) {
	sources := []string{"path", "package", "module"}
	r, faults, given := requirement{entry.Key, "package", entry.Key, entry.KeyAt}, len(m.faults), false
	for _, n := range entry.Items {
		switch {
		case !slices.Contains(sources, n.Key):
			m.foreignKey(n, sources...)
		case given:
			m.faults.Errorf(n.KeyAt, "`%s` has both `%s` and `%s`", entry.Key, r.source, n.Key).Helpf("keep one")
		case n.Key == "path":
			r, given = requirement{entry.Key, n.Key, m.relativePath(n), n.At}, true
		case m.is(n, unstable.String):
			r, given = requirement{entry.Key, n.Key, n.Text, n.At}, true
		}
	}
	if !m.faults[faults:].HasErrors() {
		m.requirements = append(m.requirements, r)
	}
}

var settingKeys = []string{"features", "other-features", "constants", "whole-groups", "pipelines"}

func (m *manifest) settings(table *tomltree.Node) {
	for _, n := range m.entries(table, unstable.Table) {
		switch {
		case m.addValues(&m.values, n):
		case n.Key == "whole-groups":
			m.wholeGroups = m.is(n, unstable.Bool) && n.Text == "true"
		case n.Key == "pipelines":
			for _, entry := range m.entries(n, unstable.Table) {
				m.pipeline(entry)
			}
		default:
			m.faults.Errorf(n.KeyAt, "unknown key `%s`", n.Key).Helpf("use one of %s", strings.Join(settingKeys, ", ")).DidYouMean(suggest.Among(n.Key, settingKeys))
		}
	}
}

func (m *manifest) pipeline(table *tomltree.Node) {
	p := &Pipeline{Name: table.Key, At: table.KeyAt}
	for _, n := range m.entries(table, unstable.Table) {
		if !m.addValues(&p.Values, n) {
			p.Settings = append(p.Settings, leaves(n.Key, n)...)
		}
	}
	m.pipelines = append(m.pipelines, p)
}

// leaves returns the values at and below a key, each under its whole dotted key, such as blend.glow.
func leaves(key string, n *tomltree.Node) (all []*tomltree.Node) {
	if n.Kind != unstable.Table {
		leaf := *n
		leaf.Key = key
		return []*tomltree.Node{&leaf}
	}
	for _, entry := range n.Items {
		all = append(all, leaves(key+"."+entry.Key, entry)...)
	}
	return all
}

// addValues reports whether a key gives features or constants, and adds those.
func (m *manifest) addValues(to *Values, n *tomltree.Node) bool {
	more := Values{map[string]bool{}, map[string]Constant{}, map[string]diag.Location{}}
	switch n.Key {
	case "other-features":
		if m.is(n, unstable.Bool) {
			more.Features[OtherFeatures] = n.Text == "true"
		}
	case "features":
		for _, entry := range m.entries(n, unstable.Table) {
			if m.isNamed(entry, "feature") && m.is(entry, unstable.Bool) {
				more.Features[entry.Key], more.FeatureAt[entry.Key] = entry.Text == "true", entry.KeyAt
			}
		}
	case "constants":
		for _, entry := range m.entries(n, unstable.Table) {
			if !slices.Contains([]unstable.Kind{unstable.String, unstable.Integer, unstable.Float, unstable.Bool}, entry.Kind) {
				m.faults.Errorf(entry.At, "`%s` takes a number, true, false, or a WGSL expression in a string", entry.Key)
			} else if m.isNamed(entry, "constant") {
				more.Constants[entry.Key] = constantOf(entry)
			}
		}
	default:
		return false
	}
	*to = to.With(more)
	return true
}

func (m *manifest) isNamed(n *tomltree.Node, what string) bool {
	if !IsName(n.Key) {
		m.faults.Errorf(n.KeyAt, "`%s` cannot be the name of a %s", n.Key, what)
	}
	return IsName(n.Key)
}

func constantOf(n *tomltree.Node) Constant {
	c := Constant{n.Key, n.Text, n.KeyAt, n.At}
	if n.Kind != unstable.String { // TOML has more ways to write a number than WGSL
		c.Value = strings.TrimPrefix(strings.ReplaceAll(n.Text, "_", ""), "+")
	}
	if len(c.NameAt.Text()) == len(c.Name)+2 { // mark what is inside the quotes
		c.NameAt.Start, c.NameAt.End = c.NameAt.Start+1, c.NameAt.End-1
	}
	return c
}

// IsName reports whether a word has the form of an identifier.
func IsName(word string) bool {
	for i, r := range word {
		if r != '_' && !unicode.IsLetter(r) && (i == 0 || !unicode.In(r, unicode.Digit, unicode.Mark)) {
			return false
		}
	}
	return word != ""
}

// rootDir returns the absolute path of the shader folder.
func (m *manifest) rootDir() string { return filepath.Join(m.dir, filepath.FromSlash(m.root)) }

func (m *manifest) noRoot(shown string) *diag.Diagnostic {
	return diag.Errorf(cmp.Or(m.top.Get("root"), m.top).At, "there is no shader folder %s", shown).
		Helpf(`name it with the key root: root = "." is the folder of %s`, FileName)
}

// folderFor returns the folder to generate from when dir is asked for, and the part of it that dir is.
// It reports false if the project file, which may be nil, says nothing of dir.
func (m *manifest) folderFor(dir string, mayHoldRoot bool) (root, part string, ok bool) {
	if m == nil {
		return "", "", false
	}
	if m.dir == dir && mayHoldRoot {
		return m.rootDir(), ".", true
	}
	if part, ok := within(m.rootDir(), dir); ok {
		return m.rootDir(), part, true
	}
	for _, r := range m.requirements { // a folder with no project file has the settings of the one that names it
		root := filepath.Join(m.dir, filepath.FromSlash(r.value))
		if part, ok := within(root, dir); ok && r.source == "path" && root != m.dir {
			return root, part, true
		}
	}
	return "", "", false
}
