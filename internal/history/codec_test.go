package history_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	. "github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/internal/testkit"
)

var (
	onSNO, onHub = Seen{T: 5000, Cluster: "sno1"}, Seen{T: 5000}
	thing        = Ref{Kind: "Thing", Namespace: "n", Name: "t"}
)

const thingJSON = `{"kind":"Thing","namespace":"n","name":"t"}`

// lines has every type with all its fields. Saved runs hold these bytes, so a line may gain fields and change in no other way.
var lines = []struct {
	record Record
	line   string
}{
	{&Start{Header: &Header{
		FormatVersion: 1, Scenario: "s", Seed: 7, Hub: "fake", Release: "acm-2.16", Speed: "max", Epoch: time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC),
		RunID: "id", Shard: 1, Shards: 2, Fleet: []Member{{"a", Assisted, ""}, {"b", ImageBased, ""}, {"c", Pool, ""}, {"d", Preinstalled, "4.21.1"}}, Batch: 3, Every: 4, Expect: []string{"true"},
		WholeFleet: 8, StatusKinds: []string{"Thing"}, NoTALM: true, Sources: map[string]yamlfile.Position{SourceKey("n.p", thing): {File: "p.yaml", Line: 9}},
	}}, `{"t":0,"type":"start","header":{"formatVersion":1,"scenario":"s","seed":7,"hub":"fake","release":"acm-2.16","speed":"max","epoch":"2026-01-01T00:00:00Z",` +
		`"runId":"id","shard":1,"shards":2,"fleet":[{"name":"a","install":"assisted"},{"name":"b","install":"image-based"},{"name":"c","install":"pool"},{"name":"d","install":"preinstalled","version":"4.21.1"}],` +
		`"batch":3,"every":4,"expect":["true"],"wholeFleet":8,"statusKinds":["Thing"],"noTalm":true,"sources":{"n.p|Thing n/t":{"file":"p.yaml","line":9}}}}`},
	{&End{onHub, &Footer{
		Verdict: "invalid", Reason: "why", WallSeconds: 1.5, API: result.API{HubWrites: 2},
		Largest: []result.ObjectSize{{Kind: "Node"}}, Queues: []result.Queue{{Controller: "talm"}}, Load: &result.Load{Conflicts: 3},
	}}, `{"t":5000,"type":"end","footer":{"verdict":"invalid","reason":"why","wallSeconds":1.5,"api":{"hubWrites":2,"hubRejected":0,"spokeWrites":0,"spokeRejected":0,"writes":null},` +
		`"largest":[{"kind":"Node","object":"","part":"","bytes":0,"limit":0}],"queues":[{"controller":"talm","reconciles":0,"maxWait":0,"maxDepth":0}],` +
		`"load":{"requests":null,"conflicts":3,"throttled":0,"outages":0,"outageSeconds":0,"watchLagMs":{"count":0},"rootLagMs":{"count":0},"latenessMs":{"count":0},"lapsedLeases":0,"etcdBytes":0,"etcdQuota":0,"controllers":null}}}`},

	{&Arrival{onSNO, Applied}, `{"t":5000,"type":"arrival","cluster":"sno1","state":"applied"}`},
	{&Instance{onSNO, "False", "RenderedTemplates", "m", thing}, `{"t":5000,"type":"instance","cluster":"sno1","state":"False","reason":"RenderedTemplates","message":"m","object":` + thingJSON + `}`},
	{&Install{onSNO, Failed, "InstallationFailed", "m", thing}, `{"t":5000,"type":"install","cluster":"sno1","state":"failed","reason":"InstallationFailed","message":"m","object":` + thingJSON + `}`},
	{&Host{onSNO, "registering", "registration error", "m", thing, 2, Absent},
		`{"t":5000,"type":"host","cluster":"sno1","state":"registering","reason":"registration error","message":"m","object":` + thingJSON + `,"count":2,"externallyProvisioned":"absent"}`},
	{&Unhealthy{onSNO, thing, "Degraded", "r", "m", thing, thing, "n"},
		`{"t":5000,"type":"unhealthy","cluster":"sno1","object":` + thingJSON + `,"state":"Degraded","reason":"r","message":"m","culprit":` + thingJSON + `,"follows":` + thingJSON + `,"meant":"n"}`},
	{&Update{onSNO, Paused, thing, true, []Ref{thing}},
		`{"t":5000,"type":"update","cluster":"sno1","state":"paused","object":` + thingJSON + `,"reboots":true,"causes":[` + thingJSON + `]}`},
	{&Reboot{onSNO, []Ref{thing}}, `{"t":5000,"type":"reboot","cluster":"sno1","causes":[` + thingJSON + `]}`},
	{&Stray{onSNO, thing, 3, []string{"worker"}, []Ref{thing}}, `{"t":5000,"type":"stray","cluster":"sno1","object":` + thingJSON + `,"since":3,"pools":["worker"],"makes":[` + thingJSON + `]}`},
	{&Ignored{onSNO, thing, Replaced, 3, thing, []string{"worker"}, []string{"f"}, []string{"p"}, []Ref{thing}},
		`{"t":5000,"type":"ignored","cluster":"sno1","object":` + thingJSON + `,"state":"replaced","since":3,"by":` + thingJSON +
			`,"pools":["worker"],"fields":["f"],"profiles":["p"],"makes":[` + thingJSON + `]}`},
	{&Subscription{onSNO, thing, "p", "c", "s", true, []string{"K"}, thing, []Ref{thing}, "i", []string{"o"}, []string{"g"}, "r", "m", 1000, "a", "b", "Installing", true, true, true, true},
		`{"t":5000,"type":"subscription","cluster":"sno1","object":` + thingJSON + `,"package":"p","channel":"c","startingCSV":"s","manual":true,"kinds":["K"],"catalog":` + thingJSON +
			`,"catalogs":[` + thingJSON + `],"invalid":"i","offered":["o"],"groups":["g"],"reason":"r","message":"m","since":1000,"installed":"a","pending":"b","plan":"Installing","given":true,"pinned":true,"listsLater":true,"assumed":true}`},
	{&Discovery{onSNO, Created, thing}, `{"t":5000,"type":"discovery","cluster":"sno1","state":"created","object":` + thingJSON + `}`},
	{&Available{onSNO, "True", thing}, `{"t":5000,"type":"available","cluster":"sno1","state":"True","object":` + thingJSON + `}`},
	{&ClockSync{onSNO, "False", thing}, `{"t":5000,"type":"clock","cluster":"sno1","state":"False","object":` + thingJSON + `}`},
	{&Done{onSNO, Created, thing}, `{"t":5000,"type":"done","cluster":"sno1","state":"created","object":` + thingJSON + `}`},
	{&CGU{onSNO, "n.p", TimedOut, "TimedOut", "m", thing, []string{"n.p"}, "w"},
		`{"t":5000,"type":"upgrade","cluster":"sno1","policy":"n.p","state":"timedout","reason":"TimedOut","message":"m","object":` + thingJSON + `,"names":["n.p"],"work":"w"}`},
	{&UserCGU{onHub, thing, Waiting, "r", "m", []string{"p"}, []string{"n.p"}, []Ref{thing}, 60, "a=b", true, true, []string{"a"}, [][]string{{"a"}}, 1, []string{"w"}, thing},
		`{"t":5000,"type":"cgu","object":` + thingJSON + `,"state":"waiting","reason":"r","message":"m","managed":["p"],"names":["n.p"],"objects":[` + thingJSON + `],"timeout":60,"selector":"a=b",` +
			`"disabled":true,"preCaches":true,"selected":["a"],"plan":[["a"]],"canaries":1,"works":["w"],"owner":` + thingJSON + `}`},
	{&GroupUpgrade{onHub, thing, Running, "4.22.1", []GroupStep{{"c", []string{"Prep"}}}, []string{"a"}},
		`{"t":5000,"type":"group","object":` + thingJSON + `,"state":"running","seed":"4.22.1","steps":[{"cgu":"c","actions":["Prep"]}],"selected":["a"]}`},
	{&Platform{onSNO, Invalid, "4.21.1", "4.22.1", "r", "m"}, `{"t":5000,"type":"platform","cluster":"sno1","state":"invalid","version":"4.21.1","target":"4.22.1","reason":"r","message":"m"}`},
	{&ImageUpgrade{onSNO, "Upgrade", Failed, "4.22.1", "m", true}, `{"t":5000,"type":"stage","cluster":"sno1","stage":"Upgrade","state":"failed","seed":"4.22.1","message":"m","rolledBack":true}`},
	{&OperatorUpgrade{onSNO, thing, 4000}, `{"t":5000,"type":"operator","cluster":"sno1","object":` + thingJSON + `,"since":4000}`},
	{&Claim{onSNO, Served, "ClusterClaimed", thing, 60}, `{"t":5000,"type":"claim","cluster":"sno1","state":"served","reason":"ClusterClaimed","object":` + thingJSON + `,"since":60}`},
	{&Health{onSNO, "Degraded", "m", thing, true}, `{"t":5000,"type":"health","cluster":"sno1","reason":"Degraded","message":"m","object":` + thingJSON + `,"badImage":true}`},
	{&Lease{onSNO, 4000, 30}, `{"t":5000,"type":"lease","cluster":"sno1","since":4000,"skew":30}`},
	{&SwitchedOff{onSNO, thing, "spec.a"}, `{"t":5000,"type":"off","cluster":"sno1","object":` + thingJSON + `,"field":"spec.a"}`},
	{&Leftover{onSNO, thing, "a, b"}, `{"t":5000,"type":"leftover","cluster":"sno1","object":` + thingJSON + `,"field":"a, b"}`},

	{&Root{onHub, "n.p", &Definition{"1", true, true, "q", 60, []Ref{thing}, []string{"Thing"}, []string{"n.r"}, "t", []Ref{{Name: "o"}}, "Prep", []Ref{{Name: "c"}}, TALMReading{"i", "p", true, "n/s", 9, true, "q"}}},
		`{"t":5000,"type":"root","policy":"n.p","definition":{"wave":"1","enforced":true,"disabled":true,"copyOf":"q","interval":60,"objects":[` + thingJSON + `],"provides":["Thing"],"needs":["n.r"],"repeated":"t",` +
			`"informOnly":[{"name":"o"}],"stage":"Prep","stageNeeds":[{"name":"c"}],"talm":{"invalid":"i","panic":"p","setsVersion":true,"templated":"n/s","soak":9,"metadataKept":true,"precachePanic":"q"}}}`},
	{&Root{onHub, "n.p", &Definition{}}, `{"t":5000,"type":"root","policy":"n.p","definition":{}}`},
	{&Bound{onSNO, "n.p", Gone}, `{"t":5000,"type":"bound","cluster":"sno1","policy":"n.p","state":"gone"}`},
	{&Compliance{onSNO, "n.p", AtRoot, "Compliant", 4000}, `{"t":5000,"type":"state","cluster":"sno1","policy":"n.p","hop":3,"state":"Compliant","since":4000}`},
	{&Reach{onHub, "n.p", 2, []Route{{Ref{Name: "b"}, Ref{Name: "p"}, true, "r", "a=b", "m", "c=b", true, true}, {}}},
		`{"t":5000,"type":"reach","policy":"n.p","count":2,"routes":[{"binding":{"name":"b"},"placement":{"name":"p"},"missing":true,"reason":"r","selector":"a=b","misconfigured":"m","near":"c=b","restricted":true,"edited":true},{}]}`},
	{&Probe{onSNO, "n.p", "e", []string{"m"}, []Mismatch{{Differs, "v1", thing, "spec.a", "1", "2", true, "s", "n.q", "pkg", "K", "v2", &Edit{Deleted, "w", 7}, true}, {Problem: NotServed}, {Problem: Missing}, {Problem: Forbidden}}, []Template{{"v1", "Thing", "t"}}, true},
		`{"t":5000,"type":"probe","cluster":"sno1","policy":"n.p","message":"e","names":["m"],"mismatches":[{"problem":"differs","apiVersion":"v1","object":` + thingJSON +
			`,"field":"spec.a","wanted":"1","actual":"2","entries":true,"says":"s","rival":"n.q","package":"pkg","after":"K","servedIn":"v2","edit":{"verb":"deleted","writer":"w","since":7},"unmodelled":true},{"problem":"not-served","object":{}},{"problem":"missing","object":{}},{"problem":"forbidden","object":{}}],` +
			`"templates":[{"apiVersion":"v1","kind":"Thing","name":"t"}],"onlyInformed":true}`},

	{&Behind{onSNO, "n.p", BehindAtTemplate, thing}, `{"t":5000,"type":"behind","cluster":"sno1","policy":"n.p","state":"template","object":` + thingJSON + `}`},
	{&Drift{onSNO, "n.p", Created, Ref{Name: "c"}, 1000, true, thing, "olm", 2000},
		`{"t":5000,"type":"drift","cluster":"sno1","policy":"n.p","state":"created","template":{"name":"c"},"evaluated":1000,"never":true,"object":` + thingJSON + `,"writer":"olm","since":2000}`},
	{&Silence{onHub, 4000, true}, `{"t":5000,"type":"silence","since":4000,"lost":true}`},
	{&Rewrite{onSNO, thing, 3, []string{"n.p"}, "olm"}, `{"t":5000,"type":"rewrite","cluster":"sno1","object":` + thingJSON + `,"count":3,"names":["n.p"],"overruled":"olm"}`},
	{&Breeding{onSNO, "n.p", BredSize, "s.yaml:3", "olm", thing, 10},
		`{"t":5000,"type":"breeding","cluster":"sno1","policy":"n.p","state":"size","field":"s.yaml:3","writer":"olm","object":` + thingJSON + `,"limit":10}`},

	{&Refused{onSNO, "n.p", Overcome, "m", thing, "talm", "create", true, 422, 3, 4000, 1000, thing, "spec"},
		`{"t":5000,"type":"refused","cluster":"sno1","policy":"n.p","state":"overcome","message":"m","object":` + thingJSON + `,"writer":"talm","verb":"create","onHub":true,"code":422,"count":3,"since":4000,"first":1000,"madeFrom":` + thingJSON + `,"part":"spec"}`},
	{&Warning{onSNO, "m", thing, "talm"}, `{"t":5000,"type":"warning","cluster":"sno1","message":"m","object":` + thingJSON + `,"writer":"talm"}`},
	{&Size{onSNO, thing, "spec", "talm", 10, 20}, `{"t":5000,"type":"growth","cluster":"sno1","object":` + thingJSON + `,"field":"spec","writer":"talm","count":10,"limit":20}`},
	{&Updates{onSNO, thing, "talm", true, 40}, `{"t":5000,"type":"updates","cluster":"sno1","object":` + thingJSON + `,"writer":"talm","onHub":true,"count":40}`},
	{&Undone{onSNO, thing, Timeline, "olm"}, `{"t":5000,"type":"undone","cluster":"sno1","object":` + thingJSON + `,"writer":"timeline","overruled":"olm"}`},

	{&Certificate{onSNO, thing, Denied, "a", "u", "m"}, `{"t":5000,"type":"certificate","cluster":"sno1","object":` + thingJSON + `,"state":"denied","addOn":"a","requester":"u","message":"m"}`},
	{&Stored{onSNO, []result.StoredKind{{Kind: "Secret", Objects: 2, Bytes: 9}}}, `{"t":5000,"type":"stored","cluster":"sno1","kinds":[{"kind":"Secret","objects":2,"bytes":9}]}`},

	{&Logged{onSNO, "m", "talm", 3, 4000}, `{"t":5000,"type":"logged","cluster":"sno1","message":"m","writer":"talm","count":3,"since":4000}`},
	{&Reported{onSNO, thing, "olm"}, `{"t":5000,"type":"reported","cluster":"sno1","object":` + thingJSON + `,"writer":"olm"}`},

	{&Note{onSNO, "n.p", "topic", "o", "f", thing}, `{"t":5000,"type":"note","cluster":"sno1","policy":"n.p","reason":"topic","message":"o","field":"f","about":` + thingJSON + `}`},
	{&AssumedKind{onHub, "n.p", Ref{Kind: "Thing"}, "example.com/v1"}, `{"t":5000,"type":"note","policy":"n.p","reason":"assumed-kind","object":{"kind":"Thing"},"field":"example.com/v1"}`},
	{&Advice{onSNO, "m", "s.yaml:3", nil}, `{"t":5000,"type":"note","cluster":"sno1","reason":"advice","message":"m","field":"s.yaml:3"}`},
	{&Advice{onSNO, "m", "s.yaml:3", &Assert{Line: 3, Obstacle: Down}}, `{"t":5000,"type":"note","cluster":"sno1","reason":"advice","message":"m","field":"s.yaml:3","assert":{"line":3,"obstacle":"down"}}`},
}

func same[T any](t *testing.T, label string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", label, diff)
	}
}

func decoded(t *testing.T, line string) Record {
	t.Helper()
	record, err := Decode([]byte(line))
	testkit.Check(t, err)
	return record
}

func encoded(t *testing.T, record Record) string {
	t.Helper()
	line, err := Encode(record)
	testkit.Check(t, err)
	return string(line)
}

func TestEachTypeIsWrittenAndReadBack(t *testing.T) {
	t.Parallel()
	shown := map[reflect.Type]bool{}
	for _, c := range lines {
		same(t, "written", c.line+"\n", encoded(t, c.record))
		same(t, "read", c.record, decoded(t, c.line))
		shown[reflect.TypeOf(c.record)] = true
	}
	for recordType := range Tags {
		if !shown[recordType] {
			t.Errorf("%s has no line in this test", recordType)
		}
	}
}

func TestEmptyFieldsAreLeftOut(t *testing.T) {
	t.Parallel()
	for recordType, tag := range Tags {
		want := `{"t":0,"type":"` + tag.Type + `"`
		if tag.Reason != "" {
			want += `,"reason":"` + tag.Reason + `"`
		}
		same(t, recordType.String(), want+"}\n", encoded(t, reflect.New(recordType.Elem()).Interface().(Record)))
	}
}

func TestStatesKeepTheirSpelling(t *testing.T) {
	t.Parallel()
	same(t, "states", "applied created running complete failed timedout invalid waiting assigned served removing gone overcome",
		strings.Join([]string{Applied, Created, Running, Complete, Failed, TimedOut, Invalid, Waiting, Assigned, Served, Removing, Gone, Overcome}, " "))
	same(t, "hops", []Hop{0, 1, 2, 3, 4}, []Hop{AtTemplate, AtSpoke, AtReplica, AtRoot, Hops})
}

func TestWhatALaterReleaseAddsIsPassedOver(t *testing.T) {
	t.Parallel()
	same(t, "a type", nil, decoded(t, `{"t":1,"type":"eclipse","count":{"of":"another shape"}}`))
	same[Record](t, "a field", &Arrival{onSNO, Gone}, decoded(t, `{"t":5000,"type":"arrival","cluster":"sno1","state":"gone","by":"someone"}`))
}

func TestALineOfTheWrongShapeIsAnError(t *testing.T) {
	t.Parallel()
	for _, line := range []string{`{"t":1`, `[]`, `{"type":7}`, `{"type":"state","hop":"root"}`} {
		if record, err := Decode([]byte(line)); err == nil || record != nil {
			t.Errorf("%s: got %v, %v", line, record, err)
		}
	}
}

// unquoted lists the texts that hold names and fixed words. Any other must be what Words points to.
var unquoted = []string{
	"State", "Status", "Condition", "Reason", "Policy", "Writer", "Overruled", "Verb", "Field", "APIVersion", "Topic", "Source",
	"ErrorType", "ExternallyProvisioned", "Finalizers", "Trouble", "Selector", "Stage", "Why", "Meant", "Work", "Part", "AddOn", "Requester",
}

func TestEveryQuotedMessageIsWorded(t *testing.T) {
	t.Parallel()
	for recordType := range Tags {
		record := reflect.New(recordType.Elem())
		for field, value := range record.Elem().Fields() {
			savedAsMessage := strings.HasPrefix(field.Tag.Get("json"), "message")
			if value.Kind() != reflect.String || slices.Contains(unquoted, field.Name) && !savedAsMessage {
				continue
			}
			if s, is := record.Interface().(Valued); is && slices.Contains(s.Values(), value.Addr().Interface().(*string)) {
				continue
			}
			if worded, is := record.Interface().(Worded); !is || worded.Words() != value.Addr().Interface() {
				t.Errorf("%s.%s is not scrubbed of Secrets: return it from Words, or list it as unquoted", recordType, field.Name)
			}
		}
	}
}
