package history

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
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

// stream flushes twice a second, which is all that a kill can lose.
func (w *Writer) stream(file io.Writer) (err error) {
	zipped, _ := gzip.NewWriterLevel(file, gzip.BestSpeed) // the level is valid
	encoder, flush := json.NewEncoder(zipped), time.NewTicker(time.Second/2)
	defer flush.Stop()
	for {
		select {
		case batch, open := <-w.batches:
			if !open {
				return cmp.Or(err, zipped.Close())
			}
			for i := range batch {
				if err = cmp.Or(err, encoder.Encode(&batch[i])); batch[i].Type == Start {
					err = cmp.Or(err, zipped.Flush())
				}
			}
		case <-flush.C:
			err = cmp.Or(err, zipped.Flush())
		}
	}
}

// Write queues records, which the caller must not change afterwards.
func (w *Writer) Write(records ...Record) { w.batches <- records }

// Close writes what is queued and returns the first error met.
func (w *Writer) Close() error {
	close(w.batches)
	return <-w.done
}

// File is a saved history, as far as it could be read.
type File struct {
	Header *Header
	// Records are those after the header.
	Records []Record
	// Damage says why the history ends early, or is empty.
	Damage string
}

// Open reads the history of a run folder.
func Open(dir string) (*File, error) {
	file, err := os.Open(filepath.Join(dir, FileName))
	if errors.Is(err, os.ErrNotExist) {
		return nil, fmt.Errorf("%s holds no %s: give the folder that `snosim run` wrote", dir, FileName)
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	f, err := Read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.Name(), err)
	}
	return f, nil
}

// Read reads a history up to its end or its first damage. Only a lost header is an error.
func Read(r io.Reader) (*File, error) {
	unzipped, err := gzip.NewReader(bufio.NewReader(r))
	if err != nil {
		return nil, fmt.Errorf("not a history: %w", err)
	}
	decoder := json.NewDecoder(unzipped)
	var first Record
	err = decoder.Decode(&first)
	switch {
	case first.Header != nil && first.Header.FormatVersion > FormatVersion:
		return nil, fmt.Errorf("the run has format %d and this snosim reads up to %d: use a newer snosim", first.Header.FormatVersion, FormatVersion)
	case err != nil || first.Header == nil:
		return nil, errors.New("the history is damaged: its first record cannot be read")
	}
	f := &File{Header: first.Header}
	for {
		var record Record
		if err = decoder.Decode(&record); err != nil {
			break
		}
		f.Records = append(f.Records, record)
	}
	if n := len(f.Records); !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		f.Damage = fmt.Sprintf("the history is damaged after record %d: %v", n+1, err)
	} else if n == 0 || f.Records[n-1].Footer == nil {
		f.Damage = fmt.Sprintf("the history is cut off after record %d: the run was killed, or the file is incomplete", n+1)
	}
	return f, nil
}
