package secret

import "testing"

func TestWhatIsLearntForLogsIsWithheldOnlyThere(t *testing.T) {
	t.Parallel()
	ledger := NewLedger(nil)
	ledger.LearnForLogs(map[string]any{"kind": "Secret", "data": map[string]any{"key": "Zmlyc3QKc2Vjb25k"}})
	const line = "got second, in Zmlyc3QKc2Vjb25k"
	if got := ledger.ReplaceInLog(line); got != "got (secret), in (secret)" {
		t.Errorf("in a log: %q", got)
	}
	if got := ledger.On("").Text("a second try"); got != "a second try" || ledger.On("sno1").Reached() {
		t.Errorf("in a message: %q", got)
	}
}

func TestMayDump(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]bool{
		`error: {\"kind\":\"Secret\",\"data\":{\"a\":\"YQ==\"}}`: true,
		`error: &Secret{StringData:map[a:b]}`:                    true,
		`error: the secret has [112 105 110 115]`:                true,
		`error: secrets "a" not found in metadata: b`:            false,
		`error: {"kind":"ConfigMap","data":{}}`:                  false,
	} {
		if MayDump(line) != want {
			t.Errorf("%s: want %t", line, want)
		}
	}
}
