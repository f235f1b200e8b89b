package hosted

import "k8s.io/client-go/rest"

// ConfigFor returns an identity's access for a caller's own clients, which hear of warnings as they are used to.
func (s *Server) ConfigFor(identity string) *rest.Config {
	config := rest.CopyConfig(s.Config)
	config.BearerToken, config.WarningHandler = s.Tokens[identity], nil
	return config
}
