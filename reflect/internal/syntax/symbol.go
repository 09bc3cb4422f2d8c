package syntax

import "strings"

// A Symbol stands for a spelling. Within a file, equal names have equal
// symbols, from 1 up to File.NumSymbols. Those below NumPredeclared are the same
// in every file.
type Symbol int32

// A nameTable gives spellings dense numbers, from 1.
type nameTable struct {
	slots []slot // open addressing; a power of two long and at most half full
	names []string
}

type slot struct {
	hash   uint32
	number int32
}

func (t *nameTable) find(name string, hash uint32) int32 {
	if len(t.slots) == 0 {
		return 0
	}
	mask := uint32(len(t.slots) - 1)
	for i := (hash ^ hash>>15) & mask; ; i = (i + 1) & mask {
		if s := t.slots[i]; s.number == 0 || s.hash == hash && t.names[s.number-1] == name {
			return s.number
		}
	}
}

func (t *nameTable) add(name string, hash uint32) int32 {
	t.names = append(t.names, name)
	if 2*len(t.names) > len(t.slots) {
		old := t.slots
		t.slots = make([]slot, max(128, 4*len(old)))
		for _, s := range old {
			if s.number != 0 {
				t.place(s)
			}
		}
	}
	t.place(slot{hash, int32(len(t.names))})
	return int32(len(t.names))
}

// reset empties the table, in time that does not depend on earlier uses of it.
func (t *nameTable) reset() {
	if len(t.slots) > 512+16*len(t.names) {
		t.slots = nil
	}
	clear(t.slots)
	clear(t.names)
	t.names = t.names[:0]
}

func (t *nameTable) place(s slot) {
	mask := uint32(len(t.slots) - 1)
	i := (s.hash ^ s.hash>>15) & mask
	for t.slots[i].number != 0 {
		i = (i + 1) & mask
	}
	t.slots[i] = s
}

// Names are hashed by FNV-1a.
const emptyHash uint32 = 2166136261

func hashByte(hash uint32, c byte) uint32 { return (hash ^ uint32(c)) * 16777619 }

func hashName(name string) uint32 {
	hash := emptyHash
	for i := range len(name) {
		hash = hashByte(hash, name[i])
	}
	return hash
}

const reservedWords = `NULL Self abstract active alignas alignof as asm asm_fragment async attribute auto
await become cast catch class co_await co_return co_yield coherent column_major common compile
compile_fragment concept const_cast consteval constexpr constinit crate debugger decltype delete demote
demote_to_helper do dynamic_cast enum explicit export extends extern external fallthrough filter final
finally friend from fxgroup get goto groupshared highp impl implements import inline instanceof interface
layout lowp macro macro_rules match mediump meta mod module move mut mutable namespace new nil noexcept
noinline nointerpolation non_coherent noncoherent noperspective null nullptr of operator package
packoffset partition pass patch pixelfragment precise precision premerge priv protected pub public
readonly ref regardless register reinterpret_cast require resource restrict self set shared sizeof smooth
snorm static static_assert static_cast std subroutine super target template this thread_local throw trait
try type typedef typeid typename typeof union unless unorm unsafe unsized use using varying virtual
volatile wgsl where with writeonly yield`

// predeclared starts with the keywords, in the order of their tokens, and goes
// on with the reserved words, up to lastReserved.
var predeclared, lastReserved = func() (*nameTable, Symbol) {
	t := new(nameTable)
	for _, word := range append(tokenText[KwAlias:], strings.Fields(reservedWords)...) {
		t.add(word, hashName(word))
	}
	return t, Symbol(len(t.names))
}()

// Predeclare returns the symbol that a name has in every file. Call it only
// while packages are being initialised.
func Predeclare(name string) Symbol {
	hash := hashName(name)
	if number := predeclared.find(name, hash); number != 0 {
		return Symbol(number)
	}
	return Symbol(predeclared.add(name, hash))
}

// NumPredeclared returns the lowest symbol that is not predeclared.
func NumPredeclared() int { return 1 + len(predeclared.names) }

// NumSymbols returns a number above every symbol of the file.
func (f *File) NumSymbols() int { return NumPredeclared() + len(f.names) }

// Name returns the spelling of a symbol.
func (f *File) Name(s Symbol) string {
	if own := int(s) - NumPredeclared(); own >= 0 {
		return f.names[own]
	}
	return predeclared.names[s-1]
}
