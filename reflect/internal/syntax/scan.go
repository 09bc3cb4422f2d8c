package syntax

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wgslgen/wgslgen/internal/diag"
)

// A lexeme is a token where it stands.
type lexeme struct {
	span   Span
	symbol Symbol // of a word
	kind   Token
}

// A scanner splits a whole file into tokens, and finds its template lists on
// the way.
type scanner struct {
	reporter
	text string
	scratch
	tree    *File // which gets the comments and the names
	nesting int32 // of brackets, for template list discovery
}

type scratch struct {
	tokens  []lexeme
	pending []candidate
	words   lexicon
}

func newScanner(tree *File, buffers scratch) scanner {
	buffers.words.reset()
	return scanner{reporter: reporter{file: tree.Source}, text: tree.Source.Text, scratch: buffers, tree: tree}
}

// A candidate is a < that may yet turn out to start a template list.
type candidate struct{ token, nesting int32 }

// checkText refuses a file that is not WGSL text at all.
func (s *scanner) checkText() bool {
	text := s.text
	null := strings.IndexByte(text, 0)
	switch {
	case len(text) > MaxFileSize:
		s.errorf(Span{}, "the file has %d bytes, past the limit of %d MiB", len(text), MaxFileSize>>20)
	case strings.HasPrefix(text, "\xff\xfe"), strings.HasPrefix(text, "\xfe\xff"),
		(null == 0 || null == 1) && null+2 < len(text) && text[null+1] != 0 && text[null+2] == 0:
		s.errorf(Span{}, "the file is in UTF-16 or UTF-32, and WGSL is UTF-8").Helpf("save it as UTF-8")
	case strings.HasPrefix(text, "\ufeff"):
		s.errorf(span(0, 3), "WGSL must not start with a byte-order mark").Helpf("save it as UTF-8 without one")
	case !utf8.ValidString(text):
		i := firstInvalid(text)
		s.errorf(span(i, i+1), "the byte 0x%02X is not valid UTF-8", text[i]).Helpf("save the file as UTF-8")
	case null >= 0:
		s.errorf(span(null, null+1), "WGSL must not hold a null character")
	default:
		return true
	}
	return false
}

func firstInvalid(text string) int {
	for i, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[i:], "\ufffd") {
			return i
		}
	}
	return 0
}

func span(start, end int) Span { return Span{Start: int32(start), End: int32(end)} }

func (s *scanner) emit(kind Token, start, end int) int {
	s.tokens = append(s.tokens, lexeme{span: span(start, end), kind: kind})
	return end
}

func (s *scanner) scan() {
	s.tokens = slices.Grow(s.tokens, len(s.text)/3) // enough for most shaders
	s.scanFrom(0)
	s.emit(eof, len(s.text), len(s.text))
}

func (s *scanner) scanFrom(i int) {
	for text := s.text; i < len(text); {
		switch c := text[i]; classes[c] {
		case blank:
			for i++; i < len(text) && text[i] == ' '; {
				i++
			}
		case letter:
			i = s.word(i)
		case digit:
			i = s.number(i)
		case single:
			if len(s.pending) > 0 { // or else no bracket matters
				s.discover(signs[c].alone)
			}
			i = s.emit(signs[c].alone, i, i+1)
		case sign:
			i = s.sign(i)
		default:
			i = s.unusual(i)
		}
	}
}

// The classes of bytes. Those of a word come last.
const (
	other = iota
	blank
	single // always a token by itself
	sign
	digit
	letter
)

var classes = func() (classes [256]uint8) {
	for class, members := range [...]string{
		blank:  " \t\n\v\f\r",
		single: "()[]{};,@~",
		sign:   ":.<>=!+-*/%&|^",
		digit:  "0123456789",
		letter: "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_",
	} {
		for _, c := range members {
			classes[c] = uint8(class)
		}
	}
	return classes
}()

// signs gives the token that a byte is alone, doubled, and with = after it.
var signs = [256]struct{ alone, doubled, assigning Token }{
	'(': {alone: lParen}, ')': {alone: rParen}, '[': {alone: lBracket}, ']': {alone: rBracket},
	'{': {alone: lBrace}, '}': {alone: rBrace}, ',': {alone: comma}, ';': {alone: semicolon},
	'@': {alone: at}, '~': {alone: Tilde}, '.': {alone: period},
	':': {alone: colon, doubled: colonColon},
	'=': {alone: Equal, doubled: EqualEqual},
	'!': {alone: Not, assigning: NotEqual},
	'*': {alone: Star, assigning: starEqual},
	'/': {alone: Slash, assigning: slashEqual},
	'%': {alone: Percent, assigning: percentEqual},
	'^': {alone: Xor, assigning: xorEqual},
	'+': {Plus, PlusPlus, plusEqual},
	'-': {Minus, MinusMinus, minusEqual},
	'&': {And, AndAnd, andEqual},
	'|': {Or, OrOr, orEqual},
	'<': {Less, ShiftLeft, LessEqual},
	'>': {Greater, ShiftRight, GreaterEqual},
}

// byteAt returns a byte of the text, or 0 past its end.
func (s *scanner) byteAt(i int) byte {
	if i < len(s.text) {
		return s.text[i]
	}
	return 0
}

// sign scans an operator, a bracket or a comment.
func (s *scanner) sign(i int) int {
	c, next := s.text[i], s.byteAt(i+1)
	forms := &signs[c]
	kind, end := forms.alone, i+1
	switch {
	case c == '/' && next == '/':
		return s.lineComment(i)
	case c == '/' && next == '*':
		return s.blockComment(i)
	case c == '.' && classes[next] == digit:
		return s.number(i)
	case c == '>' && s.closeTemplate():
		kind = templateEnd
	case c == '-' && next == '>':
		kind, end = arrow, i+2
	case next == c && forms.doubled != 0:
		kind, end = forms.doubled, i+2
		if (kind == ShiftLeft || kind == ShiftRight) && s.byteAt(end) == '=' {
			kind, end = kind-Plus+plusEqual, i+3
		}
	case next == '=' && forms.assigning != 0:
		kind, end = forms.assigning, i+2
	}
	if kind == Less || len(s.pending) > 0 {
		s.discover(kind)
	}
	return s.emit(kind, i, end)
}

// discover takes the next token through template list discovery. It is the
// specification's algorithm, on tokens rather than code points.
func (s *scanner) discover(kind Token) {
	switch kind {
	case Less:
		if n := len(s.tokens); n > 0 {
			if before := s.tokens[n-1].kind; before == identifier || before == reserved || before == KwVar {
				s.pending = append(s.pending, candidate{int32(n), s.nesting})
			}
		}
	case lParen, lBracket:
		s.nesting++
	case rParen, rBracket:
		s.dropCandidates()
		s.nesting = max(s.nesting-1, 0)
	case AndAnd, OrOr:
		s.dropCandidates()
	case semicolon, lBrace, colon, Equal, plusEqual, minusEqual, starEqual, slashEqual,
		percentEqual, andEqual, orEqual, xorEqual, shiftLeftEqual, shiftRightEqual:
		s.pending, s.nesting = s.pending[:0], 0
	}
}

// dropCandidates forgets the candidates of the innermost brackets.
func (s *scanner) dropCandidates() {
	for n := len(s.pending); n > 0 && s.pending[n-1].nesting >= s.nesting; n-- {
		s.pending = s.pending[:n-1]
	}
}

// closeTemplate reports whether a > ends a template list, and marks its start.
func (s *scanner) closeTemplate() bool {
	n := len(s.pending)
	if n == 0 || s.pending[n-1].nesting != s.nesting {
		return false
	}
	s.tokens[s.pending[n-1].token].kind = templateStart
	s.pending = s.pending[:n-1]
	return true
}

// lineEnd returns the offset of the first line break from i, or the text's end.
func lineEnd(text string, i int) int {
	for ; i < len(text); i++ {
		if c := text[i]; (c <= '\r' || c >= utf8.RuneSelf) && diag.LineBreak(text[i:]) > 0 {
			break
		}
	}
	return i
}

func (s *scanner) comment(start, end int) int {
	s.tree.Comments = append(s.tree.Comments, span(start, end))
	return end
}

func (s *scanner) blockComment(start int) int {
	text, depth, inner := s.text, 0, start
	for i := start; i+1 < len(text); i++ {
		switch text[i : i+2] {
		case "/*":
			depth, inner = depth+1, i
			i++
		case "*/":
			depth--
			if depth == 0 {
				return s.comment(start, i+2)
			}
			i++
		}
	}
	d := s.errorf(span(start, start+2), "this comment is never closed")
	if inner != start {
		d.Notef(s.file.At(span(inner, inner+2)), "comments nest, so this `/*` needs a `*/` of its own")
	}
	return s.emit(illegal, start, len(text))
}

// wordEnd returns the end of the run of identifier characters from i.
func wordEnd(text string, i int) int {
	for {
		for i < len(text) && classes[text[i]] >= digit {
			i++
		}
		if i == len(text) || text[i] < utf8.RuneSelf {
			return i
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if !isXIDContinue(r) {
			return i
		}
		i += size
	}
}

func (s *scanner) word(start int) int {
	text, end, key := s.text, start, uint64(0)
	for _, c := range []byte(text[start:]) {
		if classes[c] < digit {
			break
		}
		end, key = end+1, extendKey(key, c)
	}
	if s.byteAt(end) >= utf8.RuneSelf {
		end = wordEnd(text, end)
		key = keyOf(text[start:end])
	}
	i := s.words.table.find(s.tree, text[start:end], key)
	found := s.words.table[i]
	if found.symbol == 0 {
		found = s.words.add(i, s.tree, span(start, end), key)
	}
	s.tokens = append(s.tokens, lexeme{span(start, end), found.symbol, found.kind})
	return end
}

// number scans all that looks like part of a number. The parser judges it.
func (s *scanner) number(start int) int {
	end, exponent := start, byte('e')
	if s.text[start] == '0' && s.byteAt(start+1)|0x20 == 'x' {
		end, exponent = start+2, 'p'
	}
	for classes[s.byteAt(end)] == digit || exponent == 'p' && isHex(s.byteAt(end)) {
		end++
	}
	if s.byteAt(end) == '.' {
		end++
	}
	end = wordEnd(s.text, end)
	if c := s.byteAt(end); (c == '+' || c == '-') && s.text[end-1]|0x20 == exponent {
		end = wordEnd(s.text, end+1)
	}
	return s.emit(number, start, end)
}

// unusual scans from a byte that is not ASCII, or has no place in WGSL.
func (s *scanner) unusual(i int) int {
	r, size := utf8.DecodeRuneInString(s.text[i:])
	end := i + size
	switch {
	case unicode.Is(unicode.Pattern_White_Space, r):
		return end
	case isXIDStart(r):
		return s.word(i)
	case s.full():
		return s.emit(illegal, i, len(s.text))
	case r == '#':
		word := span(i, wordEnd(s.text, end))
		s.errorf(word, "WGSL has no preprocessor, so `%s` means nothing", s.text[word.Start:word.End]).
			Helpf("share code with `import package::file::name;`, and make variants with `@if(feature)`")
		return s.emit(illegal, i, lineEnd(s.text, i))
	case r == '"' || r == '\'':
		if n := strings.IndexRune(s.text[end:lineEnd(s.text, end)], r); n >= 0 {
			end += n + 1
		}
		s.errorf(span(i, end), "WGSL has no strings or characters")
	case r == '?':
		s.errorf(span(i, end), "WGSL has no `?:` operator").Helpf("write `select(if_false, if_true, condition)`")
	case unicode.IsSpace(r) || !unicode.IsGraphic(r):
		s.errorf(span(i, end), "the invisible character %U is not blank space in WGSL", r).Helpf("delete it, or put a plain space")
		return end
	default:
		s.errorf(span(i, end), "the character `%c` (%U) cannot stand here", r, r)
	}
	return s.emit(illegal, i, end)
}

// isXIDStart and isXIDContinue derive the properties as Unicode's annex 31 does.
func isXIDStart(r rune) bool {
	switch r {
	case 0x0E33, 0x0EB3, 0xFF9E, 0xFF9F:
		return false
	}
	return unicode.In(r, unicode.L, unicode.Nl, unicode.Other_ID_Start) && isXIDContinue(r)
}

func isXIDContinue(r rune) bool {
	switch {
	case r == 0x037A, r == 0x309B, r == 0x309C, r == 0xFDFA, r == 0xFDFB,
		0xFC5E <= r && r <= 0xFC63, 0xFE70 <= r && r <= 0xFE7E && r%2 == 0:
		return false // not closed under normalisation
	}
	return unicode.In(r, unicode.L, unicode.Nl, unicode.Other_ID_Start, unicode.Mn, unicode.Mc,
		unicode.Nd, unicode.Pc, unicode.Other_ID_Continue) && !unicode.Is(unicode.Pattern_Syntax, r)
}
