package secret

// Reached reports whether a template has put anything from a Secret on the scope's cluster.
func (s Scope) Reached() (reached bool) {
	s.read(func(v view) { reached = v.page != &blank && v.page != &s.ledger.hub })
	return reached
}
