package format

// A nesting follows the brackets of a file, to say how far each line is indented. It holds the levels that are open.
type nesting []level

// A level is the inside of a pair of brackets, or the file. It holds items: declarations, statements, members or arguments.
type level struct {
	opener role
	outer  int // the indent of the closing bracket, and one less than that of an item

	inItem    bool // an item has begun, past its attributes
	itemAt    int  // the indent of the line on which it began
	continued int  // the indent of its other lines
}

func newNesting() nesting { return nesting{{opener: openBlock, outer: -1}} }

func (n nesting) innermost() *level { return &n[len(n)-1] }

// indentOf returns the indent of a line that starts with a token.
func (n nesting) indentOf(t token) int {
	l := n.innermost()
	if t.role == comment {
		if t.nextCode == nil || t.nextCode.role.closes() {
			return l.outer + 1
		}
		t = *t.nextCode
	}
	switch {
	case t.role.closes():
		return l.outer
	case !l.inItem:
		return l.outer + 1
	case t.role == openBlock, t.role == openMembers:
		return l.blockIndent()
	}
	return l.continued
}

// blockIndent returns the indent of the braces of a block, which is that of its statement however many lines come between.
func (l *level) blockIndent() int { return min(l.itemAt, l.outer+1) }

// pass takes in a token, on a line with some indent.
func (n *nesting) pass(t token, indent int, startsLine bool) {
	if t.role == comment {
		return
	}
	if t.role.closes() {
		*n = (*n)[:len(*n)-1]
	}
	l := n.innermost()
	switch {
	case t.role == closeBlock, t.text == ";", t.text == "," && l.opener != openBlock:
		l.inItem = false
	case !l.inItem && !t.inAttribute:
		l.inItem, l.itemAt, l.continued = true, indent, indent+1
		// The terms of a sum that has lines of its own in parentheses stand below one another.
		if l.opener == openGroup && startsLine {
			l.continued = indent
		}
	}
	switch {
	case t.role.opensBracket():
		*n = append(*n, level{opener: t.role, outer: indent})
	case t.role.opens():
		*n = append(*n, level{opener: t.role, outer: l.blockIndent()})
	}
}
