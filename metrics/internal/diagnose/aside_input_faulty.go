package diagnose

import (
	"regexp"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api/message"
	"github.com/snosim/snosim/internal/history"
)

// inputFaulty passes on what loading found wrong with the input.
func inputFaulty(sc scope) (found []*symptom) {
	if sc.cluster != nil {
		return nil
	}
	for _, r := range sc.run.Header.Remarks {
		if sc.run.refusedFor(r) || sc.run.evaluatedAfterAll(r) {
			continue
		}
		s := remarkSymptom(r)
		s.follows = true
		found = append(found, s)
	}
	return found
}

// refusedFor reports whether a stuck cluster refused an object for the unknown field that an error tells of. That finding says more.
func (d *diagnosis) refusedFor(r history.Remark) bool {
	unknown := message.UnknownFields(r.Message)
	if !r.Error || len(unknown) != 1 {
		return false
	}
	return slices.ContainsFunc(d.told, func(s *symptom) bool {
		kind, _, _ := strings.Cut(s.Object, " ")
		return strings.Contains(r.Message, " "+kind+" ") && slices.Contains(message.UnknownFields(s.Message), unknown[0])
	})
}

var addedKind = regexp.MustCompile(`^A step adds a (\S+) to `)

// evaluatedAfterAll reports whether a remark is that nothing evaluates a kind of template, which a user's controller then did.
func (d *diagnosis) evaluatedAfterAll(r history.Remark) bool {
	added := addedKind.FindStringSubmatch(r.Message)
	return r.Class == unmodelled && added != nil && d.reportedEverywhere(added[1])
}

func remarkSymptom(r history.Remark) *symptom {
	s := cause(r.Class, 0, "%s", r.Message)
	s.Try, s.Object, s.Field, s.Source = r.Try, r.Object, r.Field, r.At.String()
	if !r.Error {
		s.warning()
	}
	return s
}
