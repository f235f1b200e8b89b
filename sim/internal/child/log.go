package child

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// log keeps a process's output line by line, so that Secret values can be taken out of it.
type log struct {
	scrub func(string) string
	file  *os.File

	mu         sync.Mutex
	partial    []byte
	last       []string
	complaints complaints
}

func newLog(dir, name string, scrub func(string) string) (l *log, err error) {
	l = &log{scrub: scrub, complaints: complaints{}}
	if dir != "" {
		l.file, err = os.Create(filepath.Join(dir, name+".log"))
	}
	return l, err
}

func (l *log) Write(text []byte) (int, error) {
	const kept, longest = 15, 4 << 20
	l.mu.Lock()
	defer l.mu.Unlock()
	for l.partial = append(l.partial, text...); ; {
		line, rest, whole := bytes.Cut(l.partial, []byte("\n"))
		if !whole && len(line) < longest {
			return len(text), nil
		}
		clean := l.scrub(string(line))
		l.partial, l.last = rest, append(l.last[max(0, len(l.last)-kept+1):], clean[:min(len(clean), 400)])
		l.complaints.add(clean, time.Now())
		if l.file != nil {
			if _, err := l.file.WriteString(clean + "\n"); err != nil {
				return 0, err
			}
		}
	}
}

func (l *log) tail() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return cmp.Or(strings.TrimSpace(strings.Join(l.last, "\n")+"\n"+l.scrub(string(l.partial))), "(it wrote nothing)")
}

func (l *log) close() error {
	if l == nil || l.file == nil {
		return nil
	}
	_, err := l.file.WriteString(l.scrub(string(l.partial)))
	return cmp.Or(err, l.file.Close())
}
