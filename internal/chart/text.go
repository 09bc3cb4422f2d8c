package chart

import (
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/wgslgen/wgslgen/internal/plan"
)

// Text returns a plan as lines of text. A number such as #2 names a texture or a buffer of the frame's.
func Text(p *plan.Plan) string {
	var text strings.Builder
	order, number := numbers(p)
	text.WriteString(headline(p) + "\n")
	for i := range p.Steps {
		step := &p.Steps[i]
		var rows [][]string
		for _, use := range distinct(step) {
			where := ""
			if n := number[use.Store]; n > 0 {
				where = "#" + strconv.Itoa(n)
			} else if use.Resource.Life == plan.Imported {
				where = "input"
			}
			rows = append(rows, []string{fmt.Sprintf("%-7s", role(step, use)), plain(use.Resource.Label()) + part(p, use), where, strings.Join(operations(use, true), "; ")})
		}
		section(&text, plain(step.Name)+" ("+kind(step)+")", rows)
	}
	var rows [][]string
	for _, d := range p.Dropped {
		rows = append(rows, []string{plain(d.Name), plain(d.Why)})
	}
	if rows != nil {
		section(&text, "Dropped", rows)
	}
	rows = nil
	for i, store := range order {
		s := &p.Stores[store]
		what, size := shape(s)
		rows = append(rows, []string{"#" + strconv.Itoa(i+1), strings.TrimSpace(what + " " + size), bytes(s.Bytes()), strings.Join(holds(s), ", "), life(s)})
	}
	section(&text, "Memory: "+memory(p), rows)
	if list := needs(p); list != nil {
		section(&text, "Needs: "+strings.Join(list, ", "), nil)
	} else {
		section(&text, "Needs: nothing beyond WebGPU's defaults", nil)
	}
	return text.String()
}

// section writes a heading, and rows in columns under it.
func section(text *strings.Builder, heading string, rows [][]string) {
	var table strings.Builder
	columns := tabwriter.NewWriter(&table, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(columns, strings.Join(row, "\t"))
	}
	columns.Flush()
	text.WriteString("\n" + heading + "\n")
	for line := range strings.Lines(table.String()) {
		text.WriteString("  " + strings.TrimRight(line, " \n") + "\n")
	}
}
