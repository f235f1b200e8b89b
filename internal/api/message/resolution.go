package message

import "regexp"

// Lack is what OLM's resolver found missing.
type Lack int

// The lacks. NoLack is for a message that tells of a clash instead.
const (
	NoLack Lack = iota
	NoCatalog
	NoPackage
	NoChannel
	NoStartingCSV
)

// Resolution is what a Subscription's ResolutionFailed says. Every Subscription of a namespace gets the same.
type Resolution struct {
	Lack Lack
	// Subscription is the first that it names.
	Subscription string
	// Orphan is a CSV that no Subscription refers to.
	Orphan string
}

var (
	lackClause   = regexp.MustCompile(`no operators found (from catalog|in package|in channel|with name) .*?referenced by subscription ([^ ,]+)`)
	existsClause = regexp.MustCompile(`subscription ([^ ,]+) exists`)
	orphanClause = regexp.MustCompile(`clusterserviceversion (\S+) exists and is not referenced`)

	lacks = map[string]Lack{"from catalog": NoCatalog, "in package": NoPackage, "in channel": NoChannel, "with name": NoStartingCSV}
)

// ParseResolution reads the clauses in whatever order they come.
func ParseResolution(text string) (r Resolution) {
	if found := lackClause.FindStringSubmatch(text); found != nil {
		return Resolution{Lack: lacks[found[1]], Subscription: found[2]}
	}
	if found := existsClause.FindStringSubmatch(text); found != nil {
		r.Subscription = found[1]
	}
	r.Orphan = OrphanIn(text)
	return r
}

// OrphanIn returns the first CSV of which OLM says that no Subscription refers to it, or "".
func OrphanIn(text string) string {
	found := orphanClause.FindStringSubmatch(text)
	if found == nil {
		return ""
	}
	return found[1]
}
