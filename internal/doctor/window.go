package doctor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// The reasons why a window cannot be built.
var (
	// errNoCgo means that runtime/window builds, but its Open fails.
	errNoCgo = errors.New("cgo is off, as it is where there is no C compiler")
	// ErrNoGLFW means that runtime/window does not build unless cgo is switched off.
	ErrNoGLFW = errors.New("the C compiler cannot build GLFW")
)

// glfwNeeds holds some of the headers, and the libraries, that go-gl/glfw builds with on each system.
var glfwNeeds = map[string]struct{ headers, libraries string }{
	"linux": {
		"X11/Xlib.h X11/XKBlib.h X11/Xcursor/Xcursor.h X11/extensions/Xrandr.h X11/extensions/Xinerama.h X11/extensions/XInput2.h GL/glx.h",
		"-lGL -lX11 -lXrandr -lXxf86vm -lXi -lXcursor -lXinerama",
	},
	"darwin":  {"stdlib.h", "-framework Cocoa -framework IOKit -framework CoreVideo -framework OpenGL"},
	"windows": {"windows.h", "-lgdi32 -lopengl32"},
}

// CheckWindow tells whether this machine can build runtime/window, without taking the time to build it. It builds
// an empty C program with what GLFW needs, and with the compiler and flags that the go command would use.
func CheckWindow(ctx context.Context) error {
	var env struct {
		Enabled   string `json:"CGO_ENABLED"`
		CC        string
		Flags     string `json:"CGO_CFLAGS"`
		CPPFlags  string `json:"CGO_CPPFLAGS"`
		LinkFlags string `json:"CGO_LDFLAGS"`
	}
	out, err := exec.CommandContext(ctx, "go", "env", "-json").Output()
	if err == nil {
		err = json.Unmarshal(out, &env)
	}
	if err != nil {
		return fmt.Errorf("go env: %w", err)
	} else if env.Enabled != "1" {
		return errNoCgo
	}

	dir, err := os.MkdirTemp("", "wgslgen")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	var source strings.Builder
	for header := range strings.FieldsSeq(glfwNeeds[runtime.GOOS].headers) {
		fmt.Fprintf(&source, "#include <%s>\n", header)
	}
	source.WriteString("int main(void) { return 0; }\n")
	args := append(words(env.CC, env.CPPFlags, env.Flags), "-o", filepath.Join(dir, "empty"), "-x", "c", "-")
	compiler := exec.CommandContext(ctx, args[0], append(args[1:], words(env.LinkFlags, glfwNeeds[runtime.GOOS].libraries)...)...)
	compiler.Stdin = strings.NewReader(source.String())
	if out, err := compiler.CombinedOutput(); len(out) > 0 && err != nil {
		first, _, _ := strings.Cut(string(out), "\n")
		return fmt.Errorf("%w: %s", ErrNoGLFW, strings.TrimSpace(first))
	} else if err != nil {
		return fmt.Errorf("%w: %w", ErrNoGLFW, err)
	}
	return nil
}

// WindowRemedy says how to mend an error of CheckWindow.
func WindowRemedy(err error) string {
	var remedy string
	switch {
	case errors.Is(err, exec.ErrNotFound) && !errors.Is(err, ErrNoGLFW):
		return installGo
	case runtime.GOOS == "darwin":
		remedy = "xcode-select --install"
	case runtime.GOOS == "windows":
		remedy = "install MSYS2, run `pacman -S mingw-w64-ucrt-x86_64-gcc` there, and put its ucrt64\\bin on the PATH"
	default:
		remedy = installCommand(glfwPackages)
	}
	if errors.Is(err, errNoCgo) {
		remedy += "\nand do not set CGO_ENABLED=0"
	}
	return remedy
}

// words splits settings at spaces as the go command does, where a word may stand in quotes.
func words(settings ...string) (list []string) {
	for _, rest := range settings {
		for rest = strings.TrimSpace(rest); rest != ""; rest = strings.TrimSpace(rest) {
			end := " "
			if rest[0] == '"' || rest[0] == '\'' {
				end, rest = rest[:1], rest[1:]
			}
			word, after, _ := strings.Cut(rest, end)
			list, rest = append(list, word), after
		}
	}
	return list
}
