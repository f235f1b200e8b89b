package diagnose

import "cmp"

func installSlow(c cluster) *symptom {
	install := c.Installer
	return cause(liveness, install.T, "The install has not ended: its %s still says %s.", install.Object.Kind, cmp.Or(install.Reason, "nothing")).
		on(install.Object, "status.conditions").
		seen("no progress since %s; the host is %q", install.T, c.Host.State).
		try("If installs may take this long, give the scenario a later deadline.")
}
