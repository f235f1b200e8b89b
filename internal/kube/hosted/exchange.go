package hosted

import (
	"github.com/snosim/snosim/internal/kube"
)

// Exchange is a request of a foreign process, and its answer.
type Exchange struct {
	Identity        string
	Verb            kube.Verb
	Group, Resource string
	Key             kube.Key
	// Err is nil if it was accepted.
	Err error
}
