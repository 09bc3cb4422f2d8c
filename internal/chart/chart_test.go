package chart_test

import (
	"encoding/xml"
	"errors"
	"fmt"
	"image"
	"io"
	"strconv"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/internal/chart"
	"github.com/wgslgen/wgslgen/internal/plan"
)

// chain plans a pass that clears the first of some targets, and copies from each to the next. The last is kept.
func chain(t *testing.T, names ...string) *plan.Plan {
	g := &plan.Graph{Screen: plan.Size{Width: 512, Height: 512}}
	var last plan.View
	for i, name := range names {
		next := plan.View{Resource: &plan.Resource{Name: name, Format: "rgba8unorm"}}
		pass := &plan.Pass{Name: name, Kind: plan.Copy, From: last, To: next}
		if i == 0 {
			pass = &plan.Pass{Name: name, Colors: []plan.View{next}}
		}
		g.Passes, last = append(g.Passes, pass), next
	}
	last.Resource.Life = plan.Kept
	g.Passes = append(g.Passes, &plan.Pass{Name: names[0], Off: true, Colors: []plan.View{last}})
	p, err := plan.Make(g)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// parse returns the page of an SVG, its boxes, and its text.
func parse(t *testing.T, svg string) (page image.Rectangle, boxes []image.Rectangle, text string) {
	for decoder := xml.NewDecoder(strings.NewReader(svg)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return page, boxes, text
		} else if err != nil {
			t.Fatal(err)
		}
		switch token := token.(type) {
		case xml.CharData:
			text += string(token) + "\n"
		case xml.StartElement:
			at := map[string]int{}
			for _, a := range token.Attr {
				at[a.Name.Local], _ = strconv.Atoi(a.Value)
			}
			switch area := image.Rect(at["x"], at["y"], at["x"]+at["width"], at["y"]+at["height"]); token.Name.Local {
			case "svg":
				page = area
			case "rect":
				if at["rx"] > 0 {
					boxes = append(boxes, area)
				}
			case "title", "style", "g", "text", "path":
			default:
				t.Errorf("the chart has the element %s", token.Name.Local)
			}
		}
	}
}

func TestNamesStayText(t *testing.T) {
	p := chain(t, `</text><script>&amp;"`, "nul\x00\x1b[31m", "two\nlines\t\xff", "影 ]]> %d \uffff", strings.Repeat("long ", 20))
	_, _, drawn := parse(t, chart.SVG(p))
	for _, text := range []string{drawn, chart.Text(p)} {
		for _, want := range []string{`</text><script>&amp;"`, `"nul\x00\x1b[31m"`, `"two\nlines\t\xff"`, `"影 ]]> %d \uffff"`, strings.Repeat("long ", 19)} {
			if !strings.Contains(text, want) {
				t.Errorf("%s is not in:\n%s", want, text)
			}
		}
	}
}

func TestLongFrames(t *testing.T) {
	names := make([]string, 100)
	for i := range names {
		names[i] = fmt.Sprint("target ", i)
	}
	p := chain(t, names...)
	if text, want := chart.Text(p), "Memory: 3.0 MiB; sharing saves 97.0 MiB of 100.0 MiB"; !strings.Contains(text, want) {
		t.Errorf("%s is not in:\n%s", want, text)
	}
	page, boxes, _ := parse(t, chart.SVG(p))
	if headers := 4 * 3; len(boxes) != 2*len(names)-1+headers || page.Dx() > 800 {
		t.Errorf("the chart has %d boxes and is %d pixels wide", len(boxes), page.Dx())
	}
	for i, a := range boxes {
		if !a.In(page) {
			t.Errorf("%v is outside %v", a, page)
		}
		for _, b := range boxes[:i] {
			if a.Overlaps(b) {
				t.Errorf("%v overlaps %v", a, b)
			}
		}
	}
}
