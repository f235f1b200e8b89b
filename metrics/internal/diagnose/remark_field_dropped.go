package diagnose

import (
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api/message"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

// fieldDropped passes on what a server found wrong with an object that it took.
func fieldDropped(r remark) *symptom {
	if note := r.note(message.Doubted); note != nil {
		return r.doubted(note)
	}
	w, is := r.record.(*history.Warning)
	if !is {
		return nil
	}
	hint := spellingHint(w.Object.Kind, w.Message)
	s := cause(rejected, w.T, "The server dropped part of the %s written by %s: %s%s.", w.Object.Kind, w.Writer, w.Message, hint).
		on(history.Ref{Kind: w.Object.Kind}, "").
		seen("%s", w.Object).
		try("Check the field's spelling and indentation.")
	return r.run.from(s, "", w.Object)
}

// doubted leaves an unknown field to loading, where that has told of it.
func (r remark) doubted(note *history.Note) *symptom {
	s := cause(rejected, note.T, "%s", note.Object).try("Mend it: nothing on a real SNO stops the object, and it may not work there.")
	s.Object = note.Field
	kind, _, _ := strings.Cut(note.Field, " ")
	for _, path := range message.UnknownFields(note.Object) {
		told := func(remark history.Remark) bool {
			return strings.Contains(remark.Message, kind) && slices.Contains(message.UnknownFields(remark.Message), path)
		}
		if slices.ContainsFunc(r.run.Header.Remarks, told) {
			return nil
		}
		s.try("Check the field's spelling and indentation, or give the CRD of your release under crds.")
	}
	for _, policy := range kube.Keys(r.run.Defined) {
		objects := r.run.Defined[policy].Objects
		if at := slices.IndexFunc(objects, func(o history.Ref) bool { return o.String() == note.Field }); at >= 0 {
			return r.run.from(s, r.original(policy), objects[at])
		}
	}
	return s
}
