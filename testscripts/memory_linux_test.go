package testscripts

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/wgslgen/wgslgen/internal/testenv"
)

const lighting = `fn light%d(n: vec3f, l: vec3f, v: vec3f, rough: f32) -> vec3f {
  let h = normalize(l + v);
  let diffuse = max(dot(n, l), 0.0);
  let spec = pow(max(dot(n, h), 0.0), 2.0 / (rough * rough + %[1]d.5));
  return vec3f(diffuse) * 0.8 + vec3f(spec);
}
`

// BenchmarkPeakMemory reports the peak resident size of the process, less its output, as a multiple of the largest shader.
func BenchmarkPeakMemory(b *testing.B) {
	const main = "@compute @workgroup_size(1) fn main() { var a = 1u;\n"
	var lights strings.Builder
	for i := range 16_500 {
		fmt.Fprintf(&lights, lighting, i)
	}
	lights.WriteString(main + "}\n")
	sums := main + strings.Repeat("a=a"+strings.Repeat("+a", 199)+";\n", 6_500) + "}\n"
	command := buildCommand(b)
	for _, c := range []struct {
		name, source string
		files        int
	}{{"lights", lights.String(), 1}, {"four", lights.String(), 4}, {"sums", sums, 1}} {
		b.Run(c.name, func(b *testing.B) {
			shaders := map[string]string{}
			for i := range c.files {
				shaders[fmt.Sprintf("shaders/s%d.wgsl", i)] = c.source
			}
			dir, peaks := testenv.WriteFiles(b, b.TempDir(), shaders), int64(0)
			for b.Loop() {
				if err := os.RemoveAll(filepath.Join(dir, "gen")); err != nil {
					b.Fatal(err)
				}
				cmd := exec.Command(command, filepath.Join(dir, "shaders"))
				if out, err := cmd.CombinedOutput(); err != nil {
					b.Fatalf("%v\n%s", err, out)
				}
				peaks += cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss << 10
			}
			output := c.files * len(c.source) // which is nearly all of it
			b.ReportMetric((float64(peaks)/float64(b.N)-float64(output))/float64(len(c.source)), "peak/largest")
		})
	}
}
