package debug_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/wgslgen/wgslgen/internal/testenv"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/debug"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/fixture/prints/gen"
)

// session is a device, and what it has printed.
type session struct {
	*testing.T
	dev *gpu.Device
	out strings.Builder
}

func start(t *testing.T, off ...gpu.Optimisation) *session { return startOn(t, testDriver, off...) }

func startOn(t *testing.T, from driver.Driver, off ...gpu.Optimisation) *session {
	dev, err := gpu.Open(t.Context(), testenv.Opened{Device: testenv.Device(t, from)}, off...)
	s := &session{T: t, dev: dev}
	s.must(err)
	t.Cleanup(func() { dev.Close() })
	return s
}

func (s *session) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *session) on(options debug.Options) {
	options.Output = &s.out
	s.must(debug.On(s.dev, options))
}

// printed checks the output since the last call.
func (s *session) printed(lines ...string) {
	s.Helper()
	if got, want := s.out.String(), strings.Join(append(lines, ""), "\n"); got != want {
		s.Errorf("printed\n%swant\n%s", got, want)
	}
	s.out.Reset()
}

func (s *session) failed(err error, lines ...string) {
	s.Helper()
	if want := strings.Join(lines, "\n"); !errors.Is(err, debug.ErrAssertion) || err.Error() != want {
		s.Errorf("the error is\n%v\nwant\n%s", err, want)
	}
}

func (s *session) compile(g *gpu.Graph) *gpu.Frame {
	frame, err := g.Compile(s.Context())
	s.must(err)
	s.Cleanup(frame.Close)
	return frame
}

func (s *session) roots(values []float32) ([]float32, error) {
	array := gpu.NewArrayOf(s.dev, values)
	failure := gen.RunRoots(s.Context(), s.dev, gen.ValuesGroup{Values: array}, gpu.Over(array))
	result, err := array.Read(s.Context())
	return result, errors.Join(failure, err)
}

func TestEveryKindOfValueIsPrinted(t *testing.T) {
	s := start(t)
	s.on(debug.Options{})
	empty := gen.OutGroup{Out: gpu.NewArray[float32](s.dev, 0)} // only a directive asks for its length
	s.must(gen.RunKinds(t.Context(), s.dev, empty, gpu.Workgroups(1), gpu.Override("scale", 2)))
	const who = `: pass "kinds", invocation (0, 0, 0): `
	s.printed(
		"kinds.wgsl:18"+who+"lamp = {on: true, color: (2, 1, -4), steps: ((1, -2), (3, 4))}",
		"kinds.wgsl:22"+who+"min = 0, turn[i] = (10, 2)",
		"kinds.wgsl:22"+who+"min = -1, turn[i] = (30, 4)",
		"kinds.wgsl:24"+who+"turn = ((10, 2), (30, 4)), lamp.color > vec3f(0) = (true, true, false)",
		"kinds.wgsl:25"+who+"THIRD = 0.3333333333333333, 1 << 40 = 1099511627776, modf(2.5) = {fract: 0.5, whole: 2}, array(1, 2.5) = (1, 2.5), ONLY_PRINTED = 7, 0xffffffffu = 4294967295, frexp(turn[1].y) = {fract: 0.5, exp: 3}",
		"kinds.wgsl:27"+who+"atomicLoad(&arrivals) = 1, arrayLength(&out) = 0, scale = 2",
		"kinds.wgsl:28"+who+"reached",
	)
}

func TestAnAssertionFailsOnlyWhenSwitchedOn(t *testing.T) {
	s := start(t)
	values, want := []float32{4, -9, 16, 144}, []float32{2, 3, 4, 12}
	got, err := s.roots(values)
	s.must(err)
	if !slices.Equal(got, want) {
		t.Errorf("the roots are %v", got)
	}
	s.on(debug.Options{Only: []int{2}})
	got, err = s.roots(values)
	if !slices.Equal(got, want) {
		t.Errorf("with the directives, the roots are %v", got)
	}
	s.failed(err, // the call that || guards did not fail too
		`roots.wgsl:6: pass "roots", invocation (1, 0, 0): assertion failed: x >= 0, with x = -9`,
		`roots.wgsl:17: pass "roots", invocation (3, 0, 0): assertion failed: abs(values[id.x] + 1) < LARGEST, with id.x = 3, values[id.x] = 144, abs(values[id.x] + 1) = 145, LARGEST = 100`)
	s.printed(`roots.wgsl:14: pass "roots", invocation (2, 0, 0): id.x = 2`)
	debug.Off(s.dev)
	_, err = s.roots(values)
	s.must(err)
	s.printed()
}

func TestAFloodIsBoundedAndHidesNoAssertion(t *testing.T) {
	s := start(t)
	s.on(debug.Options{Limit: 3})
	values := slices.Repeat([]float32{-1}, 2000)
	values[1999] = 200
	_, err := s.roots(values)
	if text := fmt.Sprint(err); !strings.Contains(text, "x = -1 (one of 1999 failures)") || !strings.Contains(text, "(1999, 0, 0): assertion failed: abs(") {
		t.Errorf("the error is %v", err)
	}
	if text := s.out.String(); strings.Count(text, "id.x = ") != 3 || !strings.HasSuffix(text, "roots.wgsl:14: pass \"roots\": dropped 997 of 1000 lines\n") {
		t.Errorf("printed\n%s", text)
	}
}

func TestInvocationsOfAFoldedGridHaveTheirWholeIDs(t *testing.T) {
	s := start(t)
	limit := int(s.dev.Info().Limits.Get("maxComputeWorkgroupsPerDimension"))
	if limit > 1<<16 {
		t.Skip("the device folds no grid that is quick to run")
	}
	last := 2*limit + 2
	s.on(debug.Options{Only: []int{last}})
	_, err := s.roots(make([]float32, last+2))
	s.must(err)
	s.printed(fmt.Sprintf(`roots.wgsl:14: pass "roots", invocation (%d, 0, 0): id.x = %[1]d`, last))
}

func TestMergedIndirectDispatchesPrintUnderTheirOwnNames(t *testing.T) {
	s := start(t)
	g, values := gpu.NewGraph(s.dev), gen.ValuesGroup{Values: gpu.NewArrayOf(s.dev, []float32{16, 16, 16, 16})}
	args := gpu.NewArrayOf(s.dev, []gpu.DispatchArgs{{X: 1, Y: 1, Z: 1}, {X: 2, Y: 1, Z: 1}})
	gen.AddRoots(g, values, gpu.Indirect(args.At(0))).Rename("short")
	gen.AddRoots(g, values, gpu.Indirect(args.At(1))).Rename("long")
	frame := s.compile(g)
	s.must(frame.Render(nil))
	s.on(debug.Options{})
	for range 2 {
		s.must(frame.Render(nil))
		s.printed(
			`roots.wgsl:14: pass "short", invocation (0, 0, 0): id.x = 0`,
			`roots.wgsl:14: pass "long", invocation (0, 0, 0): id.x = 0`,
			`roots.wgsl:14: pass "long", invocation (2, 0, 0): id.x = 2`)
	}
}

func TestKernelsOnSeveralGoroutinesGetTheirOwnFailures(t *testing.T) {
	s := start(t)
	s.on(debug.Options{})
	var group sync.WaitGroup
	for i := range 6 {
		group.Go(func() {
			_, err := s.roots([]float32{0, float32(2 - i)})
			if (err != nil) != (i > 2) || i > 2 && !strings.HasSuffix(err.Error(), fmt.Sprint("x = ", 2-i)) {
				t.Errorf("for %d the error is %v", 2-i, err)
			}
		})
	}
	group.Wait()
	s.printed(slices.Repeat([]string{`roots.wgsl:14: pass "roots", invocation (0, 0, 0): id.x = 0`}, 6)...)
}

func TestDrawsPrintTheirOwnValuesAndTheSamePicture(t *testing.T) {
	for name, off := range map[string][]gpu.Optimisation{"batched": nil, "unbatched": {gpu.Batching}, "multisampled": nil} {
		t.Run(name, func(t *testing.T) {
			s := start(t, off...)
			g, screen, right := gpu.NewGraph(s.dev), gpu.NewOffscreen(s.dev, 4, 4), float32(0.5)
			pass := gpu.NewPass(g, "quads", gen.ColorTargets{Color: g.Screen()})
			if name == "multisampled" {
				pass.Multisample()
			}
			quads := gen.NewQuads(pass)
			pass.OnDraw(func() {
				quads.Draw(gpu.Vertices(3), gen.Quad{Left: -1, Shade: 1})
				quads.Draw(gpu.Vertices(3), gen.Quad{Left: 0, Shade: right})
			})
			frame := s.compile(g)
			picture := func() []byte {
				s.must(frame.Render(screen))
				image, err := screen.Image(t.Context())
				s.must(err)
				return image.Pix
			}
			plain := picture()
			s.on(debug.Options{Only: []int{2, 1}})
			for range 4 {
				if !slices.Equal(picture(), plain) || plain[0] < 127 {
					t.Error("the picture has changed, or is dark")
				}
				s.printed(`quads.wgsl:21: pass "quads", pixel (2, 1): quad.shade = 0.5, dpdx(at.x) = 1`, `common/half.wgsl:5: pass "quads", pixel (2, 1): x = 0.5`)
			}
			s.on(debug.Options{Only: []int{2, 2}}) // which is discarded
			right = 3
			if err := frame.Render(screen); !errors.Is(err, debug.ErrAssertion) || !strings.Contains(err.Error(), "quad.shade = 3 (one of ") {
				t.Errorf("the error is %v", err)
			}
			s.printed()
		})
	}
}

func TestBatchingLeavesRoomForPrints(t *testing.T) {
	portable := testDriver
	portable.Portable = true
	s := startOn(t, portable)
	s.on(debug.Options{})
	g, one := gpu.NewGraph(s.dev), gpu.NewBufferOf[float32](s.dev, 1)
	pass := gpu.NewPass(g, "crowded", gen.ColorTargets{Color: g.Screen()})
	crowded := gen.NewCrowded(pass, gen.TermsGroup{A: one, B: one, C: one, D: one, E: one, F: one, G: one})
	pass.OnDraw(func() { crowded.Draw(gpu.Vertices(1), 2) })
	s.must(s.compile(g).Render(gpu.NewOffscreen(s.dev, 1, 1)))
	s.printed(`crowded.wgsl:22: pass "crowded", pixel (0, 0): sum = 14`)
}

func TestAReplayedPassIsSwitchedInEachCombinationOfFeatures(t *testing.T) {
	s := start(t)
	if info := s.dev.Info(); !info.Offers("shader-f16") {
		t.Skip("the device has no f16")
	}
	g, screen := gpu.NewGraph(s.dev), gpu.NewOffscreen(s.dev, 1, 1)
	cold := gen.AddTinted(g, gpu.NewTarget(g, "cold", gpu.RGBA8Unorm, gpu.Keep()))
	cold.Rename("cold")
	gen.AddTinted(g, g.Screen(), gen.WarmFeature(true))
	frame := s.compile(g)
	for _, on := range []bool{false, false, true, true, false, false, true} {
		debug.Off(s.dev)
		if on {
			s.on(debug.Options{})
		}
		s.must(frame.Render(screen))
		if !on {
			s.printed()
			continue
		}
		s.printed(`tinted.wgsl:7: pass "cold", pixel (0, 0): tint = (0.25, 1)`,
			`tinted.wgsl:7: pass "tinted", pixel (0, 0): tint = (0.25, 1)`, `tinted.wgsl:10: pass "tinted", pixel (0, 0): tint.x = 0.5`)
	}
}

func TestBadOptionsAreRefused(t *testing.T) {
	s := start(t)
	for _, options := range []debug.Options{{Only: []int{-1}}, {Only: []int{1, 2, 3, 4}}, {Limit: -1}} {
		if debug.On(s.dev, options) == nil {
			t.Errorf("%+v is taken", options)
		}
	}
	debug.Off(nil)
	if debug.On(nil, debug.Options{}) == nil {
		t.Error("a nil device is taken")
	}
}

func TestAFeatureThatOnlyADirectiveNeeds(t *testing.T) {
	portable := testDriver
	portable.Portable = true
	s := startOn(t, portable)
	s.must(gen.RunHalves(t.Context(), s.dev, gpu.Workgroups(1)))
	s.on(debug.Options{})
	err := gen.RunHalves(t.Context(), s.dev, gpu.Workgroups(1))
	if want := `halves.wgsl: the shader's print and assert directives need the feature "shader-f16"`; !strings.Contains(fmt.Sprint(err), want) {
		t.Errorf("the error is %v, want %s", err, want)
	}
}

func TestPrintsThatRuleOutBatching(t *testing.T) {
	s := start(t)
	g, screen := gpu.NewGraph(s.dev), gpu.NewOffscreen(s.dev, 1, 1)
	pass := gpu.NewPass(g, "strict", gen.ColorTargets{Color: g.Screen()})
	strict := gen.NewStrict(pass, gpu.PointList, gpu.BlendAdd)
	pass.OnDraw(func() {
		for _, level := range []float32{0, 0.4, 0} {
			strict.Draw(gpu.Vertices(1), level)
		}
	})
	frame := s.compile(g)
	for _, lines := range [][]string{nil, {`strict.wgsl:11: pass "strict", pixel (0, 0): level = 0.4, dpdx(at.x) = 1`}, nil} {
		debug.Off(s.dev)
		if lines != nil {
			s.on(debug.Options{})
		}
		s.must(frame.Render(screen))
		s.printed(lines...)
		image, err := screen.Image(t.Context())
		s.must(err)
		if image.Pix[0] != 102 {
			t.Errorf("the pixel is %v", image.Pix)
		}
	}
}
