package history

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
)

// tag tells which type a line has. Reason is set where several share one name, and each of those writes it.
type tag struct {
	Type   string `json:"type"`
	Reason string `json:"reason,omitempty"`
}

// tags lists every type of record. A name, once released, keeps its meaning.
var tags = map[reflect.Type]tag{
	reflect.TypeFor[*Start](): {Type: "start"},
	reflect.TypeFor[*End]():   {Type: "end"},

	reflect.TypeFor[*Arrival]():      {Type: "arrival"},
	reflect.TypeFor[*Instance]():     {Type: "instance"},
	reflect.TypeFor[*Install]():      {Type: "install"},
	reflect.TypeFor[*Host]():         {Type: "host"},
	reflect.TypeFor[*Discovery]():    {Type: "discovery"},
	reflect.TypeFor[*Available]():    {Type: "available"},
	reflect.TypeFor[*ClockSync]():    {Type: "clock"},
	reflect.TypeFor[*Done]():         {Type: "done"},
	reflect.TypeFor[*CGU]():          {Type: "upgrade"},
	reflect.TypeFor[*UserCGU]():      {Type: "cgu"},
	reflect.TypeFor[*Claim]():        {Type: "claim"},
	reflect.TypeFor[*Health]():       {Type: "health"},
	reflect.TypeFor[*Subscription](): {Type: "subscription"},
	reflect.TypeFor[*Lease]():        {Type: "lease"},
	reflect.TypeFor[*SwitchedOff]():  {Type: "off"},
	reflect.TypeFor[*Leftover]():     {Type: "leftover"},

	reflect.TypeFor[*Certificate](): {Type: "certificate"},
	reflect.TypeFor[*Stored]():      {Type: "stored"},

	reflect.TypeFor[*Unhealthy](): {Type: "unhealthy"},
	reflect.TypeFor[*Update]():    {Type: "update"},
	reflect.TypeFor[*Reboot]():    {Type: "reboot"},
	reflect.TypeFor[*Stray]():     {Type: "stray"},
	reflect.TypeFor[*Ignored]():   {Type: "ignored"},

	reflect.TypeFor[*Platform]():        {Type: "platform"},
	reflect.TypeFor[*ImageUpgrade]():    {Type: "stage"},
	reflect.TypeFor[*OperatorUpgrade](): {Type: "operator"},
	reflect.TypeFor[*GroupUpgrade]():    {Type: "group"},

	reflect.TypeFor[*Root]():       {Type: "root"},
	reflect.TypeFor[*Bound]():      {Type: "bound"},
	reflect.TypeFor[*Compliance](): {Type: "state"},
	reflect.TypeFor[*Reach]():      {Type: "reach"},
	reflect.TypeFor[*Probe]():      {Type: "probe"},

	reflect.TypeFor[*Behind]():   {Type: "behind"},
	reflect.TypeFor[*Drift]():    {Type: "drift"},
	reflect.TypeFor[*Silence]():  {Type: "silence"},
	reflect.TypeFor[*Rewrite]():  {Type: "rewrite"},
	reflect.TypeFor[*Breeding](): {Type: "breeding"},

	reflect.TypeFor[*Refused](): {Type: "refused"},
	reflect.TypeFor[*Warning](): {Type: "warning"},
	reflect.TypeFor[*Size]():    {Type: "growth"},
	reflect.TypeFor[*Updates](): {Type: "updates"},
	reflect.TypeFor[*Undone]():  {Type: "undone"},

	reflect.TypeFor[*Logged]():   {Type: "logged"},
	reflect.TypeFor[*Reported](): {Type: "reported"},

	reflect.TypeFor[*Note]():        {Type: "note"},
	reflect.TypeFor[*AssumedKind](): {Type: "note", Reason: assumedKind},
	reflect.TypeFor[*Advice]():      {Type: "note", Reason: advice},
}

// readers and tagFields are the table as Decode and encode need it.
var readers, tagFields = func() (map[tag]reflect.Type, map[reflect.Type][]byte) {
	readers, fields := map[tag]reflect.Type{}, map[reflect.Type][]byte{}
	for recordType, t := range tags {
		readers[t] = recordType
		fields[recordType] = fmt.Appendf(nil, `,"type":%q`, t.Type)
	}
	for t, recordType := range earlier {
		readers[t] = recordType
	}
	return readers, fields
}()

// encode returns a record's line: its time, its type, and its other fields.
func encode(r Record) ([]byte, error) {
	fields, listed := tagFields[reflect.TypeOf(r)]
	if !listed {
		return nil, fmt.Errorf("%T is not a listed type of record", r)
	}
	object, err := json.Marshal(r)
	if err != nil {
		return nil, err
	}
	afterTime := bytes.IndexAny(object, ",}")
	return slices.Concat(object[:afterTime], fields, object[afterTime:], []byte{'\n'}), nil
}

// tagOf spares most lines a second parse: encode puts the type right after the time.
func tagOf(line []byte) (t tag, err error) {
	_, afterTime, _ := bytes.Cut(line, []byte{','})
	name, _, _ := bytes.Cut(bytes.TrimPrefix(afterTime, []byte(`"type":"`)), []byte{'"'})
	t = tag{Type: string(name)}
	if bytes.HasPrefix(line, []byte(`{"t":`)) && readers[t] != nil && !bytes.Contains(line, []byte(`"reason":`)) {
		return t, nil
	}
	var parsed tag
	err = json.Unmarshal(line, &parsed)
	return parsed, err
}

// Decode reads one line of a history. A type that a later snosim added gives nil.
func Decode(line []byte) (Record, error) {
	t, err := tagOf(line)
	if err != nil {
		return nil, err
	}
	recordType := readers[t]
	if recordType == nil {
		recordType = readers[tag{Type: t.Type}]
	}
	if recordType == nil {
		return nil, nil
	}
	record := reflect.New(recordType.Elem()).Interface().(Record)
	if err := json.Unmarshal(line, record); err != nil {
		return nil, err
	}
	if old, is := record.(earlierRecord); is {
		return old.fact(), nil
	}
	return record, nil
}
