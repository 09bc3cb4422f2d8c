package project

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/internal/diag"
)

// find returns the folder of a requirement of the project file in another.
func (o *opener) find(r requirement, m *manifest, from folder) (folder, *diag.Diagnostic) {
	switch {
	case r.source == "path":
		return o.findPath(r, from)
	case r.source == "module":
		return o.findModule(r)
	case m.usesCargo:
		return folder{}, diag.Errorf(r.at, "wgslgen does not read the packages of Cargo").Helpf(`name its folder, as in %s = { path = "../%[1]s" }`, r.name)
	}
	if dir := findInstalled(r.value, from.dir); dir != "" {
		return folder{dir: dir, boundary: dir}, nil
	}
	return folder{}, diag.Errorf(r.at, "the package `%s` is not in node_modules", r.value).
		Helpf("run `npm install %s`, or say where it is with the key path or module", r.value)
}

func (o *opener) findPath(r requirement, from folder) (folder, *diag.Diagnostic) {
	dir := filepath.Join(from.dir, filepath.FromSlash(r.value))
	real, err := filepath.EvalSymlinks(dir)
	if _, inside := within(from.boundary, cmp.Or(real, dir)); from.boundary != "" && !inside {
		return folder{}, diag.Errorf(r.at, "this path leaves its package").Helpf("an installed package names another with the key module or package")
	}
	if err != nil || !isFolder(real) {
		return folder{}, diag.Errorf(r.at, "the package `%s` is missing: there is no folder %s", r.name, o.show(dir)).Helpf("write the path from the folder of this file")
	}
	return folder{real, from.boundary, from.immutable}, nil
}

// findInstalled returns the real folder of an npm package, as Node finds it from a folder, or "".
func findInstalled(name, from string) string {
	for fs.ValidPath(name) && name != "." && !strings.Contains(name, `\`) {
		if real, err := filepath.EvalSymlinks(filepath.Join(from, "node_modules", filepath.FromSlash(name))); err == nil && isFolder(real) {
			return real
		}
		if filepath.Dir(from) == from {
			break
		}
		from = filepath.Dir(from)
	}
	return ""
}

// npmName turns the name of an npm package into that which shaders use.
var npmName = strings.NewReplacer("@", "", "-", "_", "/", "__")

// allRequirements returns those that the file lists. For "auto", they are the packages of package.json that have shaders.
func (m *manifest) allRequirements(dir string) []requirement {
	if m.auto == nil {
		return m.requirements
	}
	var listed struct{ Dependencies, DevDependencies, PeerDependencies map[string]string }
	if data, err := os.ReadFile(filepath.Join(dir, "package.json")); err == nil {
		_ = json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &listed) // npm reports its faults, and an import the missing package
	}
	var found []requirement
	for _, name := range slices.Sorted(maps.Keys(merged(merged(listed.Dependencies, listed.DevDependencies), listed.PeerDependencies))) {
		installed := findInstalled(name, dir)
		if _, err := os.Stat(filepath.Join(installed, FileName)); installed != "" && (err == nil || isFolder(filepath.Join(installed, defaultRoot))) {
			found = append(found, requirement{npmName.Replace(name), "package", name, m.auto.At})
		}
	}
	return found
}

// findModule asks the go command for a module. The project's own go.mod chooses its version, whichever package requires it.
func (o *opener) findModule(r requirement) (folder, *diag.Diagnostic) {
	if found, ok := o.modules[r.value]; ok {
		return found, nil
	}
	if !fs.ValidPath(r.value) || r.value == "all" || strings.ContainsAny(r.value, "@ ") || strings.Contains(r.value, "...") {
		return folder{}, diag.Errorf(r.at, "`%s` is not the path of a Go module", r.value).Helpf("write it as in go.mod, with no version")
	}
	var module struct {
		Dir, Sum string
		Replace  *struct{ Sum string }
	}
	output, err := o.runGo("list", "-m", "-e", "-json", "--", r.value)
	if len(output) > 0 { // it is empty if go would need the network to tell
		err = json.Unmarshal(output, &module)
	}
	if module.Replace != nil {
		module.Sum = module.Replace.Sum
	}
	if err == nil { // only as a package is it compared with go.sum, or found in the folder vendor
		output, err = o.runGo("list", "-e", "-find", "-f", "{{.Dir}}", "--", r.value)
		module.Dir = cmp.Or(module.Dir, string(bytes.TrimSpace(output)))
	}
	real, missing := filepath.EvalSymlinks(module.Dir)
	switch {
	case err != nil && o.lacksGoMod():
		return folder{}, diag.Errorf(r.at, "the module %s needs a go.mod that requires it, and there is none", r.value).
			Helpf("run `go mod init` and `go get %s`", r.value)
	case err != nil:
		return folder{}, diag.Errorf(r.at, "cannot use the module %s: %v", r.value, err)
	case module.Dir == "" && !o.requires(r.value):
		return folder{}, diag.Errorf(r.at, "go.mod does not require the module %s", r.value).
			Helpf("run `go get %s`, and keep `go mod tidy` from dropping it with import _ %[1]q", r.value)
	case module.Dir == "" || missing != nil:
		return folder{}, diag.Errorf(r.at, "the module %s is not downloaded", r.value).Helpf("run `go mod download`")
	}
	o.modules[r.value] = folder{real, real, module.Sum != ""}
	return o.modules[r.value], nil
}

// lacksGoMod reports whether the project is in no Go module.
func (o *opener) lacksGoMod() bool {
	file, err := o.runGo("env", "GOMOD")
	return err == nil && string(bytes.TrimSpace(file)) == os.DevNull
}

// requires reports whether go.mod lists a module.
func (o *opener) requires(path string) bool {
	type module struct{ Path string }
	var file struct{ Require []module }
	output, err := o.runGo("mod", "edit", "-json")
	return err == nil && json.Unmarshal(output, &file) == nil && slices.Contains(file.Require, module{path})
}

// runGo runs the go command with no network.
func (o *opener) runGo(args ...string) ([]byte, error) {
	command := exec.Command("go", args...)
	command.Dir = o.goDir
	command.Env = append(command.Environ(), "GOPROXY=off", "GONOPROXY=none")
	output, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = errors.New(string(bytes.TrimSpace(exit.Stderr)))
	}
	return output, err
}
