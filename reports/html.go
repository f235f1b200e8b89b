package reports

import (
	"embed"
	"html/template"
	"io/fs"
	"strings"

	"github.com/snosim/snosim/internal/result"
)

//go:embed web
var web embed.FS

// assets joins the files that match, in order of their names.
func assets(pattern string) string {
	var all strings.Builder
	names, _ := fs.Glob(web, "web/"+pattern) // they are embedded
	for _, name := range names {
		text, _ := web.ReadFile(name)
		all.Write(text)
	}
	return all.String()
}

var pages = template.Must(template.New("").Funcs(template.FuncMap{
	"style":  func() template.CSS { return template.CSS(assets("*.css")) },
	"script": func() template.JS { return template.JS(assets("fleet.js") + assets("fleet-*.js")) },
}).ParseFS(web, "web/*.html"))

// page is report.html. Its exported methods give the template its sections.
type page struct {
	*result.Review
	defects []Defect
	spells  spellsByPlace
	// fleet gathers the lists of names as the sections are made, so the template asks for it last.
	fleet *fleetData
}

func html(review *result.Review, defects []Defect) (string, error) {
	p := &page{Review: review, defects: defects, spells: placeSpells(review.Backdrop.Marks)}
	p.fleet = newFleetData(review, p.spells)
	var out strings.Builder
	err := pages.ExecuteTemplate(&out, "report.html", p)
	return out.String(), err
}

func (p *page) Data() *fleetData { return p.fleet }

type table struct {
	Header []string
	Rows   [][]cell
}

// cell is text, which may be a link, with a Note beneath it; or some clusters.
type cell struct {
	Text, Link, Note string
	Names            *nameList
}

// Long reports whether the cell holds more than a figure or a short name.
func (c cell) Long() bool { return len(c.Text)+len(c.Note) > 24 || c.Names != nil }

type labelledCell struct {
	Label string
	Cell  cell
}

func textCells(texts ...string) (cells []cell) {
	for _, text := range texts {
		cells = append(cells, cell{Text: text})
	}
	return cells
}

func textTable(header []string, rows [][]string) table {
	t := table{Header: header}
	for _, row := range rows {
		t.Rows = append(t.Rows, textCells(row...))
	}
	return t
}
