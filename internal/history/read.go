package history

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"

	"github.com/klauspost/compress/gzip"
)

// File is a saved history.
type File struct {
	Header *Header
	// Damage, once Records has been read to its end, says why the history ends early, or is empty.
	Damage string

	decoder *json.Decoder
	line    json.RawMessage
}

// Open opens the history of a run folder.
func Open(dir string) (*File, error) {
	path := filepath.Join(dir, FileName)
	content, err := os.ReadFile(path)
	if errors.Is(err, os.ErrNotExist) {
		return nil, fmt.Errorf("%s holds no %s: give the folder that `snosim run` wrote", dir, FileName)
	} else if err != nil {
		return nil, err
	}
	f, err := Read(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

// Read reads a history's header. That is the only part whose loss is an error.
func Read(content []byte) (*File, error) {
	unzipped, err := gzip.NewReader(bytes.NewReader(content))
	if err != nil {
		return nil, fmt.Errorf("the history is damaged from its start: %w", err)
	}
	decoder := json.NewDecoder(unzipped)
	var first Start
	err = decoder.Decode(&first)
	switch {
	case first.Header != nil && first.Header.FormatVersion > FormatVersion:
		return nil, fmt.Errorf("the run has format %d and this snosim reads up to %d: use a newer snosim", first.Header.FormatVersion, FormatVersion)
	case err != nil || first.Header == nil:
		return nil, errors.New("the history is damaged: its first record cannot be read")
	}
	return &File{Header: first.Header, decoder: decoder}, nil
}

// Records yields the records after the header, up to the end or the first damage. It can be used once.
func (f *File) Records() iter.Seq[Record] {
	return func(yield func(Record) bool) {
		ended := false
		for count := 1; ; count++ {
			record, err := f.next()
			cutOff := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
			switch {
			case cutOff && ended:
				return
			case cutOff:
				f.Damage = fmt.Sprintf("the history is cut off after record %d: the run was killed, or the file is incomplete", count)
				return
			case err != nil:
				f.Damage = fmt.Sprintf("the history is damaged after record %d: %v", count, err)
				return
			case record == nil:
				continue
			}
			end, isEnd := record.(*End)
			ended = isEnd && end.Footer != nil
			if !yield(record) {
				return
			}
		}
	}
}

func (f *File) next() (Record, error) {
	if err := f.decoder.Decode(&f.line); err != nil {
		return nil, err
	}
	record, err := Decode(f.line)
	if record != nil && (record.Head().T < 0 || record.Head().T > longest) {
		return nil, errors.New("the next has an impossible time")
	}
	return record, err
}

// longest is three years, which no run can reach.
const longest Time = 3 * 365 * 24 * 3600 * 1000
