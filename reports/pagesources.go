package reports

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/result"
)

// shippedFile is one of snosim's own, which the page holds because it is nowhere on the disk.
type shippedFile struct {
	Path, Anchor string
	Lines        []sourceLine
}

type sourceLine struct{ Anchor, Text string }

func sourceAnchor(path string) string {
	_, within, _ := strings.Cut(path, "/")
	return "source-" + strings.ReplaceAll(within, "/", "_")
}

func (p *page) sourceCell(source string) cell {
	path, line := result.SplitSource(source)
	file, found := p.Backdrop.Sources[path]
	switch {
	case !found:
		return cell{Text: source}
	case file.Path != "":
		return cell{Text: source, Link: (&url.URL{Path: file.Path}).String()}
	case line == "":
		return cell{Text: source, Link: "#" + sourceAnchor(path)}
	}
	return cell{Text: source, Link: "#" + sourceAnchor(path) + "-" + line}
}

func (p *page) ShippedFiles() (files []shippedFile) {
	for _, path := range slices.Sorted(maps.Keys(p.Backdrop.Sources)) {
		file := shippedFile{Path: path, Anchor: sourceAnchor(path)}
		for text := range strings.Lines(p.Backdrop.Sources[path].Text) {
			file.Lines = append(file.Lines, sourceLine{fmt.Sprint(file.Anchor, "-", len(file.Lines)+1), text})
		}
		if file.Lines != nil {
			files = append(files, file)
		}
	}
	return files
}
