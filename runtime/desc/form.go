package desc

// Forms is a set of ways in which a module can be edited to do what WebGPU alone cannot. The
// runtime chooses them as draws need them. A render loop of your own can ignore them.
type Forms uint8

// The forms, in the order in which their edits are made at one place.
const (
	// ExactLengths subtracts from the length of each array the elements that only pad its binding.
	// Their numbers are in a uniform array<vec4u, 256> at PaddingBinding of the array's group, by binding number.
	ExactLengths Forms = 1 << iota
	// FoldedGrid lets a dispatch of another shape stand for a grid that is too long for the device. A uniform array<vec3u, 2> at
	// GridBinding of group 0 holds the workgroup counts of that dispatch, and of the grid. Workgroups match by their linear index.
	FoldedGrid
	// Rows makes each dynamic uniform a read-only storage array, with elements RowStride apart. Instance
	// FirstRow + i reads element i, and sees 0 as its instance_index. Any other instance reads element 0.
	// So draws that differ only in their dynamic values can be the instances of one.
	Rows
	// RowsInFragments goes with Rows if a fragment shader reads a dynamic uniform. It makes vertex shaders pass it the row, at RowLocation.
	RowsInFragments
	// DepthRange clamps frag_depth to the viewport's range of depths, which is a uniform vec2f at DepthBinding of group 0.
	// It is for drivers with the quirk WantsNativeEdits, whose plain form clamps it to the range from 0 to 1.
	DepthRange
	// Prints makes the print and assert directives write records to a storage buffer at PrintBinding of group 0.
	// It is not for vertex stages.
	Prints
)

// The instances that stand for rows, and the location at which a fragment shader gets its row.
const (
	FirstRow    = 0x7f000000
	MaxRows     = 1 << 24
	RowLocation = 13
)

// RowStride returns how far apart the rows of a value are.
func RowStride(size int) int { return (size + 15) &^ 15 }

// The numbers of the bindings that forms add. They are among the last that every device has.
const (
	PaddingBinding = 998
	GridBinding    = 997
	PrintBinding   = 996
	DepthBinding   = 995
)

// PaddingLength is the number of u32 at PaddingBinding.
const PaddingLength = 1024

// FormEdits holds the edits that give each form of a module. A form that would change nothing has none.
type FormEdits struct {
	ExactLengths    []Edit
	FoldedGrid      []Edit
	Rows            []Edit
	RowsInFragments []Edit
	DepthRange      []Edit
}

// lists returns the lists in the order of their forms.
func (e *FormEdits) lists() [][]Edit {
	return [][]Edit{e.ExactLengths, e.FoldedGrid, e.Rows, e.RowsInFragments, e.DepthRange}
}

// Offered returns the forms that have edits.
func (e *FormEdits) Offered() (forms Forms) {
	for i, list := range e.lists() {
		if len(list) > 0 {
			forms |= 1 << i
		}
	}
	return forms
}

// Offered returns those forms that change the module when it is in some.
func (m *Module) Offered(in Forms) Forms {
	if in&Prints != 0 && len(m.Prints.Entries) > 0 {
		return Prints | m.Prints.Forms.Offered()
	}
	return m.Forms.Offered()
}

// SourceFor returns the WGSL to give a device, in some forms or in none.
func (m *Module) SourceFor(device *Capabilities, forms ...Forms) (string, error) {
	var wanted Forms
	for _, f := range forms {
		wanted |= f
	}
	if m.Offered(wanted)&Prints != 0 {
		source, err := m.Edited(m.Prints.Source)
		if err != nil {
			return "", err
		}
		m = &Module{Path: m.Path, Source: source, Native: m.Prints.Native, Forms: m.Prints.Forms}
	}
	var lists [][]Edit
	if device.Quirks.Has(WantsNativeEdits) {
		lists = append(lists, m.Native)
	}
	for i, list := range m.Forms.lists() {
		if wanted&(1<<i) != 0 {
			lists = append(lists, list)
		}
	}
	return m.Edited(lists...)
}
