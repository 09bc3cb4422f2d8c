package syntax

import (
	"slices"
	"strings"
)

// A Symbol stands for a spelling. Within a file, equal names have equal
// symbols, from 1 up to File.NumSymbols. Those below NumPredeclared are the same
// in every file.
type Symbol int32

// A nameTable finds what a word is. It has open addressing, and is a power of two long and at most half full.
type nameTable []slot

type slot struct {
	key    uint64
	symbol Symbol // 0 in a free slot
	kind   Token
	short  bool
}

// A word's key is its bytes as the digits of a number. No two words of up to maxShort bytes have the same.
const maxShort = 8

func extendKey(key uint64, c byte) uint64 { return key*257 + uint64(c) }

func keyOf(word string) (key uint64) {
	for i := range len(word) {
		key = extendKey(key, word[i])
	}
	return key
}

// first returns where the search for a key starts.
func (t nameTable) first(key uint64) int { return int(key*0x9E3779B97F4A7C15>>40) & (len(t) - 1) }

// find returns the index of the slot that has a word of a file, or else of the free one where it belongs.
func (t nameTable) find(f *File, word string, key uint64) int {
	for i := t.first(key); ; i = (i + 1) & (len(t) - 1) {
		if s := &t[i]; s.key == key && (s.short && len(word) <= maxShort || s.symbol != 0 && f.Name(s.symbol) == word) || s.symbol == 0 {
			return i
		}
	}
}

// place adds a word that the table lacks.
func (t nameTable) place(s slot) {
	i := t.first(s.key)
	for t[i].symbol != 0 {
		i = (i + 1) & (len(t) - 1)
	}
	t[i] = s
}

// grown returns a longer table with the same words.
func (t nameTable) grown() nameTable {
	grown := make(nameTable, 2*len(t))
	for _, s := range t {
		if s.symbol != 0 {
			grown.place(s)
		}
	}
	return grown
}

// A lexicon has the predeclared words, and those of the file that is being scanned.
type lexicon struct {
	table nameTable
	added []int // the slots of the file's own, until the table grows
}

// add gives a free slot to a word of a file.
func (l *lexicon) add(i int, f *File, word Span, key uint64) slot {
	s, text := slot{key, Symbol(f.NumSymbols()), identifier, word.End-word.Start <= maxShort}, f.Text(word)
	if text == "_" {
		s.kind = underscore
	} else if strings.HasPrefix(text, "__") {
		s.kind = reserved
	}
	l.table[i], f.names = s, append(f.names, word)
	if len(l.table) == len(predeclaredTable) {
		l.added = append(l.added, i)
	}
	if 2*f.NumSymbols() > len(l.table) {
		l.table = l.table.grown()
	}
	return s
}

// reset leaves only the predeclared words.
func (l *lexicon) reset() {
	if len(l.table) != len(predeclaredTable) {
		l.table, l.added = slices.Clone(predeclaredTable), nil
	}
	for _, i := range l.added {
		l.table[i] = slot{}
	}
	l.added = l.added[:0]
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

// predeclared spells the symbols that every file has, from 1. The first are the keywords and the reserved words.
var predeclared, predeclaredTable = func() ([]string, nameTable) {
	words, table := append(tokenText[KwAlias:], strings.Fields(reservedWords)...), make(nameTable, 2048)
	for i, word := range words {
		kind := reserved
		if i < int(numTokens-KwAlias) {
			kind = KwAlias + Token(i)
		}
		table.place(slot{keyOf(word), Symbol(i + 1), kind, len(word) <= maxShort})
	}
	return words, table
}()

// Predeclare returns the symbol that a name has in every file. Call it only
// while packages are being initialised.
func Predeclare(name string) Symbol {
	key := keyOf(name)
	s := &predeclaredTable[predeclaredTable.find(nil, name, key)]
	if s.symbol == 0 {
		predeclared = append(predeclared, name)
		*s = slot{key, Symbol(len(predeclared)), identifier, len(name) <= maxShort}
	}
	return s.symbol
}

// NumPredeclared returns the lowest symbol that is not predeclared.
func NumPredeclared() int { return 1 + len(predeclared) }

// NumSymbols returns a number above every symbol of the file.
func (f *File) NumSymbols() int { return NumPredeclared() + len(f.names) }

// Name returns the spelling of a symbol.
func (f *File) Name(s Symbol) string {
	if own := int(s) - NumPredeclared(); own >= 0 {
		return f.Text(f.names[own])
	}
	return PredeclaredName(s)
}

// PredeclaredName returns the spelling of a symbol that is the same in every file.
func PredeclaredName(s Symbol) string { return predeclared[s-1] }
