package propagator

import (
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/tmpl"
)

// inputs remembers what each replica's templates read, so that a change resolves them again.
type inputs struct {
	byReplica map[kube.Key][]tmpl.Read
	byName    map[input]map[kube.Key]bool
	// unwatched holds, by root, the reads that no watch covers yet; watched, those that one does.
	unwatched map[kube.Key][]tmpl.Read
	watched   map[watch]bool
}

type input struct {
	kind kube.KindID
	name string // empty for a list
}

type watch struct {
	kind      kube.KindID
	namespace string
}

func (in *inputs) set(replica kube.Key, reads []tmpl.Read) {
	for _, r := range in.byReplica[replica] {
		delete(in.byName[input{r.Kind.ID, r.Key.Name}], replica)
	}
	if delete(in.byReplica, replica); len(reads) == 0 {
		return
	}
	if in.byReplica == nil {
		*in = inputs{map[kube.Key][]tmpl.Read{}, map[input]map[kube.Key]bool{}, map[kube.Key][]tmpl.Read{}, map[watch]bool{}}
	}
	in.byReplica[replica] = reads
	root := api.RootOf(replica.Name)
	for _, r := range reads {
		key, w := input{r.Kind.ID, r.Key.Name}, watch{r.Kind.ID, r.Key.Namespace}
		if in.byName[key] == nil {
			in.byName[key] = map[kube.Key]bool{}
		}
		in.byName[key][replica] = true
		if !in.watched[w] && !slices.ContainsFunc(in.unwatched[root], func(r tmpl.Read) bool { return w == watch{r.Kind.ID, r.Key.Namespace} }) {
			in.unwatched[root] = append(in.unwatched[root], r)
		}
	}
}

// readers visits the replicas that read the changed object.
func (in *inputs) readers(c kube.Change, visit func(replica kube.Key)) {
	if len(in.byReplica) == 0 {
		return
	}
	key := c.Latest().Key()
	for _, name := range [...]string{key.Name, ""} {
		for replica := range in.byName[input{c.Kind.ID, name}] {
			if slices.ContainsFunc(in.byReplica[replica], func(r tmpl.Read) bool { return r.Covers(c.Kind, key) }) {
				visit(replica)
			}
		}
	}
}

// register asks the hub for a watch on what a root's templates have just read.
func (in *inputs) register(env *reconcile.Env, root kube.Key) error {
	reads := in.unwatched[root]
	delete(in.unwatched, root)
	slices.SortStableFunc(reads, func(a, b tmpl.Read) int { return strings.Compare(a.Kind.Name, b.Kind.Name) })
	for _, r := range reads {
		namespace := r.Key.Namespace
		if !r.Kind.Namespaced && !env.Release.WatchKeepsNamespace {
			namespace = ""
		}
		if _, err := env.API.Do(kube.Request{Verb: kube.Watch, Kind: r.Kind, Object: r.Kind.New(namespace, "")}); err != nil {
			return err
		}
		in.watched[watch{r.Kind.ID, r.Key.Namespace}] = true
	}
	return nil
}
