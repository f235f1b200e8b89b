package history

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/klauspost/compress/gzip"
)

// FileName is the history's name in a run folder. It holds one JSON record a line.
const FileName = "history.jsonl.gz"

// Writer streams records to disk on its own goroutine, so that no agent waits for a file.
type Writer struct {
	batches chan []Record
	done    chan error
}

// Create starts a history in a run folder.
func Create(dir string) (*Writer, error) {
	file, err := os.Create(filepath.Join(dir, FileName))
	if err != nil {
		return nil, err
	}
	w := &Writer{make(chan []Record, 4096), make(chan error, 1)}
	go func() { w.done <- errors.Join(w.stream(file), file.Close()) }()
	return w, nil
}

// gather is how long batches may collect. To wake for each would cost the run more than writing it does.
const gather = 5 * time.Millisecond

// stream flushes twice a second, which is all that a kill can lose.
func (w *Writer) stream(file io.Writer) (err error) {
	zipped, _ := gzip.NewWriterLevel(file, gzip.BestSpeed) // the level is valid
	flush := time.NewTicker(time.Second / 2)
	defer flush.Stop()
	for {
		select {
		case batch, open := <-w.batches:
			if !open {
				return cmp.Or(err, zipped.Close())
			}
			for _, record := range batch {
				err = cmp.Or(err, writeLine(zipped, record))
			}
			if len(w.batches) == 0 {
				time.Sleep(gather)
			}
		case <-flush.C:
			err = cmp.Or(err, zipped.Flush())
		}
	}
}

func writeLine(zipped *gzip.Writer, record Record) error {
	line, err := encode(record)
	if err != nil {
		return err
	}
	_, err = zipped.Write(line)
	if _, first := record.(*Start); first {
		return cmp.Or(err, zipped.Flush()) // without its header, nothing of a history can be read
	}
	return err
}

// Write queues records, which the caller must not change afterwards.
func (w *Writer) Write(records ...Record) { w.batches <- records }

// Close writes what is queued and returns the first error met.
func (w *Writer) Close() error {
	close(w.batches)
	return <-w.done
}
