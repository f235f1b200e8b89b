package observe

import (
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/hosted"
	"github.com/snosim/snosim/internal/secret"
)

// process is a foreign process: the agent whose place it takes, on an SNO or, with "", the hub.
type process struct{ place, identity string }

// foreign is what the observer keeps of other processes.
type foreign struct {
	requests map[process]int
	// writes holds their latest on each server, oldest first. A watch does not tell who made a change.
	writes   map[string][]*foreignWrite
	reported map[history.Reported]bool
	// logs: some of them is a command, whose log is kept.
	logs bool
}

type foreignWrite struct {
	Request
	answered bool
	// version is the object's afterwards.
	version string
}

// recentWrites is by how many writes a watch may lag, and its changes still find their writers.
const recentWrites = 1024

func newForeign(p *plan.Plan) foreign {
	f := foreign{requests: map[process]int{}, writes: map[string][]*foreignWrite{}, reported: map[history.Reported]bool{}, logs: p.RealSpokes != nil}
	for _, c := range p.Controllers {
		f.logs = f.logs || c.Command != nil
	}
	return f
}

// ForeignSent takes another process's request to an SNO or, with "", the hub, before the server does.
// Its Kind is nil where it is about no resource.
func (o *Observer) ForeignSent(sno string, r Request) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.foreign.requests[process{r.From, r.Identity}]++
	if r.Kind == nil {
		return
	}
	if r.Kind.Is(api.Secret) {
		o.Secrets.LearnForLogs(r.Object.Tree())
	}
	if r.IsWrite() && !r.Kind.Is(api.Event) {
		writes := o.foreign.writes[sno]
		o.foreign.writes[sno] = append(writes[max(0, len(writes)-recentWrites+1):], &foreignWrite{Request: r})
	}
}

// ForeignAnswered records the answer to what ForeignSent took, as that to an agent's request.
func (o *Observer) ForeignAnswered(sno string, r Request, answer hosted.Answer) {
	if r.Kind == nil {
		return
	}
	r.foreign = true
	o.answered(sno, r, answer.Warnings, answer.Err)
	o.mu.Lock()
	defer o.mu.Unlock()
	if !r.IsWrite() {
		return
	}
	o.settleWrite(sno, r, answer)
	if sno != "" && r.Verb == kube.Create && r.Kind.Is(api.Event) && answer.Err == nil {
		o.noteComplianceEvent(sno, r)
	}
}

// settleWrite gives a write its version, or forgets it if it changed nothing.
func (o *Observer) settleWrite(sno string, r Request, answer hosted.Answer) {
	writes := o.foreign.writes[sno]
	at := slices.IndexFunc(writes, func(w *foreignWrite) bool {
		return !w.answered && w.Identity == r.Identity && w.Kind.Is(r.Kind) && w.Object.Key() == r.Object.Key()
	})
	switch {
	case at < 0:
	case answer.Err != nil, r.Verb != kube.Delete && answer.ResourceVersion == r.Object.ResourceVersion:
		o.foreign.writes[sno] = slices.Delete(writes, at, at+1)
	default:
		writes[at].answered, writes[at].version = true, answer.ResourceVersion
	}
}

// RequestsFrom returns how many requests the foreign process on an SNO or, with "", the hub has made, to any server.
func (o *Observer) RequestsFrom(place, identity string) int {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.foreign.requests[process{place, identity}]
}

// withWriter names the foreign process, if any, that made a change without a writer. It needs the lock.
func (o *Observer) withWriter(sno string, c kube.Change) kube.Change {
	if c.Writer != "" {
		return c
	}
	for _, w := range slices.Backward(o.foreign.writes[sno]) {
		switch {
		case !w.Kind.Is(c.Kind) || !w.isAbout(c.Latest()):
		case !w.answered: // the change may have overtaken the answer
			c.Writer = w.Identity
		case c.New == nil && (w.Verb == kube.Delete || c.Old.Deleting()), c.New != nil && w.version == c.New.ResourceVersion:
			c.Writer = w.Identity
			return c
		}
	}
	return c
}

func (w *foreignWrite) isAbout(o *kube.Object) bool {
	switch {
	case w.Object.Name != "":
		return w.Object.Key() == o.Key()
	case w.Verb == kube.Delete:
		return w.Object.Namespace == o.Namespace
	}
	return w.Object.Namespace == o.Namespace && w.Object.GenerateName == o.GenerateName
}

// outsideChange takes a change to a cluster, and returns it with its writer. It records the kinds whose status others than snosim write.
func (o *Observer) outsideChange(cluster, server string, c kube.Change) kube.Change {
	if c.Writer != "" {
		return c
	}
	c = o.withWriter(server, c)
	if c.Old != nil && c.New != nil && !c.Old.Status.Equal(c.New.Status) {
		o.noteReported(cluster, history.Ref{Kind: c.Kind.Name}, c.Writer)
	}
	return c
}

func (o *Observer) noteComplianceEvent(cluster string, r Request) {
	template, isCompliance := strings.CutPrefix(kube.As[api.EventFields](r.Object.Rest).Reason, api.ComplianceReasonPrefix)
	if isCompliance {
		o.noteReported(cluster, history.Ref{Name: template[strings.LastIndex(template, "/")+1:]}, r.Identity)
	}
}

func (o *Observer) noteReported(cluster string, about history.Ref, writer string) {
	record := history.Reported{Seen: history.Seen{Cluster: cluster}, Object: about, Writer: writer}
	if !o.foreign.reported[record] {
		o.foreign.reported[record] = true
		o.emit(cluster, &record)
	}
}

// learnForLogs keeps out of logs the Secrets that no input holds: those that are made during the run.
func (o *Observer) learnForLogs(c kube.Change) {
	if o.foreign.logs && c.New != nil && c.Kind.Is(api.Secret) {
		o.Secrets.LearnForLogs(c.New.Tree())
	}
}

// Logged records a complaint of the controller on an SNO or, with "", the hub. The line is searched
// for Secrets' values once more, for one may have become known only after it was written.
func (o *Observer) Logged(place string, line history.Logged) {
	const longest = 600
	if secret.MayDump(line.Message) {
		return
	}
	line.Message = o.Secrets.ReplaceInLog(line.Message)
	if len(line.Message) > longest {
		line.Message = strings.ToValidUTF8(line.Message[:longest], "") + "..."
	}
	o.Record(place, &line)
}
