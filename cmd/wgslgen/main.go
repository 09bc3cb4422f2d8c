// Command wgslgen turns a folder of WGSL shaders into a Go package.
//
//	//go:generate go tool wgslgen ./shaders
//
// Run wgslgen -help for its commands and flags.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime/debug"

	"golang.org/x/term"

	"github.com/wgslgen/wgslgen/emit"
	"github.com/wgslgen/wgslgen/reflect"
)

const usage = `wgslgen turns a folder of WGSL shaders into a Go package.

Usage:
  wgslgen [flags] DIR             generate the package
  wgslgen vet [flags] PATH...     report faults in folders or files
  wgslgen reflect [flags] FILE    describe a shader as JSON
  wgslgen lower [flags] FILE      print the WGSL that the native driver gets
  wgslgen graph [flags] FILE      show the plan of a frame file
  wgslgen run [flags] FILE        show a frame file or a shader, with no Go
  wgslgen fmt [flags] [PATH...]   format shaders, or standard input
  wgslgen lsp [flags]             serve an editor, on standard input and output
  wgslgen init [flags] DIR        start a project, or add shaders to a module
  wgslgen setup [flags]           install wgpu-native, or get it for shipping
  wgslgen doctor                  check that this machine can draw

Flags for generating:
  -o DIR          the package's folder (default: gen, beside the shader folder)
  -pkg NAME       the package's name (default: that of its folder)
  -type MAPPING   use your own vectors and matrices: a package with Vec2, Vec3,
                  Vec4 and Mat4, or a pair such as vec3f=example.com/maths.Vector
  -check          write nothing; print a diff and exit 1 if the package is stale
  -watch          generate again whenever a shader changes
  -skip-invalid   leave out files that are not valid WGSL, with a warning

Flags for generating, vet, graph and run:
  -exclude GLOB   leave out the files and folders that match

Flags for vet, reflect, lower, graph and run:
  -root DIR       the shader folder that a file is in (default: the file's own)
  -json           vet only: print the diagnostics as JSON
  -size WxH       graph only: the screen's size (default: 1920x1080)
  -svg            graph only: print a chart as SVG, in place of text

Flags for run, which serves a page and follows your edits unless it has -o:
  -set NAME=N,N,...   give numbers to a member, an override or a parameter
  -input NAME=FILE    give a texture a picture, or a buffer a file's bytes
  -length NAME=N      give a runtime-sized array its length
  -pipeline NAME      the pipeline to show, if a shader has several
  -mesh NAME          cube, sphere, torus, plane or quad (default: cube, or quad
                      for a position of two components)
  -vertices N         the vertices that are drawn with no mesh (default: 3)
  -instances N        the instances (default: as many as -set has values for)
  -camera Y,P,D       the camera's yaw and pitch in degrees, and its distance
                      (default: 30,20,5)
  -time SECONDS       the time of the first frame
  -size WxH           the screen's size (default: the page's, or 1280x720)
  -http ADDRESS       where to serve (default: a free port on loopback)
  -o FILE.png         save the last frame, or each if the name has %d or %03d
  -frames N, -fps N   with -o: how many frames, and how many a second (1, 60)
  -pointer X,Y        with -o: the pointer's place, in pixels
  -target NAME        with -o: save this target in place of the screen

Flags for fmt:
  -l              list the files that are not formatted
  -w              write the result to each file, in place of printing it
  -d              print a diff, and exit 1 if there is one

Flags for init:
  -module PATH    make a new module with this path, even inside another
  -checkout DIR   take wgslgen from this folder (default: where it came from)

Flags for setup:
  -archive ZIP    take the library from this file or URL
  -sha256 HEX     the archive's checksum, if it is not the release
  -software       also install lavapipe, even on a Linux machine with a GPU
  -o DIR          copy the library into a folder
  -embed DIR      put the library into the Go package in a folder
  -target OS/ARCH the system for -o and -embed (default: GOOS and GOARCH)

Flags for all:
  -feature NAME[=false]   give a name in WESL's @if its value
  -other-features=false   make every feature that has no value false
  -constant NAME=VALUE    give constants::NAME its value, such as 16u
  -whole-groups           make each @group of a file one type
  -help, -version

-type, -exclude, -feature, -constant, -set, -input and -length can be repeated.
Flags win over wesl.toml.
Exit status: 0 on success, 1 for faults in the input, 2 for a wrong call.
`

// A wrongCall is a fault in the command line.
type wrongCall struct{ error }

func (w wrongCall) Unwrap() error { return w.error }

func wrongCallf(format string, args ...any) error { return wrongCall{fmt.Errorf(format, args...)} }

// errReported ends a command that has printed its faults itself.
var errReported = errors.New("faults were reported")

// errVersion ends a command that is asked for the version, as flag.ErrHelp does for the usage.
var errVersion = errors.New("the version was asked for")

var commands = map[string]func(args []string) error{
	"vet": vet, "reflect": describe, "lower": lower, "graph": graph, "fmt": formatShaders,
	"init": initProject, "setup": setup, "doctor": examine, "lsp": serveEditor, "run": run,
}

func main() {
	command, args := generate, os.Args[1:]
	if len(args) > 0 && commands[args[0]] != nil {
		command, args = commands[args[0]], args[1:]
	}
	os.Exit(report(command(args)))
}

// report prints an error, and returns the exit status for it.
func report(err error) int {
	faults, isFaults := errors.AsType[reflect.Diagnostics](err)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, flag.ErrHelp):
		_, _ = os.Stdout.WriteString(usage)
		return 0
	case errors.Is(err, errVersion):
		fmt.Println("wgslgen", version())
		return 0
	case errors.As(err, new(wrongCall)):
		fmt.Fprintf(os.Stderr, "wgslgen: %v\nRun wgslgen -help for usage.\n", err)
		return 2
	case isFaults:
		show(faults)
		if errors.Is(err, emit.ErrInvalidFiles) {
			fmt.Fprintf(os.Stderr, "wgslgen: nothing was written, as %v; -skip-invalid or -exclude generates the rest\n", emit.ErrInvalidFiles)
		}
	case !errors.Is(err, errReported):
		fmt.Fprintln(os.Stderr, "wgslgen:", err)
	}
	return 1
}

// show prints diagnostics, in colour on a terminal.
func show(list reflect.Diagnostics) {
	if len(list) > 0 {
		colour := term.IsTerminal(int(os.Stderr.Fd())) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
		fmt.Fprint(os.Stderr, list.Text(colour))
	}
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
