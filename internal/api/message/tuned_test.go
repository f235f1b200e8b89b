package message

import "testing"

func TestMissingProfile(t *testing.T) {
	t.Parallel()
	for said, want := range map[string]string{"Cannot find profile 'a-b' in '[/usr/lib/tuned]'": "a-b", "Failed to set 'a'": ""} {
		if got := MissingProfile(said); got != want {
			t.Errorf("%s: got %q, want %q", said, got, want)
		}
	}
}
