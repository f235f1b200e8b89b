package diagnose

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// draft is a history as far as its lines have been read.
type draft struct {
	header  history.Header
	records []history.Record
	end     history.Record
	bound   map[[2]string]bool // by cluster and policy
}

// play feeds a case's history to the judge, in the order of time.
func play(lines []line) (*judge.Run, error) {
	d := draft{
		header: history.Header{Fleet: []history.Member{{Name: "sno1", Install: history.Assisted}}},
		end:    &history.End{Seen: history.Seen{T: history.TimeOf(5 * time.Hour)}, Footer: &history.Footer{}},
		bound:  map[[2]string]bool{},
	}
	// Settings hold for the whole history, so that a case may give a shared beginning another fleet.
	for _, read := range []func(string) error{d.readSetting, d.readRecord} {
		for _, l := range lines {
			if err := read(l.text + " " + strings.Join(l.under, " ")); err != nil {
				return nil, fmt.Errorf("%s: %w", l.at, err)
			}
		}
	}
	slices.SortStableFunc(d.records, func(a, b history.Record) int { return cmp.Compare(a.Head().T, b.Head().T) })
	run := judge.New(&d.header)
	for _, record := range append(d.records, d.end) {
		if record.Head().T > d.end.Head().T {
			return nil, fmt.Errorf("a record at %s comes after the end", record.Head().T)
		}
		run.Add(record)
	}
	return run, nil
}

func firstWord(text string) (word, rest string) {
	word, rest, _ = strings.Cut(text, " ")
	return word, strings.TrimSpace(rest)
}

func (d *draft) readSetting(text string) error {
	switch word, rest := firstWord(text); word {
	case "fleet":
		method, names := firstWord(rest)
		if names == "" || !slices.Contains(methods, method) {
			return fmt.Errorf("write: fleet %s NAME...", strings.Join(methods, "|"))
		}
		d.header.Fleet = nil
		for _, name := range strings.Fields(names) {
			d.header.Fleet = append(d.header.Fleet, history.Member{Name: name, Install: method})
		}
	case "header":
		fields, err := parseFields(rest)
		if err != nil {
			return err
		}
		return decodeStrictly(fields, &d.header)
	}
	return nil
}

func (d *draft) readRecord(text string) error {
	word, text := firstWord(text)
	if word == "fleet" || word == "header" {
		return nil
	}
	at, err := time.ParseDuration(word)
	if err != nil {
		return err
	}
	if at < 0 {
		return errors.New("a history begins at 0s")
	}
	where := ""
	if strings.HasPrefix(text, "@") {
		where, text = firstWord(text[1:])
	}
	recordType, text := firstWord(text)
	clusters, err := d.clusters(where, recordType)
	for _, cluster := range clusters {
		seen := history.Seen{T: history.TimeOf(at), Cluster: cluster}
		err = cmp.Or(err, d.add(seen, recordType, strings.ReplaceAll(text, "$cluster", cluster)))
	}
	return err
}

// clusters returns those that a line is about. The hub is "".
func (d *draft) clusters(where, recordType string) (names []string, err error) {
	if where == "hub" && !slices.Contains(hubRecords, recordType) {
		return nil, fmt.Errorf("the hub has no %s records", recordType)
	}
	if where == "hub" || slices.Contains([]string{"root", "reach", "cgu", "end"}, recordType) {
		return []string{""}, nil
	}
	for _, member := range d.header.Fleet {
		names = append(names, member.Name)
	}
	if where == "" {
		return names, nil
	}
	chosen := strings.Split(where, ",")
	for _, name := range chosen {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("%s is not in the fleet", name)
		}
	}
	return chosen, nil
}

func (d *draft) add(seen history.Seen, recordType, text string) error {
	if recordType == "hops" {
		return d.addHops(seen, strings.Fields(text))
	}
	record, err := decodeRecord(recordType, text)
	if err != nil {
		return err
	}
	if *record.Head() != (history.Seen{}) {
		return errors.New("the time and the cluster come before the record's type")
	}
	if err = checkValues(recordType, record); err != nil {
		return err
	}
	*record.Head() = seen
	if recordType == "end" {
		d.end = record
	} else {
		d.records = append(d.records, record)
	}
	return nil
}

// addHops takes a policy, and one state for all hops or one for each.
func (d *draft) addHops(seen history.Seen, words []string) error {
	if len(words) != 2 && len(words) != 1+int(history.Hops) {
		return errors.New("hops takes a policy, and one state or four")
	}
	policy, states := words[0], words[1:]
	if key := [2]string{seen.Cluster, policy}; !d.bound[key] {
		d.bound[key] = true
		d.records = append(d.records, &history.Bound{Seen: seen, Policy: policy, State: history.Created})
	}
	for hop := range history.Hops {
		switch state := states[int(hop)%len(states)]; state {
		case "-":
		case "blank":
			d.records = append(d.records, &history.Compliance{Seen: seen, Policy: policy, Hop: hop})
		case "Compliant", "NonCompliant", "Pending", history.Gone:
			d.records = append(d.records, &history.Compliance{Seen: seen, Policy: policy, Hop: hop, State: state})
		default:
			return fmt.Errorf("unknown state %q", state)
		}
	}
	return nil
}

// decodeRecord reads a record as a saved run's would be, but refuses what Decode passes over.
func decodeRecord(recordType, text string) (history.Record, error) {
	fields, err := parseFields(text)
	if err != nil {
		return nil, err
	}
	fields["type"] = recordType
	data, err := json.Marshal(fields)
	if err != nil {
		return nil, err
	}
	record, err := history.Decode(data)
	if record == nil {
		return nil, cmp.Or(err, fmt.Errorf("unknown type %q", recordType))
	}
	delete(fields, "type")
	switch record.(type) {
	case *history.AssumedKind, *history.Advice:
		delete(fields, "reason") // part of the type
	}
	return record, decodeStrictly(fields, reflect.New(reflect.TypeOf(record).Elem()).Interface())
}

func decodeStrictly(fields map[string]any, into any) error {
	data, err := json.Marshal(fields)
	if err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

func parseFields(text string) (map[string]any, error) {
	fields := map[string]any{}
	err := yaml.Unmarshal([]byte(text), &fields)
	spellOut("", fields)
	return fields, err
}

// spellOut replaces the shorthands for times and objects.
func spellOut(key string, value any) any {
	switch value := value.(type) {
	case map[string]any:
		for key := range value {
			value[key] = spellOut(key, value[key])
		}
	case []any:
		for i := range value {
			value[i] = spellOut(key, value[i])
		}
	case string:
		switch key {
		case "since", "first", "skew", "interval", "timeout", "soak", "evaluated":
			if span, err := time.ParseDuration(value); err == nil {
				return history.TimeOf(span)
			}
		case "object", "objects", "binding", "placement", "template", "culprit", "follows", "causes", "makes", "by", "madeFrom", "about", "catalog", "catalogs", "owner", "stageNeeds":
			kind, name, _ := strings.Cut(value, " ")
			if strings.Contains(kind, "/") {
				return value // no kind: it fails to decode
			}
			if namespace, name, namespaced := strings.Cut(name, "/"); namespaced {
				return history.Ref{Kind: kind, Namespace: namespace, Name: name}
			}
			return history.Ref{Kind: kind, Name: name}
		}
	}
	return value
}
