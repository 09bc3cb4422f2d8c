package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/wgslgen/wgslgen/emit"
)

// maxSide is the longest side that -size takes for the screen.
const maxSide = 1 << 16

// size adds the flag -size.
func (f *flags) size(width, height *int) {
	f.Func("size", "", func(size string) error {
		w, h, _ := strings.Cut(size, "x")
		*width, _ = strconv.Atoi(w)
		*height, _ = strconv.Atoi(h)
		if min(*width, *height) < 1 || max(*width, *height) > maxSide {
			return errors.New("want WIDTHxHEIGHT, with sides from 1 to " + strconv.Itoa(maxSide))
		}
		return nil
	})
}

func graph(args []string) error {
	f := newFlags()
	f.list(&f.options.Exclude, "exclude")
	asSVG := f.Bool("svg", false, "")
	width, height := 1920, 1080
	f.size(&width, &height)
	dir, file, err := f.parseFile(args, "graph", "*.frame.toml file")
	if err != nil {
		return err
	} else if !emit.IsFrameFile(file) {
		return wrongCallf("%s is not a *.frame.toml file", file)
	}
	chart, err := emit.Graph(dir, file, width, height, f.options)
	if err != nil {
		return err
	}
	output := chart.Text
	show(chart.Warnings)
	if *asSVG {
		output = chart.SVG
	}
	_, err = fmt.Print(output)
	return err
}
