package model

import (
	"github.com/wgslgen/wgslgen/emit/internal/naming"
	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/reflect"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// A Folder is a folder of shaders.
type Folder struct {
	// Shaders is sorted by path.
	Shaders []*Shader
	// Lenders are the other files that Shaders import bindings from. Only the groups that they declare are generated.
	Lenders []*Shader
	// Path returns the path in the folder of a file that a Location names.
	Path func(filename string) string
	// Features is the desc.Module.Features of every module.
	Features []desc.Switch
	// Choices lists those that are chosen at run time.
	Choices []*Feature
	// Types maps WGSL types to the user's own.
	Types TypeMap
	// Pairs lists the stages that frame files pair.
	Pairs []*Pair
}

// A Shader is one file of a Folder.
type Shader struct {
	Path    string           // slash-separated
	Module  *reflect.Module  // nil if the file has faults, which have been reported
	Lowered *reflect.Lowered // needed only if it has entry points or overrides
	// Guest says that the file is there only to lend its stages to others' pipelines.
	Guest bool
	// Choices names the features that it tests and that are chosen at run time. See Combine.
	Choices []string

	combinations []Combination // by their number; nil with no Choices
	usual        int           // the number of the default one

	stages     []*Stage
	stageNamed map[string]*Stage
	items      int // so far, against maxItems

	structs   []mention[*Struct]
	constants []mention[*Constant]
	targets   []mention[*Targets]
}

type builder struct {
	*Folder
	pkg    *Package
	faults diag.List

	// What each part of a Module has become.
	types     map[typeUse]*Type
	structs   map[*reflect.Struct]*Struct
	resources map[*reflect.Binding]*resource

	// What files share, by all that makes it the same.
	sameType     map[Type]*Type
	sameStruct   map[string]*Struct
	sameVertex   map[string]*Struct
	sameConstant map[string]*Constant
	sameTargets  map[string]*Targets

	declaredGroups []*declaredGroup
	declaredWith   map[bindingID]*declaredGroup
	users          []*groupUser

	current *Shader // the one that a step is at
	byPath  map[string]*Shader
	values  valueHasher
}

// Build returns the package for a folder, with its warnings and faults. After
// a fault, the package is incomplete.
func Build(folder *Folder) (*Package, diag.List) {
	b := &builder{
		Folder:       folder,
		pkg:          &Package{Names: naming.NewTable()},
		types:        map[typeUse]*Type{},
		structs:      map[*reflect.Struct]*Struct{},
		resources:    map[*reflect.Binding]*resource{},
		sameType:     map[Type]*Type{},
		sameStruct:   map[string]*Struct{},
		sameVertex:   map[string]*Struct{},
		sameConstant: map[string]*Constant{},
		sameTargets:  map[string]*Targets{},
		declaredWith: map[bindingID]*declaredGroup{},
		byPath:       map[string]*Shader{},
		values:       valueHasher{},
	}
	for _, s := range folder.Shaders {
		if b.byPath[s.Path] = s; s.Lowered != nil {
			s.Module = s.Lowered.Interface
		}
	}
	for _, b.current = range folder.Lenders {
		if b.uniteCombinations(b.current); b.current.Module != nil {
			b.declareGroups(b.current)
		}
	}
	// Each step needs the one before it to have seen every file.
	for _, step := range []func(*Shader){b.uniteCombinations, b.checkSize, b.checkDirectives, b.addData, b.declareGroups, b.addStages, b.addPipelines} {
		for _, b.current = range folder.Shaders {
			if b.current.Module != nil {
				step(b.current)
			}
		}
	}
	b.joinNamesakes()
	b.addPairs()
	b.addGroups()
	b.addFeatures()
	b.askForNames()
	return b.pkg, append(b.faults, b.pkg.SettleNames()...)
}

// position returns a location as generated code gives it.
func (f *Folder) position(at reflect.Location) desc.Position {
	return desc.Position{File: f.Path(at.Filename()), Line: at.Line()}
}

// symbol returns the symbol for a declaration, with the name that it would like.
func (b *builder) symbol(d *reflect.Decl, goName func(string) string) Symbol {
	s := Symbol{Doc: d.Doc, File: b.Path(d.Pos.Filename()), at: d.Pos}
	if name := find(d, "name"); name != nil && isExported(name.Args) {
		s.Name, s.pinned = name.Args, true
	} else {
		s.Name = goName(d.Name)
	}
	return s
}

// merge records that other declares the same thing as s.
func (s *Symbol) merge(other Symbol) {
	s.Shared = s.Shared || other.Shared || s.File != other.File
	s.pinned = s.pinned || other.pinned
	if s.Doc == "" {
		s.Doc = other.Doc
	}
}
