//go:build !js

package docs

import (
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/internal/testenv"
	"github.com/wgslgen/wgslgen/runtime/native"
)

func TestReadmeProgram(t *testing.T) {
	r := readmeProgram(t)
	r.mustRun()
	checkRings(r)
}

// readmeProgram returns a reader with the files and the commands of the README's whole program.
func readmeProgram(t *testing.T) *reader {
	testenv.Device(t, native.Driver{})
	testenv.Go(t, testenv.Root(), "mod", "download")
	r, heading := &reader{T: t, dir: t.TempDir(), files: map[string]string{}}, ""
	for _, b := range readBlocks(t, "../README.md") {
		switch {
		case b.heading() != "":
			heading = b.heading()
		case !b.fenced || !strings.HasPrefix(heading, "A whole program"):
		case b.language == "sh":
			if r.commands == "" { // the module is set up before the files are saved
				(&reader{T: t, dir: r.dir, commands: b.text}).mustRun()
			}
			r.commands = b.text
		default:
			name, _ := namedFile(b)
			r.files[name] = b.text
		}
	}
	return r
}

// checkRings compares that program's picture with its shaders, worked out on the CPU.
func checkRings(r *reader) {
	picture := r.picture(filepath.Join(r.dir, "out.png"))
	for i := 0; i < 512; i += 7 {
		u, v := (float64(i)+0.5)/512, 100.5/512
		red, green, blue, _ := picture.At(i, 100).RGBA()
		got := [3]uint32{red, green, blue}
		for c, hdr := range [3]float64{u, v, 2 + 2*math.Sin(50*math.Hypot(u-0.5, v-0.5))} {
			if want := hdr / (1 + hdr); math.Abs(float64(got[c])/0xffff-want) > 2.0/255 {
				r.Fatalf("channel %d of the pixel (%d, 100) is %d; want %.0f", c, i, got[c]>>8, 255*want)
			}
		}
	}
}
