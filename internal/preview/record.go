package preview

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// A Recording is some frames that are rendered to PNG files.
type Recording struct {
	// Path takes the last frame, or each one if it has a place for the number, such as %03d.
	Path          string
	Target        string // to save in place of the screen
	Width, Height int
	First         Moment // its Step is that of every frame
	Frames        int
}

// numbered returns the path of a frame, and whether it has the frame's number.
func (r *Recording) numbered(frame int) (path string, found bool) {
	at := regexp.MustCompile(`%\d{0,2}d`).FindStringIndex(r.Path)
	if at == nil {
		return r.Path, false
	}
	return r.Path[:at[0]] + fmt.Sprintf(r.Path[at[0]:at[1]], frame) + r.Path[at[1]:], true
}

// Check returns why a frame cannot be recorded, or nil.
func (r *Recording) Check(p *Preview) error {
	first, _ := r.numbered(0)
	if info, err := os.Stat(filepath.Dir(first)); err != nil || !info.IsDir() {
		return fmt.Errorf("there is no folder %s to save in", filepath.Dir(first))
	}
	targets := map[string]bool{}
	for _, t := range p.frame.Targets {
		if !t.Input {
			targets[t.Name] = true
		}
	}
	names := strings.Join(slices.Sorted(maps.Keys(targets)), ", ")
	switch onScreen := r.Target == "" || r.Target == desc.Screen; {
	case onScreen && p.drawsScreen || targets[r.Target]:
		return nil
	case names == "" && onScreen:
		return errors.New("no pass draws to the screen, and the frame has no other target")
	case names == "":
		return fmt.Errorf("the frame has no target `%s`, but only the screen", r.Target)
	case onScreen:
		return fmt.Errorf("no pass draws to the screen: choose one of %s with -target", names)
	}
	return fmt.Errorf("the frame has no target `%s`: choose one of %s", r.Target, names)
}

// Record renders the frames and saves them.
func (r *Recording) Record(ctx context.Context, s *Scene) error {
	screen := gpu.NewOffscreen(s.dev, r.Width, r.Height)
	defer screen.Close()
	now := r.First
	for ; now.Frame < r.Frames && ctx.Err() == nil; now.Frame++ {
		now.Time = r.First.Time + float64(now.Frame)*now.Step
		s.Feed(now, r.Width, r.Height)
		var err error
		if path, each := r.numbered(now.Frame); each || now.Frame == r.Frames-1 {
			err = r.save(ctx, s, screen, path)
		} else {
			err = s.Frame.Render(screen)
		}
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (r *Recording) save(ctx context.Context, s *Scene, screen *gpu.Offscreen, path string) error {
	picture, err := r.render(ctx, s, screen)
	if err != nil {
		return err
	}
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, picture); err != nil {
		return err
	}
	return os.WriteFile(path, encoded.Bytes(), 0o666)
}

func (r *Recording) render(ctx context.Context, s *Scene, screen *gpu.Offscreen) (*image.NRGBA, error) {
	if r.Target != "" && r.Target != desc.Screen {
		return s.Frame.Capture(ctx, screen, s.Resources[r.Target])
	}
	if err := s.Frame.Render(screen); err != nil {
		return nil, err
	}
	return screen.Image(ctx)
}
