package testenv

import (
	"bufio"
	"encoding/binary"
	"image"
	"image/color"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// Display is an X server that draws into a file.
type Display struct {
	Name string // the value for DISPLAY
	file string
}

// NewDisplay starts a server of 640 by 480 pixels, and stops it when the test
// ends. Xlib exits when its server goes, so open windows in a child process.
func NewDisplay(t testing.TB) *Display {
	t.Helper()
	dir := t.TempDir()
	server := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "640x480x24", "-nolisten", "tcp", "-noreset", "-nocursor", "-fbdir", dir)
	output, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		Missing(t, "Xvfb", err)
	}
	t.Cleanup(func() {
		_ = server.Process.Signal(os.Interrupt) // it may have ended already
		_ = server.Wait()
	})
	number, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		t.Fatalf("Xvfb did not start: %v", err)
	}
	return &Display{":" + strings.TrimSpace(number), filepath.Join(dir, "Xvfb_screen0")}
}

// Environment returns the variables that point a child process at the display.
func (d *Display) Environment() []string {
	return []string{"DISPLAY=" + d.Name, screenVariable + "=" + d.file}
}

const screenVariable = "WGSLGEN_TEST_SCREEN"

// InheritedDisplay returns the display that a parent's Environment named, or nil.
func InheritedDisplay() *Display {
	if file := os.Getenv(screenVariable); file != "" {
		return &Display{os.Getenv("DISPLAY"), file}
	}
	return nil
}

// OnDisplay runs a test again in a child process that has a display. It returns
// that display in the child, which it locks to its thread, and nil in the parent.
func OnDisplay(t *testing.T) *Display {
	if d := InheritedDisplay(); d != nil {
		runtime.LockOSThread()
		return d
	}
	child := exec.Command(os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), NewDisplay(t).Environment()...)
	if output, err := child.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	} else if strings.Contains(string(output), "--- SKIP: "+t.Name()+" ") {
		t.Skipf("%s", output)
	}
	return nil
}

// Screenshot returns what the display shows.
func (d *Display) Screenshot(t testing.TB) *image.RGBA {
	t.Helper()
	dump, err := os.ReadFile(d.file)
	if err != nil {
		t.Fatal(err)
	}
	// The file is in the XWD format: a header of big-endian words, a colour map, then BGRX pixels.
	word := func(i int) int { return int(binary.BigEndian.Uint32(dump[4*i:])) }
	headerSize, width, height, stride, colors := word(0), word(4), word(5), word(12), word(19)
	const colorSize = 12
	pixels, shot := dump[headerSize+colorSize*colors:], image.NewRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			p := pixels[y*stride+4*x:]
			shot.SetRGBA(x, y, color.RGBA{p[2], p[1], p[0], 255})
		}
	}
	return shot
}
