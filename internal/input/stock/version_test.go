package stock

import "testing"

func TestVersionIn(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"openshift-4.16":                  "4.16",
		"openshift-4.20":                  "4.20",
		"openshift-v4.10.43-quay":         "4.10.43",
		"img4.18.13-x86-64-appsub":        "4.18.13",
		"img4.19.0-rc.2-multi":            "4.19.0-rc.2",
		"version_4.14":                    "4.14",
		"ocp.4.14":                        "4.14",
		"quay.io/ocp/release:4.17.3-x86":  "4.17.3",
		"10.4.20.1:5000/release:v4.12":    "4.12",
		"10.4.20.1:5000/release":          "",
		"example.com/4.15/release:latest": "",
		"example.com/release@sha256:4.16": "",
		"rhel-14.16":                      "",
		"tool-1.4.16":                     "",
		"build-4.2026":                    "",
		"active-ocp-version":              "",
	} {
		if got := VersionIn(text); got != want {
			t.Errorf("VersionIn(%q) = %q, want %q", text, got, want)
		}
	}
}
