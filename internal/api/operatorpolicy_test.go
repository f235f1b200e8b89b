package api

import (
	"slices"
	"testing"
)

func TestOneEntryOfVersionsMayListSeveralCSVs(t *testing.T) {
	got := ListedCSVs([]string{"radio.v1", " radio.v2 ,radio.v3,", ""})
	if want := []string{"radio.v1", "radio.v2", "radio.v3"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if none := ListedCSVs([]string{" "}); none != nil {
		t.Errorf("a blank entry lists %q", none)
	}
}
