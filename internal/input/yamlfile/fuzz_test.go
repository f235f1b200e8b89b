package yamlfile

import (
	"encoding/json"
	"errors"
	"testing"
)

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"a: &x {b: [1, 2.5, yes, ~]}\nc: {<<: *x}\n---\n- .inf", "\xff\xfea\x00:\x00", "a: 1\na: 2", "&a [*a]"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		documents, err := Parse("f", text)
		if problems := (Problems{}); err != nil && (!errors.As(err, &problems) || problems[0].Line < 1) {
			t.Errorf("an error without a line: %v", err)
		}
		for _, document := range documents {
			if _, err := json.Marshal(document.Tree()); err != nil {
				t.Error(err)
			}
		}
	})
}

func FuzzDuration(f *testing.F) {
	for _, seed := range []string{"1d12h", "90", "1h30m", "-1s"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var d, again Duration
		if d.UnmarshalText([]byte(text)) == nil && (d < 0 || d.D() > MaxDuration || again.UnmarshalText([]byte(d.String())) != nil || max(again-d, d-again) > 16) {
			t.Errorf("%q reads as %v, and that as %v", text, d, again)
		}
	})
}
