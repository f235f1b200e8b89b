package scenarios

import (
	"bytes"
	"cmp"
	"fmt"
	"os"

	"github.com/snosim/snosim/internal/input/manifest"
)

// unfollowedApplications tells of Argo CD Applications in which two revisions of one repository differ, or returns nil.
// The scenario names the folders, so a folder that a change hands to Argo CD would otherwise go unseen.
func unfollowedApplications(from, to *revision) []string {
	top := cmp.Or(from.top, to.top)
	isInRepository := func(r *revision) bool { return r.checkout != "" || r.given == nil }
	if top == "" || !isInRepository(from) || !isInRepository(to) {
		return nil
	}
	var names []string
	for _, ref := range manifest.Differing(applicationsIn(cmp.Or(from.checkout, top)), applicationsIn(cmp.Or(to.checkout, top))) {
		names = append(names, ref.String())
	}
	if names == nil {
		return nil
	}
	return []string{fmt.Sprintf("The revisions' Argo CD Applications differ, in %s. Only the folders that the scenario names were read: "+
		"if another is to be applied, add it there.", some(names, 3))}
}

// applicationsIn passes over what cannot be read: a repository holds much that is not for snosim.
func applicationsIn(root string) (applications []manifest.Manifest) {
	paths, _ := files.Walk(root, nil)
	for _, path := range paths {
		if text, _ := os.ReadFile(path); !bytes.Contains(text, []byte(manifest.ArgoGroup+"/v1")) {
			continue
		}
		objects, _ := files.Read(path)
		for _, m := range objects {
			if m.IsApplication() {
				applications = append(applications, m)
			}
		}
	}
	return applications
}
