//go:build !js

package conformance

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/wgslgen/wgslgen/emit/internal/model"
	"github.com/wgslgen/wgslgen/internal/testenv"
	"github.com/wgslgen/wgslgen/reflect"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/impl"
)

var valueShaders = flag.Int("values", 100, "how many shaders of random values to compile under the validation layer")

// TestValidSPIRV makes a pipeline of each entry point under Vulkan's validation layer, in each form. It tries random shaders, and the corpus if that is there.
func TestValidSPIRV(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the layer is installed only on Linux")
	}
	layer := testenv.ValidationLayer(t, "khronos_validation.enable_message_limit = false\nkhronos_validation.check_shaders_caching = false\nkhronos_validation.log_filename = layer.log\n")
	try := func(t *testing.T, trials []trial) []outcome {
		return sweep(t, "validate", trials, layer...)
	}
	expectValid := func(t *testing.T, trials []trial) {
		outcomes, pipelines := try(t, trials), 0
		for _, o := range outcomes {
			pipelines += o.Pipelines
		}
		if _, whole := report(t, trials, outcomes); whole[right] < whole.total() || pipelines < len(trials)/2 {
			t.Error(whole)
		}
		t.Logf("%d pipelines were made", pipelines)
	}
	t.Run("the layer is on", func(t *testing.T) {
		if !strings.Contains(openDevice(t).Info().Name, "llvmpipe") {
			t.Skip("invalid SPIR-V could harm a real GPU")
		}
		source := "@fragment fn fs() -> @location(0) vec4f { loop { continuing { discard; break if true; } } return vec4(1); }"
		if got := try(t, []trial{{Area: unlowered, dispatch: dispatch{Source: source}}})[0]; got.Verdict == right {
			t.Error("it passed a shader that needs lowering, and got none")
		}
	})
	t.Run("scenes", func(t *testing.T) {
		var trials []trial
		for seed := range uint64(*scenes / 3) {
			trials = append(trials, trial{Name: fmt.Sprint("seed ", *firstSeed+seed), dispatch: dispatch{Source: randomScene(*firstSeed + seed).Source}})
		}
		expectValid(t, trials)
	})
	t.Run("values", func(t *testing.T) {
		var trials []trial
		for seed := *firstSeed; seed < *firstSeed+uint64(*valueShaders); seed++ {
			trials = append(trials, trial{Name: fmt.Sprint("seed ", seed), Area: plainOnly, dispatch: dispatch{Source: randomValues(seed)}})
		}
		expectValid(t, trials)
	})
	t.Run("corpus", func(t *testing.T) {
		expectValid(t, slices.Concat(validShaders(t), chosen(testenv.Corpus[trial](t, "execution.jsonl.gz"), 32)))
	})
}

// The areas of trials whose source goes to the driver as it is, and in no other form.
const unlowered, plainOnly = "unlowered", "plain"

// harmless matches what naga does wrong with no other way to write it in WGSL. It declares a sample mask as a number and not an array
// of one, and gives a level when it asks for the layers of a storage texture. TestSampleMask and TestStorageLayers check the values.
var harmless = regexp.MustCompile(`VUID-SampleMask-SampleMask-04359|VUID-StandaloneSpirv-OpImageQuerySizeLod-04659`)

// layerLog is what the layer writes, in the worker's own folder.
var layerLog = sync.OnceValues(func() (*os.File, error) { return os.Open("layer.log") })

func validate(ctx context.Context, dev *gpu.Device, c *trial) outcome {
	result := outcome{Verdict: right}
	forms, err := formsOf(c, dev)
	for _, pkg := range forms {
		for _, stage := range pkg.Stages {
			refusal := makePipeline(ctx, dev, stage, c.Constants)
			if refusal == nil {
				result.Pipelines++
			} else if strings.Contains(refusal.Error(), "the driver refused") || errors.Is(refusal, driver.ErrLost) {
				err = cmp.Or(err, refusal)
			}
		}
	}
	log, logErr := layerLog()
	if logErr != nil {
		return outcome{Verdict: refused, Cause: logErr.Error()}
	}
	messages, _ := io.ReadAll(log)
	for _, message := range strings.Split(string(messages), "Validation ")[1:] {
		if !harmless.MatchString(message) {
			return outcome{Verdict: wrong, Cause: strings.Join(strings.Fields(message), " ")}
		}
	}
	if err != nil {
		return outcome{Verdict: refused, Cause: err.Error()}
	}
	return result
}

// formsOf returns a shader plain, in each form that changes it, and in all of them at once. Each
// has the very source that the runtime would give the driver, and layouts with the form's own bindings.
func formsOf(c *trial, dev *gpu.Device) (packages []*model.Package, _ error) {
	pkg, err := generate(withDirectives(c.Source))
	if err != nil { // as for a uniform that cannot be dynamic
		pkg, err = generate(c.Source)
		if err != nil {
			return nil, err
		}
	}
	if len(pkg.Modules) == 0 {
		return nil, nil
	}
	module, info := pkg.Modules[0].Desc, dev.Info()
	offered := module.Offered(0) | module.Offered(desc.Prints)
	sets := []desc.Forms{0, offered &^ desc.Prints, offered}
	for form := desc.Forms(1); form != 0; form <<= 1 {
		if form == desc.RowsInFragments {
			sets = append(sets, offered&(desc.Rows|form))
		} else {
			sets = append(sets, offered&form)
		}
	}
	if c.Area == plainOnly {
		sets = sets[:1]
	}
	slices.Sort(sets)
	for _, forms := range slices.Compact(sets) {
		standard, err := module.SourceFor(&desc.Capabilities{}, forms)
		if err != nil {
			return nil, err
		}
		pkg, err = generate(strings.ReplaceAll(standard, "//wgslgen:", "//"))
		if err != nil {
			return nil, err
		}
		for _, m := range pkg.Modules {
			m.Desc.Source, err = module.SourceFor(&info.Capabilities, forms)
			if err != nil {
				return nil, err
			}
			m.Desc.Native, m.Desc.Forms = nil, (desc.FormEdits{})
			if c.Area == unlowered {
				m.Desc.Source = c.Source
			}
		}
		packages = append(packages, pkg)
	}
	return packages, nil
}

// withDirectives makes each uniform dynamic and has each entry point print, where their lines leave room for that.
func withDirectives(source string) string {
	module, err := reflect.Parse("", []byte(source))
	if err != nil {
		return source
	}
	lines := strings.Split(source, "\n")
	add := func(line int, end, directive string) {
		if line <= len(lines) && strings.HasSuffix(lines[line-1], end) {
			lines[line-1] += directive
		}
	}
	for _, b := range module.Bindings {
		if b.Space == reflect.Uniform {
			add(b.Pos.Line(), ";", " //wgslgen:dynamic")
		}
	}
	for _, e := range module.EntryPoints {
		if e.Stage != reflect.Vertex {
			add(e.Pos.Line(), "{", "\n//wgslgen:print 1")
		}
	}
	return strings.Join(lines, "\n")
}

// makePipeline makes one with a stage. A fragment stage gets a vertex stage that suits it.
func makePipeline(ctx context.Context, dev *gpu.Device, of *model.Stage, constants map[string]float64) error {
	stage := of.Desc
	p, graph := &desc.Pipeline{Name: stage.Entry, Groups: stage.Groups}, gpu.NewGraph(dev)
	var pass *gpu.Pass
	if of.Kind == reflect.Compute {
		compute := gpu.NewComputePass(graph, "case")
		compute.OnDispatch(func() {})
		p.Compute, pass = stage, compute.Pass
	} else {
		p.Vertex = stage
		if of.Kind == reflect.Fragment {
			feeder, err := generate(vertexStageFor(stage))
			if err != nil {
				return err
			}
			p.Vertex, p.Fragment = feeder.Stages[0].Desc, stage
		}
		render := gpu.NewPass(graph, "case", targetsOf(graph, p))
		render.OnDraw(func() {})
		pass = render.Pass
	}
	pass.Keep()
	impl.NewPipeline(pass, p, nil, append(onesFor(p), overridesOf(stage, constants)...)...)
	frame, err := graph.Compile(ctx)
	if err == nil {
		frame.Close()
	}
	return err
}

func vertexStageFor(fragment *desc.Stage) string {
	var enable, members string
	for _, in := range fragment.Inputs {
		typ := numeric{string(in.Scalar), in.Components, 0}.spelled()
		members += fmt.Sprintf(", @location(%d) @interpolate(%s) m%[1]d: %[3]s", in.Location, cmp.Or(in.Interpolation, "perspective"), typ)
		if in.Scalar == desc.F16 {
			enable = "enable f16;"
		}
	}
	return enable + "struct Out { @builtin(position) p: vec4f" + members + " } @vertex fn vs() -> Out { return Out(); }"
}
