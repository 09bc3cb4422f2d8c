package lower

import (
	"strings"
	"unicode/utf8"

	"github.com/wgslgen/wgslgen/runtime/desc"
)

// A formRewrite says how a list of edits is made.
type formRewrite struct {
	edits    *[]desc.Edit
	rewrites []rewrite
}

// makeForms makes lists of edits that all refer to the same source.
func (m *module) makeForms(forms []formRewrite) (err error) {
	for source := ""; source != m.Source; {
		source, m.pending = m.Source, pending{}
		for _, f := range forms {
			*f.edits, err = m.form(f.rewrites...)
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// form returns the edits of some rewrites as another form of the module, and leaves its source as it is.
// They may still have it unfold a loop or free a name, which outdates the forms made before.
func (m *module) form(rewrites ...rewrite) ([]desc.Edit, error) {
	if err := m.run(rewrites...); err != nil {
		return nil, err
	}
	var list []desc.Edit
	var done int32
	for _, e := range m.joinedEdits() {
		list = append(list, anchored(m.Source[done:e.End], m.file.Text(e.Span), e.text))
		done = e.End
	}
	if len(m.appendix) > 0 {
		list = append(list, desc.Edit{New: m.appended()})
	}
	m.pending = pending{taken: m.taken, counts: m.counts} // forms that are combined must not share a name
	return list, nil
}

// joinedEdits returns the pending edits with those that touch made one, so that each has some text to be found by.
func (m *module) joinedEdits() []edit {
	var joined []edit
	for _, e := range parted(m.Source, 0, int32(len(m.Source)), m.edits) {
		switch last := len(joined) - 1; {
		case last < 0 || e.Start > joined[last].End:
			joined = append(joined, e)
		case e.Start == joined[last].End:
			joined[last].End, joined[last].text = e.End, joined[last].text+e.text
		}
	}
	if len(joined) > 0 && joined[0].End == 0 { // nothing stands before it, so it takes in what follows
		_, size := utf8.DecodeRuneInString(m.Source)
		joined[0].End, joined[0].text = int32(size), joined[0].text+m.Source[:size]
		if len(joined) > 1 && joined[1].Start == int32(size) {
			joined[1].Start, joined[1].text = 0, joined[0].text+joined[1].text
			return joined[1:]
		}
	}
	return joined
}

// maxAnchor is how many bytes before it an edit is found by.
const maxAnchor = 24

// anchored returns the edit that replaces the end of a text, which starts where the edit before it ended.
func anchored(text, old, replacement string) desc.Edit {
	end := len(text) - len(old)
	start := end
	for start > 0 && (start == len(text) || !utf8.RuneStart(text[start]) || end-start < maxAnchor && text[start-1] != '\n') {
		start--
	}
	for start < end-1 && (text[start] == ' ' || text[start] == '\t') {
		start++
	}
	if start == end && start > 0 && text[start-1] == '\n' { // so that comments with the same text do not count
		start--
	}
	e := desc.Edit{After: text[start:end], Old: old, New: replacement}
	for at := strings.Index(text, text[start:]); at < start; at += 1 + strings.Index(text[at+1:], text[start:]) {
		e.Skip++
	}
	return e
}
