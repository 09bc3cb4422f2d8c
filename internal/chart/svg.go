package chart

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// The chart's measures, in pixels.
const (
	margin      = 20
	lineHeight  = 14
	padding     = 6
	gap         = 8
	headerEvery = 30 // rows
	maxLabel    = 32 // characters
)

const style = `text{font:11px ui-monospace,Menlo,Consolas,"DejaVu Sans Mono",monospace;fill:#1f2937}` +
	`.title{font-size:15px;font-weight:bold}.name{font-weight:bold}.faint{fill:#5b6472}` +
	`.stripe{fill:#f4f6f9}.head{fill:#e6eaf0}.life{stroke:#c3cad5;stroke-width:6;stroke-linecap:round}` +
	`.draw{fill:#ffe2bf;stroke:#d9821e}.depth{fill:#d4f0da;stroke:#3c9a55}.read{fill:#dbeafe;stroke:#4a86d4}` +
	`.storage{fill:#ecdcfb;stroke:#9560cf}.copy{fill:#fde0e6;stroke:#d2607a}`

var (
	classes = map[plan.Role]string{
		plan.Read: "read", plan.Storage: "storage", plan.Color: "draw", plan.Resolve: "draw", plan.DepthStencil: "depth", plan.From: "copy", plan.To: "copy",
	}
	escaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
)

// A box is some lines of text, of which the first is a name.
type box struct {
	lines []string
	class string
}

func (b box) height() int { return len(b.lines)*lineHeight + padding }

func (b box) width() (widest int) {
	for _, line := range b.lines {
		widest = max(widest, textWidth(shorten(line)))
	}
	return widest + 2*padding
}

// textWidth is enough room for a line. Scripts from U+2E80 on take two cells a character.
func textWidth(text string) (width int) {
	for _, r := range text {
		width += 7
		if r >= 0x2e80 {
			width += 5
		}
	}
	return width
}

func shorten(text string) string {
	if runes := []rune(text); len(runes) > maxLabel {
		return string(runes[:maxLabel/2-1]) + "…" + string(runes[len(runes)-maxLabel/2:])
	}
	return text
}

// A column is a texture or a buffer, in which targets come and go.
type column struct {
	head     box
	x, width int
	// What was last drawn in it, and where that ends.
	holder *plan.Resource
	bottom int
}

// A row is a step.
type row struct {
	label box
	cells []cell
}

// A cell is a use of a column.
type cell struct {
	box
	column *column
	use    *plan.Use
	fresh  bool // it replaces all of the column's contents
}

// A drawing is a chart's layout, and its SVG in layers.
type drawing struct {
	columns            []*column
	rows               []row
	width, y           int
	back, lives, front strings.Builder
}

// SVG returns a chart with a row for each step, and a column for each texture or buffer. Targets that
// share memory are in one column, and a line joins the uses of the same contents.
func SVG(p *plan.Plan) string {
	d := layOut(p)
	d.y = margin + lineHeight
	d.text(margin, d.y, "title", headline(p))
	d.width = max(d.width, 2*margin+textWidth(headline(p))*4/3)
	d.y += padding
	d.note("Memory: " + memory(p))
	for _, need := range needs(p) {
		d.note("Needs " + need)
	}
	d.y += 2 * gap
	for i, r := range d.rows {
		if i%headerEvery == 0 {
			d.header()
		}
		d.row(r, i%2 == 1)
	}
	d.y += gap
	for _, dropped := range p.Dropped {
		d.note("Dropped " + plain(dropped.Name) + ": " + plain(dropped.Why))
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img">`+"\n"+
		"<title>%s</title>\n<style>%s</style>\n"+`<rect width="100%%" height="100%%" fill="#fff"/>`+"\n%s%s%s</svg>\n",
		d.width, d.y+margin, headline(p), style, &d.back, &d.lives, &d.front)
}

func layOut(p *plan.Plan) *drawing {
	d := &drawing{}
	_, number := numbers(p)
	written := map[int]bool{}
	for _, step := range p.Steps {
		for _, use := range step.Uses {
			written[use.Store] = written[use.Store] || use.Writes
		}
	}
	columns, labelWidth := map[int]*column{}, 0
	for i := range p.Steps {
		step := &p.Steps[i]
		r := row{label: box{lines: []string{plain(step.Name), kind(step)}}}
		var inputs []string
		for _, use := range distinct(step) {
			if use.Resource.Life == plan.Imported && !written[use.Store] { // too many to have columns
				inputs = append(inputs, plain(use.Resource.Label()))
				continue
			}
			if columns[use.Store] == nil {
				columns[use.Store] = newColumn(&p.Stores[use.Store], number[use.Store])
				d.columns = append(d.columns, columns[use.Store])
			}
			c := cell{box{cellLines(p, step, use), classes[use.Role]}, columns[use.Store], use, replaces(&p.Stores[use.Store], use)}
			r.cells, c.column.width = append(r.cells, c), max(c.column.width, c.width())
		}
		if inputs != nil {
			r.label.lines[1] += ", with " + strings.Join(inputs, ", ")
		}
		slices.SortStableFunc(r.cells, func(a, b cell) int { return order(a.use) - order(b.use) })
		d.rows, labelWidth = append(d.rows, r), max(labelWidth, r.label.width())
	}
	d.width = margin + labelWidth + gap
	for _, c := range d.columns {
		c.x, d.width = d.width, d.width+c.width+gap
	}
	d.width += margin
	return d
}

// order puts a step's reads above its writes.
func order(use *plan.Use) int {
	if use.Writes {
		return 1
	}
	return 0
}

func newColumn(s *plan.Store, number int) *column {
	what, size := shape(s)
	cost := "input"
	if number > 0 {
		what, cost = "#"+strconv.Itoa(number)+" "+what, strings.TrimSpace(bytes(s.Bytes())+" "+life(s))
	} else if s.Resource.Life == plan.Screen {
		cost = ""
	}
	head := box{[]string{what, size, cost}, "head"}
	return &column{head: head, width: head.width()}
}

func cellLines(p *plan.Plan, step *plan.Step, use *plan.Use) []string {
	lines := append([]string{plain(use.Resource.Label()) + part(p, use)}, operations(use, false)...)
	if len(lines) == 1 {
		lines = append(lines, role(step, use))
	}
	return lines
}

func (d *drawing) text(x, y int, class, text string) {
	fmt.Fprintf(&d.front, `<text x="%d" y="%d" class="%s">%s</text>`+"\n", x, y, class, escaper.Replace(text))
}

func (d *drawing) note(text string) {
	d.y += lineHeight + 2
	d.text(margin, d.y, "faint", text)
	d.width = max(d.width, 2*margin+textWidth(text))
}

// box draws a box, with all of any shortened line as its tooltip.
func (d *drawing) box(b box, x, y, width int) {
	d.front.WriteString("<g>")
	if slices.ContainsFunc(b.lines, func(line string) bool { return shorten(line) != line }) {
		fmt.Fprintf(&d.front, "<title>%s</title>", escaper.Replace(strings.Join(b.lines, "\n")))
	}
	if b.class != "" {
		fmt.Fprintf(&d.front, `<rect x="%d" y="%d" width="%d" height="%d" rx="4" class="%s"/>`+"\n", x, y, width, b.height(), b.class)
	}
	for i, line := range b.lines {
		if line != "" {
			d.text(x+padding, y+(i+1)*lineHeight, map[bool]string{true: "name", false: "faint"}[i == 0], shorten(line))
		}
	}
	d.front.WriteString("</g>\n")
}

func (d *drawing) header() {
	height := 0
	for _, c := range d.columns {
		d.box(c.head, c.x, d.y+gap/2, c.width)
		height = c.head.height() + gap
	}
	d.y += height
}

func (d *drawing) row(r row, striped bool) {
	top, height := d.y+gap/2, r.label.height()
	d.box(r.label, margin, top, 0)
	for _, c := range r.cells {
		column, y := c.column, top
		if column.bottom > top { // it has a cell in this row already
			y = column.bottom + 2
		} else if column.holder == c.use.Resource && continues(r, column) {
			fmt.Fprintf(&d.lives, `<path d="M%d %dV%d" class="life"/>`+"\n", column.x+column.width/2, column.bottom, y)
		}
		d.box(c.box, column.x, y, column.width)
		column.holder, column.bottom = c.use.Resource, y+c.height()
		height = max(height, column.bottom-top)
	}
	if striped {
		fmt.Fprintf(&d.back, `<rect y="%d" width="100%%" height="%d" class="stripe"/>`+"\n", d.y, height+gap)
	}
	d.y += height + gap
}

// continues reports whether a step goes on with a column's contents, rather than replacing them all.
func continues(r row, c *column) bool {
	return slices.ContainsFunc(r.cells, func(cell cell) bool { return cell.column == c && !cell.fresh })
}

func replaces(s *plan.Store, use *plan.Use) bool {
	return s.Mips == 1 && s.Layers == 1 && (use.Ops.Load == driver.LoadClear || use.Role == plan.Resolve || use.Role == plan.To)
}
