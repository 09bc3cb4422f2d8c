package model

import (
	"slices"

	"github.com/wgslgen/wgslgen/emit/internal/naming"
	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/reflect"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// A Linking is some shaders that are linked with the same values.
type Linking struct {
	// Shaders is sorted by path.
	Shaders []*Shader
	// Lenders are the other files that Shaders import bindings from. Only the groups that they declare are generated.
	Lenders []*Shader
	// Features is the desc.Module.Features of every module.
	Features []desc.Switch
	// Constants holds those that the project file does not give.
	Constants map[string]string
}

// A Folder is a folder of shaders.
type Folder struct {
	Linking
	Specializations []*Specialization
	// Replaced is set by Build. It has the files that it has left out of Shaders, as only specializations use them.
	Replaced map[string]bool
	// Path returns the path in the folder of a file that a Location names.
	Path func(filename string) string
	// WholeGroups, if it is not nil, reports whether each @group of a file counts as declared.
	WholeGroups func(file string) bool
	// Compiled, if it is not nil, is that of the folder's project.
	Compiled func(pipeline string, choices []string) []string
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

	only         *Specialization // that it is linked for, if any
	combinations []Combination   // by their number; nil with no Choices
	usual        int             // the number of the default one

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

	// What specializations have made of the folder's files.
	taken  map[entryID]bool // the entry points that they have; true if one's home is that file
	failed map[string]bool

	all     []*Shader          // with the lenders, of every linking
	linking *Linking           // the one that is being added
	byPath  map[string]*Shader // its shaders
	current *Shader            // the one that a step is at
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
		taken:        map[entryID]bool{},
		failed:       map[string]bool{},
		values:       valueHasher{},
	}
	folder.Replaced = map[string]bool{}
	for _, s := range folder.Specializations {
		b.addSpecialization(s)
	}
	b.dropReplaced()
	shaders, groups := len(b.all), len(b.declaredGroups)
	b.addLinking(&folder.Linking)
	// What the folder shares with a specialization is declared under the folder's name for it, so that asks first.
	b.all, b.declaredGroups = slices.Concat(b.all[shaders:], b.all[:shaders]), slices.Concat(b.declaredGroups[groups:], b.declaredGroups[:groups])
	b.joinNamesakes()
	b.addPairs()
	b.addGroups()
	b.addFeatures()
	b.askForNames()
	return b.pkg, append(b.faults, b.pkg.SettleNames()...)
}

// addLinking adds all that some shaders declare, and their pipelines.
func (b *builder) addLinking(l *Linking) {
	b.linking, b.byPath, b.all = l, map[string]*Shader{}, append(b.all, slices.Concat(l.Shaders, l.Lenders)...)
	for _, s := range l.Shaders {
		b.byPath[s.Path] = s
		if s.Lowered != nil {
			s.Module = s.Lowered.Interface
		}
	}
	for _, b.current = range l.Lenders {
		b.uniteCombinations(b.current)
		if b.current.Module != nil {
			b.declareGroups(b.current)
		}
	}
	// Each step needs the one before it to have seen every file.
	for _, step := range []func(*Shader){b.uniteCombinations, b.checkSize, b.checkDirectives, b.addData, b.declareGroups, b.addStages, b.addPipelines} {
		for _, b.current = range l.Shaders {
			if b.current.Module != nil {
				step(b.current)
			}
		}
	}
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
