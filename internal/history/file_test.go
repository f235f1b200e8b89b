package history_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/testkit"
)

const (
	startLine   = `{"t":0,"type":"start","header":{"formatVersion":1}}` + "\n"
	arrivalLine = `{"t":1,"type":"arrival"}` + "\n"
	endLine     = `{"t":2,"type":"end","footer":{}}` + "\n"
)

func zipped(t *testing.T, text string) []byte {
	t.Helper()
	var content bytes.Buffer
	w := gzip.NewWriter(&content)
	_, err := w.Write([]byte(text))
	testkit.Check(t, errors.Join(err, w.Close()))
	return content.Bytes()
}

func fileOf(t *testing.T, text string) *File {
	t.Helper()
	f, err := Read(zipped(t, text))
	testkit.Check(t, err)
	return f
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want %q", parts)
	}
	testkit.Contains(t, err.Error(), parts...)
}

func TestAWrittenHistoryIsReadBack(t *testing.T) {
	t.Parallel()
	start, end := lines[0].record.(*Start), lines[1].record
	var records []Record
	for _, c := range lines[2:] {
		records = append(records, c.record)
	}
	dir := t.TempDir()
	w, err := Create(dir)
	testkit.Check(t, err)
	w.Write(start)
	w.Write(records...)
	w.Write(end)
	testkit.Check(t, w.Close())

	f, err := Open(dir)
	testkit.Check(t, err)
	same(t, "header", start.Header, f.Header)
	same(t, "records", append(records, end), slices.Collect(f.Records()))
	same(t, "damage", "", f.Damage)
	same(t, "files", []string{filepath.Join(dir, "history.jsonl.gz")}, testkit.Glob(t, dir, "*"))
}

func TestRecordsReachTheDiskBeforeClose(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	w, err := Create(dir)
	testkit.Check(t, err)
	w.Write(&Start{Header: &Header{}}, &Arrival{})
	testkit.Eventually(t, "the record", func() bool {
		f, err := Open(dir)
		return err == nil && len(slices.Collect(f.Records())) == 1
	})
	testkit.Check(t, w.Close())
}

type unlisted struct{ Seen }

func TestCloseReturnsTheFirstError(t *testing.T) {
	t.Parallel()
	for want, record := range map[string]Record{
		"unlisted is not a listed type": &unlisted{},
		"unsupported value":             &End{Footer: &Footer{WallSeconds: math.NaN()}},
	} {
		w, err := Create(t.TempDir())
		testkit.Check(t, err)
		w.Write(record, &Arrival{})
		wantError(t, w.Close(), want)
	}
	_, err := Create(filepath.Join(t.TempDir(), "absent"))
	wantError(t, err, "absent")
}

func TestDamageEndsTheRecordsAndIsTold(t *testing.T) {
	t.Parallel()
	at := func(time int64) string { return fmt.Sprintf(`{"t":%d,"type":"arrival"}`, time) }
	const threeYears = 94608000000
	for name, c := range map[string]struct {
		text    string
		records int
		damage  string
	}{
		"whole":                  {arrivalLine + endLine, 2, ""},
		"an unknown type":        {`{"type":"eclipse"}` + arrivalLine + endLine, 2, ""},
		"only a header":          {"", 0, "cut off after record 1:"},
		"no end":                 {arrivalLine, 1, "cut off after record 2:"},
		"half a line":            {arrivalLine + `{"t":2,"ty`, 1, "cut off after record 2:"},
		"an end without footer":  {`{"type":"end"}`, 1, "cut off after record 2:"},
		"a record after the end": {endLine + arrivalLine, 2, "cut off after record 3:"},
		"not JSON":               {arrivalLine + "?\n" + endLine, 1, "damaged after record 2: invalid character"},
		"a field's type":         {`{"type":"state","hop":"root"}` + endLine, 0, "damaged after record 1: json"},
		"before the start":       {at(0) + at(-1) + endLine, 1, "damaged after record 2: the next has an impossible time"},
		"beyond three years":     {at(threeYears) + at(threeYears+1) + endLine, 1, "damaged after record 2: the next has an impossible time"},
	} {
		f := fileOf(t, startLine+c.text)
		same(t, name, c.records, len(slices.Collect(f.Records())))
		if !strings.Contains(f.Damage, c.damage) || c.damage == "" && f.Damage != "" {
			t.Errorf("%s: the damage is %q, want %q", name, f.Damage, c.damage)
		}
	}
}

func TestAFileCutAnywhereNeverPassesAsWhole(t *testing.T) {
	t.Parallel()
	content, opened := zipped(t, startLine+strings.Repeat(arrivalLine, 3)+endLine), 0
	for length := range content {
		f, err := Read(content[:length])
		if err != nil {
			continue
		}
		opened++
		if records := slices.Collect(f.Records()); (len(records) < 4) != (f.Damage != "") {
			t.Errorf("%d bytes: %d records, and the damage is %q", length, len(records), f.Damage)
		}
	}
	if opened == 0 {
		t.Error("no part of the file could be opened")
	}
}

func TestReadingMayStopEarly(t *testing.T) {
	t.Parallel()
	f := fileOf(t, startLine+arrivalLine+arrivalLine)
	for range f.Records() {
		break
	}
	same(t, "damage", "", f.Damage)
}

func TestOpenNeedsAHeaderThatItKnows(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ content, want string }{
		{startLine, "damaged from its start"},
		{string(zipped(t, "")), "its first record cannot be read"},
		{string(zipped(t, arrivalLine)), "its first record cannot be read"},
		{string(zipped(t, `{"header":{"formatVersion":1,"fleet":3}}`)), "its first record cannot be read"},
		{string(zipped(t, `{"header":{"formatVersion":2,"fleet":3}}`)), "the run has format 2 and this snosim reads up to 1"},
	} {
		dir := testkit.Folder(t, FileName, c.content)
		_, err := Open(dir)
		wantError(t, err, filepath.Join(dir, FileName)+": ", c.want)
	}
	dir := t.TempDir()
	_, err := Open(dir)
	wantError(t, err, dir+" holds no history.jsonl.gz")
	testkit.Check(t, os.Mkdir(filepath.Join(dir, FileName), 0o755))
	_, err = Open(dir)
	wantError(t, err, "is a directory")
}
