package tmpl

import (
	"reflect"
	"slices"
	"strings"
	"text/template"

	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/secret"
)

// NoValue is what text/template prints for a field that does not exist.
const NoValue = "<no value>"

// Absence is something that a template read, did not find, and printed all the same.
type Absence struct {
	// Read is the expression, as the template has it. Printed is NoValue, or empty.
	Read, Printed string
}

// absences is told by the probes of probe.go what one run of a template missed.
type absences struct {
	printed []Absence
	// held has, for each variable, the reads that missed on the way to its value.
	held map[string][]string
	// blank: the last value printed was none.
	blank bool
}

func (a *absences) funcs() template.FuncMap {
	return template.FuncMap{blankFunc: a.afterPrint, missFunc: a.miss, claimFunc: a.claim, carryFunc: a.carry, clearFunc: a.clear}
}

func (a *absences) print(value reflect.Value) { a.blank = !concrete(value).IsValid() }

func (a *absences) afterPrint(read string) string {
	if a.blank {
		a.add(Absence{read, NoValue})
	}
	return ""
}

func (a *absences) add(absence Absence) {
	if !slices.Contains(a.printed, absence) {
		a.printed = append(a.printed, absence)
	}
}

// reach notes that a read that missed has gone into a variable or, with "", into the output.
func (a *absences) reach(variable, read string) {
	switch {
	case variable == "" && !a.blank:
		a.add(Absence{Read: read})
	case variable != "" && !slices.Contains(a.held[variable], read):
		if a.held == nil {
			a.held = map[string][]string{}
		}
		a.held[variable] = append(a.held[variable], read)
	}
}

// miss looks whether the keys lead to anything. A label that is there and empty is not missing.
func (a *absences) miss(variable, read string, holder any, keys ...any) string {
	v := reflect.ValueOf(holder)
	for _, key := range keys {
		name, isText := key.(string)
		if v.IsValid() && (!isText || v.Kind() != reflect.Map || v.Type().Key() != reflect.TypeFor[string]()) {
			return ""
		}
		if v.IsValid() {
			v = concrete(v.MapIndex(reflect.ValueOf(name)))
		}
	}
	if !v.IsValid() {
		a.reach(variable, read)
	}
	return ""
}

func (a *absences) claim(variable, read, value string) string {
	if value == "" {
		a.reach(variable, read)
	}
	return ""
}

func (a *absences) carry(variable, from string) string {
	for _, read := range a.held[from] {
		a.reach(variable, read)
	}
	return ""
}

func (a *absences) clear(variable string) string {
	delete(a.held, variable)
	return ""
}

// noteAbsences keeps those that reached the result. A source that quotes NoValue deals with it.
func (r *Resolver) noteAbsences(found *absences, source string, resolved *kube.Part) {
	for _, absence := range found.printed {
		if absence.Printed == NoValue && !strings.Contains(kube.Readable(resolved.Tree()), NoValue) {
			continue
		}
		if strings.Contains(source, `"`+NoValue+`"`) {
			continue
		}
		if r.secrets.texts != nil { // the hub wrote part of the source from a Secret
			absence.Read = secret.Label(r.secrets.origin)
		}
		r.Absences = append(r.Absences, absence)
	}
}
