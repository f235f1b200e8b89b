package secret

import "slices"

// LandedIn reports whether a template has put anything from a Secret into an object of a kind, on the scope's cluster.
func (s Scope) LandedIn(kind string) (landed bool) {
	s.read(func(v view) {
		for _, landings := range v.landed {
			landed = landed || slices.ContainsFunc(landings, func(l Landing) bool { return l.Kind == kind })
		}
	})
	return landed
}
