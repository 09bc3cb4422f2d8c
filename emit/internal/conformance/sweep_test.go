//go:build !js

package conformance

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"hash/crc32"
	"io"
	"log"
	"maps"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

var (
	all     = flag.Bool("all", false, "try every case of the corpus, and not a sample")
	only    = flag.String("cases", "", "try only the cases whose name or source matches this `expression`, and print the sources that fail")
	workers = flag.Int("workers", min(runtime.GOMAXPROCS(0), 8), "how many processes try cases")
)

// A trial is a case of the corpus.
type trial struct {
	Name, Area string
	dispatch
	Valid  bool
	Depths [2]float32 // of a scene
}

// chosen returns the trials that the flags ask for: by default, one in every.
func chosen(trials []trial, every uint32) []trial {
	pattern := regexp.MustCompile(*only)
	return slices.DeleteFunc(trials, func(c trial) bool {
		if *only != "" {
			return !pattern.MatchString(c.Name) && !pattern.MatchString(c.Source)
		}
		return !*all && crc32.ChecksumIEEE([]byte(c.Name))%every != 0
	})
}

// A verdict says how a trial went.
type verdict string

const (
	right   verdict = "right"
	refused verdict = "refused"
	wrong   verdict = "wrong"
	crashed verdict = "crashed" // it ended the process, lost the device, or hung
)

type outcome struct {
	Verdict   verdict
	Cause     string
	Result    []byte // what a scene left
	Pipelines int    // how many were made under the validation layer
}

// A driver can end its process, so trials run in children: this binary again,
// with workerVariable set to one of the tasks.
const workerVariable = "WGSLGEN_CONFORMANCE_WORKER"

var tasks = map[string]func(context.Context, *gpu.Device, *trial) outcome{"execute": execute, "build": build, "draw": draw, "scene": drawScene, "validate": validate}

func TestMain(m *testing.M) {
	if task := tasks[os.Getenv(workerVariable)]; task != nil {
		if err := serve(task); err != nil {
			log.Fatal(err)
		}
		return
	}
	m.Run()
}

// serve answers each trial on the standard input with its outcome.
func serve(task func(context.Context, *gpu.Device, *trial) outcome) error {
	dev, err := gpu.Open(context.Background(), testDriver)
	if err != nil {
		return err
	}
	defer dev.Close()
	for in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout); in.More(); {
		var c trial
		if err := in.Decode(&c); err != nil {
			return err
		}
		result := task(context.Background(), dev, &c)
		if strings.Contains(result.Cause, driver.ErrLost.Error()) {
			return errors.New(result.Cause) // the next trial needs another device
		}
		if err := out.Encode(result); err != nil {
			return err
		}
	}
	return nil
}

// A worker is a child process.
type worker struct {
	cmd    *exec.Cmd
	in     io.WriteCloser
	out    *json.Decoder
	stderr bytes.Buffer
}

func startWorker(t *testing.T, task string, env []string) (*worker, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	w := &worker{cmd: exec.CommandContext(t.Context(), self)}
	w.cmd.Dir, w.cmd.Env, w.cmd.Stderr = t.TempDir(), slices.Concat(os.Environ(), env, []string{workerVariable + "=" + task}), &w.stderr
	w.in, err = w.cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := w.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	w.out = json.NewDecoder(out)
	return w, w.cmd.Start()
}

func (w *worker) stop() error {
	w.in.Close()
	return w.cmd.Wait()
}

// try returns a trial's outcome. If that is a crash, the worker has stopped.
func (w *worker) try(c *trial) (result outcome) {
	hang := time.AfterFunc(3*time.Minute, func() { _ = w.cmd.Process.Kill() })
	defer hang.Stop()
	if json.NewEncoder(w.in).Encode(c) == nil && w.out.Decode(&result) == nil {
		return result
	}
	err := w.stop()
	return outcome{Verdict: crashed, Cause: fmt.Sprintf("%.400s (%v)", strings.Join(strings.Fields(w.stderr.String()), " "), err)}
}

// sweep returns the outcome of a task for each trial. The workers have more variables in their environment.
func sweep(t *testing.T, task string, trials []trial, env ...string) []outcome {
	info := openDevice(t).Info()
	t.Logf("%d cases on %s (%s)", len(trials), info.Name, info.Backend)
	outcomes := make([]outcome, len(trials))
	var next atomic.Int64
	var group errgroup.Group
	for range *workers {
		group.Go(func() (err error) {
			var w *worker
			for i := int(next.Add(1)) - 1; i < len(trials); i = int(next.Add(1)) - 1 {
				if w == nil {
					w, err = startWorker(t, task, env)
					if err != nil {
						return err
					}
				}
				outcomes[i] = w.try(&trials[i])
				if outcomes[i].Verdict == crashed {
					w = nil
				}
			}
			if w == nil {
				return nil
			}
			return w.stop()
		})
	}
	if err := group.Wait(); err != nil {
		t.Fatal(err)
	}
	return outcomes
}

// A tally counts outcomes.
type tally map[verdict]int

func (n tally) total() int { return n[right] + n[refused] + n[wrong] + n[crashed] }

func (n tally) String() string {
	return fmt.Sprintf("%5d of %5d right (%6.2f%%), %d refused, %d wrong, %d crashed",
		n[right], n.total(), 100*float64(n[right])/float64(n.total()), n[refused], n[wrong], n[crashed])
}

// particulars matches what differs between messages that have one cause.
var particulars = regexp.MustCompile("`[^`]*`|'[^']*'|(of|pipeline|binding) \"[^\"]*\"|\\b\\d+")

// report logs the failures by cause, the most common first, and then the figures by area, which it returns.
func report(t *testing.T, trials []trial, outcomes []outcome) (areas map[string]tally, whole tally) {
	areas, whole = map[string]tally{}, tally{}
	causes := map[string][]int{}
	for i, o := range outcomes {
		if areas[trials[i].Area] == nil {
			areas[trials[i].Area] = tally{}
		}
		areas[trials[i].Area][o.Verdict]++
		whole[o.Verdict]++
		if o.Verdict == right {
			continue
		}
		line, _, _ := strings.Cut(o.Cause, "\n")
		cause := fmt.Sprintf("%s: %.200s", o.Verdict, particulars.ReplaceAllString(line, "_"))
		causes[cause] = append(causes[cause], i)
		if *only != "" {
			t.Logf("%s\n%s: %s\n%s", trials[i].Name, o.Verdict, o.Cause, trials[i].Source)
		}
	}
	for _, cause := range slices.SortedFunc(maps.Keys(causes), func(a, b string) int {
		return cmp.Or(len(causes[b])-len(causes[a]), strings.Compare(a, b))
	}) {
		first := causes[cause][0]
		t.Logf("%4d %s: %.300s\n     such as %s", len(causes[cause]), outcomes[first].Verdict, outcomes[first].Cause, trials[first].Name)
	}
	for _, area := range slices.Sorted(maps.Keys(areas)) {
		t.Logf("%-26s %v", area, areas[area])
	}
	t.Logf("%-26s %v", "all", whole)
	return areas, whole
}
