package scenarios

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/snosim/snosim/internal/api/fields"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/result"
)

// remark is a sentence about an object. Those that differ only in the object fold into one.
type remark struct {
	// class is that of the finding, or empty for something that snosim supplied.
	class string
	fails bool
	// before and after stand on either side of the objects' names.
	before, after string
	// try and path are kept from the first object.
	try  string
	path fields.Path
}

type folded struct {
	remark
	at      yamlfile.Position
	objects []history.Ref
	has     map[history.Ref]bool
}

type remarks struct {
	inOrder    []*folded
	bySentence map[[3]string]*folded
}

func (l *loader) remark(m manifest.Manifest, r remark) {
	sentence := [3]string{r.class, r.before, r.after}
	f := l.remarks.bySentence[sentence]
	if f == nil {
		f = &folded{remark: r, at: m.Locate(r.path...), has: map[history.Ref]bool{}}
		if l.remarks.bySentence == nil {
			l.remarks.bySentence = map[[3]string]*folded{}
		}
		l.remarks.bySentence[sentence], l.remarks.inOrder = f, append(l.remarks.inOrder, f)
	}
	f.fails = f.fails || r.fails
	if !f.has[m.Ref()] {
		f.has[m.Ref()], f.objects = true, append(f.objects, m.Ref())
	}
}

// pointingAt is for a remark whose place no path leads to.
func pointingAt(m manifest.Manifest, at yamlfile.Position) manifest.Manifest {
	return manifest.Manifest{Object: m.Object, At: at}
}

// supply notes something that snosim did for an object by itself.
func (l *loader) supply(m manifest.Manifest, before, after string) {
	l.remark(m, remark{before: before, after: after})
}

// publishRemarks hands the remarks to the Plan, with the warnings among them: only findings reach a result.
func (l *loader) publishRemarks() {
	warnings := l.Warnings
	l.Warnings = nil
	for _, w := range warnings {
		// The run itself tells of a fault that hit no cluster.
		if slices.ContainsFunc(l.Faults, func(f plan.Fault) bool { return f.Clusters != nil && f.Clusters.At == w.Position }) {
			l.Warnings = append(l.Warnings, w)
			continue
		}
		l.Remarks = append(l.Remarks, plan.Remark{Class: result.ClassScenario, Message: sentence(w.Cause), Try: sentence(w.Hint), At: w.Position})
	}
	for _, f := range l.remarks.inOrder {
		message := l.Scrub.Replace(f.before + nameObjects(f.objects) + f.after)
		if f.class == "" {
			l.Supplied = append(l.Supplied, plan.Supplied{Message: message, At: f.at})
			continue
		}
		l.Remarks = append(l.Remarks, plan.Remark{
			Class: f.class, Error: f.fails, Message: message, Try: l.Scrub.Replace(f.try),
			Object: f.objects[0].String(), Field: f.path.String(), At: f.at,
		})
	}
}

// nameObjects says a kind once where it repeats.
func nameObjects(objects []history.Ref) string {
	names := make([]string, len(objects))
	for i, ref := range objects {
		names[i] = strings.TrimSpace(ref.String())
		if i > 0 && ref.Kind == objects[i-1].Kind && ref.Name != "" {
			names[i] = strings.TrimPrefix(names[i], ref.Kind+" ")
		}
	}
	return some(names, 3)
}

// some lists the first few names, and counts the rest.
func some(names []string, most int) string {
	if len(names) > most {
		names = append(slices.Clone(names[:most]), fmt.Sprintf("%d more", len(names)-most))
	}
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:len(names)-1], ", ") + " and " + names[len(names)-1]
}

// sentence makes one of a problem's cause or hint.
func sentence(clause string) string {
	if clause == "" {
		return ""
	}
	first, size := utf8.DecodeRuneInString(clause)
	text := string(unicode.ToUpper(first)) + clause[size:]
	if strings.HasSuffix(text, "?") {
		return text
	}
	return text + "."
}

// suggestion is yamlfile.Suggest as a sentence.
func suggestion(word string, known []string) string { return sentence(yamlfile.Suggest(word, known)) }
