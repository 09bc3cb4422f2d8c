//go:build !js

package docs

import (
	"errors"
	"flag"
	"image"
	"image/png"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/internal/testenv"
	"github.com/wgslgen/wgslgen/runtime/native"
)

var update = flag.Bool("update", false, "write the tutorial's picture")

const tutorialPicture = "images/tutorial.png"

// A reader follows the tutorial in a folder.
type reader struct {
	*testing.T
	dir      string
	files    map[string]string
	commands string // the latest block of them
}

// TestTutorial does what the page says. A Go or WGSL block is the file that its first line
// names, and a diff changes one. Under a heading "Mistake", the step so far is run and its
// picture checked; the diff there must then fail with the text that follows it, and is undone.
func TestTutorial(t *testing.T) {
	testenv.Device(t, native.Driver{})
	testenv.Go(t, testenv.Root(), "mod", "download")
	r := &reader{T: t, dir: t.TempDir(), files: map[string]string{}}
	var right map[string]string
	step := 0
	for _, b := range readBlocks(t, "tutorial.md") {
		switch {
		case strings.HasPrefix(b.heading(), "Mistake"):
			r.mustRun()
			checkStep(t, step, r.picture(filepath.Join(r.dir, "out.png")))
			right, step = maps.Clone(r.files), step+1
		case !b.fenced:
		case b.language == "sh":
			r.commands = b.text
			if len(r.files) == 0 {
				r.mustRun()
			}
		case b.language == "go", b.language == "wgsl":
			name, _ := namedFile(b)
			r.files[name] = b.text
		case b.language == "diff":
			r.patch(b)
		case b.language == "text":
			if out, err := r.run(); err == nil || !strings.Contains(out, b.text) {
				t.Errorf("tutorial.md:%d: the mistake gives %v, and prints:\n%s", b.line, err, out)
			}
			r.files = right
		default:
			t.Fatalf("tutorial.md:%d: nothing tests this block", b.line)
		}
	}
	if step != len(steps) {
		t.Fatalf("the tutorial has %d steps; want %d", step, len(steps))
	}
	if *update {
		r.savePicture()
	}
	checkStep(t, step-1, r.picture(tutorialPicture))
}

// namedFile returns the file that a block's first line names, and its other lines.
func namedFile(b block) (name, rest string) {
	first, rest, _ := strings.Cut(b.text, "\n")
	return strings.TrimPrefix(strings.TrimSpace(first), "// "), rest
}

// A change is lines to find, then lines to take out, then lines to put in.
var change = regexp.MustCompile(`(?m)((?:^ .*\n)*)((?:^-.*\n)*)((?:^\+.*\n)+)`)

var diffMark = regexp.MustCompile(`(?m)^[ +-]`)

func (r *reader) patch(b block) {
	name, diff := namedFile(b)
	for _, c := range change.FindAllStringSubmatch(diff, -1) {
		before, after := diffMark.ReplaceAllString(c[1]+c[2], ""), diffMark.ReplaceAllString(c[1]+c[3], "")
		if n := strings.Count(r.files[name], before); n != 1 {
			r.Fatalf("tutorial.md:%d: %s has these lines %d times:\n%s", b.line, name, n, before)
		}
		r.files[name] = strings.Replace(r.files[name], before, after, 1)
	}
}

// run saves the files and runs the commands, up to the first that fails, with no network.
// It returns what the last of them printed.
func (r *reader) run() (printed string, _ error) {
	testenv.WriteFiles(r, r.dir, r.files)
	for line := range strings.Lines(r.commands) {
		args := strings.Fields(line)
		for i := range args {
			args[i] = strings.Replace(args[i], "=../wgslgen", "="+testenv.Root(), 1)
		}
		if args[len(args)-1] == "tidy" {
			args = append(args, "-e") // the module cache may lack what only the tests of dependencies import
		}
		cmd := exec.CommandContext(r.Context(), args[0], args[1:]...)
		cmd.Dir, cmd.Env = r.dir, append(os.Environ(), "GOPROXY=off", "GOSUMDB=off", "GOWORK=off")
		out, err := cmd.CombinedOutput()
		printed = filepath.ToSlash(string(out))
		if err != nil {
			return printed, err
		}
	}
	return printed, nil
}

func (r *reader) mustRun() {
	if out, err := r.run(); err != nil {
		r.Fatalf("%s%v\n%s", r.commands, err, out)
	}
}

func (r *reader) picture(path string) image.Image {
	file, err := os.Open(path)
	if err != nil {
		r.Fatal(err)
	}
	picture, err := png.Decode(file)
	if err := errors.Join(err, file.Close()); err != nil {
		r.Fatal(err)
	}
	return picture
}

func (r *reader) savePicture() {
	data, err := os.ReadFile(filepath.Join(r.dir, "out.png"))
	if err == nil {
		err = os.WriteFile(tutorialPicture, data, 0o666)
	}
	if err != nil {
		r.Fatal(err)
	}
}
