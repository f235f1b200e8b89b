package child

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Complaint is a line of a log that tells of a failure. It came Count times, apart from times and numbers.
type Complaint struct {
	// Text is the last of them, which came at Last.
	Text  string
	Count int
	Last  time.Time
}

// complaints holds the most recent, by their text without what differs each time.
type complaints map[string]*Complaint

var (
	// failure matches the levels of klog, zap, logrus and slog, and the words of a log without levels.
	failure = regexp.MustCompile(`^[EWF]\d{4} |(?i:\b(error|warn|warning|fatal|panic|failed|cannot|could not|unable|forbidden|invalid|refused)\b)`)
	// untelling matches a level that says that all is well, and the conflict that every controller meets and retries.
	untelling = regexp.MustCompile(`(?i)^\S+\s+debug\s|level"?[=:]"?debug|the object has been modified`)
	// passing matches times, process ids, UIDs and serial numbers.
	passing = regexp.MustCompile(`[0-9a-f-]{8,}|\s*\d[\d:./]{3,}`)
)

// add keeps a line if it tells of a failure. A stack trace's lines are indented, or one word.
func (c complaints) add(line string, now time.Time) {
	const most, longest = 500, 2000
	if len(line) > longest {
		line = strings.ToValidUTF8(line[:longest], "") + "..."
	}
	if strings.HasPrefix(line, "\t") || !strings.Contains(line, " ") || !failure.MatchString(line) || untelling.MatchString(line) {
		return
	}
	shape := passing.ReplaceAllString(line, "")
	if c[shape] == nil {
		if len(c) == most {
			delete(c, slices.MinFunc(slices.Collect(maps.Keys(c)), func(a, b string) int { return c[a].Last.Compare(c[b].Last) }))
		}
		c[shape] = &Complaint{}
	}
	*c[shape] = Complaint{Text: line, Count: c[shape].Count + 1, Last: now}
}

// list returns them with the oldest first.
func (c complaints) list() (all []Complaint) {
	for _, complaint := range c {
		all = append(all, *complaint)
	}
	slices.SortFunc(all, func(a, b Complaint) int { return a.Last.Compare(b.Last) })
	return all
}

// Complaints returns the failures that the process has logged, scrubbed, with the oldest first.
func (p *Process) Complaints() []Complaint {
	if p.log == nil {
		return nil
	}
	p.log.mu.Lock()
	defer p.log.mu.Unlock()
	return p.log.complaints.list()
}
