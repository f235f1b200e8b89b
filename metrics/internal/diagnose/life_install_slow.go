package diagnose

import "cmp"

func installSlow(c cluster) *symptom {
	install := c.Installer
	s := cause(liveness, install.T, "The install has not ended: its %s still says %s.", install.Object.Kind, cmp.Or(install.Reason, "nothing")).
		on(install.Object, "status.conditions").
		seen("no progress since %s; the host is %q", install.T, c.Host.State).
		try("If installs may take this long, give the scenario a later deadline.")
	if install.Reason == "InstallationOnHold" {
		s.try("Its spec.holdInstallation is true. Add a step that sets that to false.")
	}
	return s
}
