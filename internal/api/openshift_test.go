package api

import "testing"

func TestOrdinal(t *testing.T) {
	for version, want := range map[string]int{"4.9": 9, "4.16.3": 16, "4.22.0-ec.1": 22, "5.0.1": 23, "5.1": 24, "": 0, "four": 0} {
		if got := Ordinal(version); got != want {
			t.Errorf("%q: got %d, want %d", version, got, want)
		}
	}
}
