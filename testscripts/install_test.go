package testscripts

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/internal/testenv"
)

const modulePath, version = "github.com/wgslgen/wgslgen", "v0.0.1"

// TestGoGetTool installs the command as the README says, with no network.
func TestGoGetTool(t *testing.T) {
	t.Parallel()
	testenv.Go(t, testenv.Root(), "mod", "download")
	downloads := fileURL(filepath.Join(testenv.Go(t, ".", "env", "GOMODCACHE"), "cache", "download"))
	files, cache := moduleFiles(t), t.TempDir()
	// With a module cache of its own, nothing of this stays. Each way fetches the same version anew, and the second reuses the first's build.
	use := func(t *testing.T, env ...string) {
		for _, folder := range []string{".", "cache/download"} {
			if err := os.RemoveAll(filepath.Join(cache, folder, filepath.Dir(modulePath))); err != nil {
				t.Fatal(err)
			}
		}
		env = append(env, "GOMODCACHE="+cache, "GOFLAGS=-modcacherw", "GOSUMDB=off", "GOWORK=off", "CGO_ENABLED=0")
		dir := testenv.WriteFiles(t, t.TempDir(), map[string]string{
			"go.mod":           "module example.com/user\n\ngo 1.26\n",
			"shaders/sum.wgsl": "const ANSWER = 6 * 7; @compute @workgroup_size(8) fn main() {}",
			"main.go": "package main\n\nimport \"example.com/user/gen\"\n\n//go:generate go tool wgslgen ./shaders\n\n" +
				"func main() { println(gen.Answer, gen.SumDesc.Compute.Workgroup[0].Size) }\n",
		})
		testenv.Run(t, dir, env, "go", "get", "-tool", modulePath+"/cmd/wgslgen@latest")
		testenv.Run(t, dir, env, "go", "generate")
		if got := testenv.Run(t, dir, env, "go", "run", "."); got != "42 8" {
			t.Errorf("the program printed %q", got)
		}
		if got := testenv.Run(t, dir, env, "go", "tool", "wgslgen", "-version"); got != "wgslgen "+version {
			t.Errorf("-version printed %q", got)
		}
		project := t.TempDir()
		testenv.Run(t, dir, env, "go", "tool", "wgslgen", "init", project)
		if got := testenv.Run(t, project, env, "go", "list", "-m", modulePath); got != modulePath+" "+version {
			t.Errorf("a new project takes %s", got)
		}
		testenv.Run(t, project, env, "go", "list", "-deps", ".", "tool")
	}
	t.Run("zip", func(t *testing.T) {
		use(t, "GOPROXY="+fileURL(proxyWith(t, modulePath, files))+","+downloads, "GONOPROXY=none")
	})
	t.Run("git", func(t *testing.T) {
		repository := testenv.WriteFiles(t, t.TempDir(), files)
		config := testenv.WriteFiles(t, t.TempDir(), map[string]string{"config": "[user]\nname = test\nemail = test@example.com\n" +
			"[protocol]\nallow = never\n[protocol \"file\"]\nallow = always\n" +
			"[url \"" + fileURL(repository) + "\"]\ninsteadOf = https://" + modulePath + "\n"})
		git := []string{"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + filepath.Join(config, "config")}
		for _, command := range []string{"init", "add .", "commit -m release", "tag " + version} {
			testenv.Run(t, repository, git, "git", strings.Fields(command)...)
		}
		use(t, append(git, "GOPROXY="+downloads, "GONOPROXY="+modulePath)...)
	})
}

func fileURL(path string) string { return "file:///" + strings.TrimPrefix(filepath.ToSlash(path), "/") }

// moduleFiles returns the files of the checkout that are in its module, by path.
func moduleFiles(t *testing.T) map[string]string {
	root, files := os.DirFS(testenv.Root()), map[string]string{}
	err := fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "." {
			return err
		}
		if _, statErr := fs.Stat(root, path+"/go.mod"); entry.IsDir() && (statErr == nil || path[0] == '.' || path == "out") {
			return fs.SkipDir
		}
		if entry.Type().IsRegular() && path[0] != '.' {
			content, err := fs.ReadFile(root, path)
			files[path] = string(content)
			return err
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// proxyWith returns a folder that serves the files as a module.
func proxyWith(t *testing.T, module string, files map[string]string) string {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for path, content := range files {
		f, err := w.Create(module + "@" + version + "/" + path)
		if err == nil {
			_, err = f.Write([]byte(content))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	at := module + "/@v/"
	return testenv.WriteFiles(t, t.TempDir(), map[string]string{
		at + "list":            version + "\n",
		at + version + ".info": `{"Version": "` + version + `"}`,
		at + version + ".mod":  files["go.mod"],
		at + version + ".zip":  archive.String(),
	})
}
