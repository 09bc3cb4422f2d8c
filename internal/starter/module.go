package starter

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

const toolPath = ourModule + "/cmd/wgslgen"

// A module is the Go module of the project's folder. Only the go command reads and edits its go.mod.
type module struct {
	dir        string // of the project
	root       string // the folder of go.mod
	importPath string // of dir
	isNew      bool
	hadWgslgen bool
	log        io.Writer
}

// goCommand runs the go command on the module by itself, whatever workspace it is in.
func (m *module) goCommand(ctx context.Context, args ...string) (string, error) {
	command := exec.CommandContext(ctx, "go", args...)
	command.Dir, command.Stderr = m.dir, m.log
	command.Env = append(command.Environ(), "GOWORK=off")
	out, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("nothing was written, as `go %s` failed: %w", strings.Join(args, " "), err)
	}
	return strings.TrimSpace(string(out)), nil
}

// find looks for the module that the folder is in, unless the path of a new one is given.
func (m *module) find(ctx context.Context, newPath string) error {
	dir, err := filepath.Abs(m.dir)
	if err != nil {
		return err
	}
	file, err := m.goCommand(ctx, "env", "GOMOD")
	if err != nil {
		return err
	}
	if newPath != "" || file == "" || file == os.DevNull {
		m.root, m.importPath, m.isNew = dir, cmp.Or(newPath, pathFor(filepath.Base(dir))), true
		return nil
	}
	text, err := m.goCommand(ctx, "mod", "edit", "-json")
	if err != nil {
		return err
	}
	type named struct{ Path string }
	var content struct {
		Module  named
		Require []named
	}
	if err := json.Unmarshal([]byte(text), &content); err != nil {
		return err
	}
	m.root = filepath.Dir(file)
	within, err := filepath.Rel(m.root, dir)
	m.importPath = path.Join(content.Module.Path, filepath.ToSlash(within))
	m.hadWgslgen = content.Module.Path == ourModule || slices.Contains(content.Require, named{ourModule})
	return err
}

// pathFor makes up a module's path from the letters and digits of its folder's name.
func pathFor(folder string) string {
	words := strings.FieldsFunc(strings.ToLower(folder), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	name := strings.Join(words, "-")
	if number := strings.TrimPrefix(name, "v"); strings.Trim(number, "0123456789") == "" { // no name, or what Go takes for a version
		name = "app"
	}
	return "example.com/" + name
}

// addTool makes `go tool wgslgen` work in the module, which it creates if that is new.
func (m *module) addTool(ctx context.Context, undo *journal, checkout string) error {
	for _, name := range []string{"go.mod", "go.sum"} {
		if err := undo.save(filepath.Join(m.root, name)); err != nil {
			return err
		}
	}
	edit := []string{"mod", "edit", "-tool=" + toolPath}
	if !m.hadWgslgen {
		from, err := findSource(checkout)
		if err != nil {
			return err
		}
		edit = append(edit, from.edits()...)
	}
	if m.isNew {
		quiet := *m
		var said strings.Builder // advice to run go mod tidy, unless it fails
		quiet.log = &said
		if _, err := quiet.goCommand(ctx, "mod", "init", m.importPath); err != nil {
			return fmt.Errorf("%w\n%s", err, strings.TrimSpace(said.String()))
		}
	}
	if _, err := m.goCommand(ctx, edit...); err != nil {
		return err
	}
	_, err := m.goCommand(ctx, "list", "-mod=mod", "-deps", toolPath)
	return err
}

// addImports requires the modules that the new packages need. Unlike `go mod tidy`, it leaves the module's other requirements alone.
func (m *module) addImports(ctx context.Context, hasProgram bool) error {
	args := []string{"get", "./gen"}
	if hasProgram {
		args = append(args, ".")
	}
	_, err := m.goCommand(ctx, args...)
	return err
}

// chores lists the commands that bring a workspace or a vendor folder into line. Those are the user's to change.
func (m *module) chores(ctx context.Context) (commands []string) {
	workspace := exec.CommandContext(ctx, "go", "env", "GOWORK")
	workspace.Dir = m.dir
	out, _ := workspace.Output() // the go command has just worked there
	if file := strings.TrimSpace(string(out)); m.isNew && file != "" && file != "off" {
		commands = append(commands, "go work use .")
	}
	if _, err := os.Stat(filepath.Join(m.root, "vendor", "modules.txt")); err == nil {
		commands = append(commands, "go mod vendor")
	}
	return commands
}
