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
	var first Record
	switch err = decoder.Decode(&first); {
	case first.Header != nil && first.Header.FormatVersion > FormatVersion:
		return nil, fmt.Errorf("the run has format %d and this snosim reads up to %d: use a newer snosim", first.Header.FormatVersion, FormatVersion)
	case err != nil || first.Header == nil:
		return nil, errors.New("the history is damaged: its first record cannot be read")
	}
	return &File{Header: first.Header, decoder: decoder}, nil
}

// Records yields the records after the header, up to the end or the first damage. It can be used once.
func (f *File) Records() iter.Seq[*Record] {
	return func(yield func(*Record) bool) {
		for count, ended := 1, false; ; count++ {
			record := &Record{}
			switch err := f.decoder.Decode(record); {
			case err == nil && record.T >= 0 && record.T <= longest:
				if ended = record.Footer != nil; yield(record) {
					continue
				}
			case err == nil:
				f.Damage = fmt.Sprintf("the history is damaged after record %d: the next has an impossible time", count)
			case !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF):
				f.Damage = fmt.Sprintf("the history is damaged after record %d: %v", count, err)
			case !ended:
				f.Damage = fmt.Sprintf("the history is cut off after record %d: the run was killed, or the file is incomplete", count)
			}
			return
		}
	}
}

// longest is three years, which no run can reach.
const longest Time = 3 * 365 * 24 * 3600 * 1000
