package secret

import (
	"regexp"
	"strings"
)

// LearnForLogs enters the values of a Secret that a program may have read or written, for ReplaceInLog alone.
func (l *Ledger) LearnForLogs(tree map[string]any) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, value := range valuesOf(tree) {
		for _, spelling := range spellings(value) {
			l.input.enter(spelling, "", &l.all)
			for line := range strings.Lines(spelling) {
				l.input.enter(strings.TrimSpace(line), "", &l.all)
			}
		}
	}
}

var (
	mentionsSecret = regexp.MustCompile(`(?i)secret`)
	dumpsData      = regexp.MustCompile(`(?i)\b(string)?data\\*["']?[:=]|\[\d+( \d+){3}|\[\]byte\{`)
)

// MayDump reports whether a line of a log may print a Secret whole, and so hold values too short or in too odd a spelling to be found.
func MayDump(line string) bool {
	return mentionsSecret.MatchString(line) && dumpsData.MatchString(line)
}
