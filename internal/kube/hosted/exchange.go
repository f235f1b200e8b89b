package hosted

import "github.com/snosim/snosim/internal/kube"

// Exchange is a request of a foreign process.
type Exchange struct {
	Identity string
	// Verb is the nearest that an agent has. Action is set where none is exact, as for "list", "patch" or "update-scale".
	Verb   kube.Verb
	Action string
	// Resource is empty for a request that is about none, such as discovery.
	Group, Version, Resource string
	// Key has the name from the body, where the path has none.
	Key    kube.Key
	DryRun bool
	// Part tells requests of one verb and object apart: a list's selectors, what a patch touches, or a dry run.
	Part string
	// Sent is what a write's body holds of the object: of a patch, no metadata and no kind. It is nil if that cannot be read.
	Sent *kube.Object
	// Answer is nil until there is one.
	Answer *Answer
}

// Answer is what the server made of a request.
type Answer struct {
	// Err is nil if it was accepted.
	Err      error
	Warnings []string
	// ResourceVersion is that of the object after a write.
	ResourceVersion string
}
