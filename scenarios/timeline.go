package scenarios

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

func (l *loader) action(index int) plan.Action {
	step := &l.Timeline[index]
	a := plan.Action{Step: step}
	if !exactlyOne(step.Apply != nil, step.Patch != nil, step.Delete != nil, step.Assert != nil, step.Policies != nil, step.Remove, step.Claim) {
		l.problems.Add(step.At, "a step needs exactly one of apply, patch, delete, assert, policies, remove and claim", "")
		return a
	}
	if (step.Every > 0) != (step.Times > 0) || step.Times < 0 || step.Times > plan.MaxRepeats ||
		step.Every.D() > yamlfile.MaxDuration/yamlfile.Duration(max(1, step.Times)).D() {
		l.problems.Add(step.At, fmt.Sprintf("every and times go together, with at most %d repeats within a year", plan.MaxRepeats), "")
	}
	switch {
	case step.Clusters != nil && step.Policies == nil:
		a.Chosen = l.chooseFor(index)
		step.Target = cmp.Or(step.Target, plan.OnSNO)
	case step.Clusters != nil:
		l.problems.Add(step.At, "policies go to the hub, so this step takes no clusters", "")
	case step.Remove || step.Claim || step.Target == plan.OnSNO:
		l.problems.Add(step.At, "this step needs clusters", "clusters: all means the whole fleet")
	}
	step.Target = cmp.Or(step.Target, plan.OnHub)
	if step.Assert != nil {
		a.Objects = l.asserted(step.Assert)
		l.checkAssertedClusters(a)
	} else {
		l.sortOutPools(&a)
	}
	if step.Policies != nil {
		a.Revision = l.policies(step.Policies)
	}
	if objects := cmp.Or(step.Apply, step.Patch, step.Delete); objects != nil {
		a.Objects = l.objects(step, objects)
	}
	if l.Deadline > 0 && step.Last() > l.Deadline.D() {
		l.Warnings.Add(step.At, "a step of the timeline comes after the deadline", "")
	}
	return a
}

// checkAssertedClusters refuses an assert that would look at fewer clusters than it seems to.
func (l *loader) checkAssertedClusters(a plan.Action) {
	if a.Clusters == nil {
		if bytes.Contains(kube.Of(a.Objects).JSON(), []byte("${cluster}")) {
			l.problems.Add(a.At, "this assert uses ${cluster}, so it needs clusters", "clusters: all means the whole fleet")
		}
		return
	}
	fleet := l.memberNames()
	for _, name := range a.Clusters.Names {
		if a.Chosen != nil && !strings.ContainsAny(name, "*?[") && !fleet.Has(name) {
			l.problems.Add(a.Clusters.At, fmt.Sprintf("this assert names %.100q, and the fleet has no such cluster", name), yamlfile.Suggest(name, fleet))
		}
	}
}

// chooseFor numbers asserts apart from the other steps, so that adding one does not change what those draw.
func (l *loader) chooseFor(index int) plan.Names {
	step, asserts := &l.Timeline[index], 0
	for _, earlier := range l.Timeline[:index] {
		if earlier.Assert != nil {
			asserts++
		}
	}
	if step.Assert != nil {
		return l.choose(step.Clusters, "assert", asserts)
	}
	return l.choose(step.Clusters, "step", index-asserts)
}

// sortOutPools sets when claims are made, and spares pool clusters, which run no agents, the steps for SNOs.
func (l *loader) sortOutPools(a *plan.Action) {
	var kept plan.Names
	for i := range l.Members {
		m := &l.Members[i]
		if pooled := m.Install == history.Pool; !a.Chosen.Has(m.Name) || a.Claim && !pooled || !a.Claim && !a.Remove && a.Target == plan.OnSNO && pooled {
			continue
		}
		if kept = append(kept, m.Name); a.Claim {
			m.Arrives = a.Time.D()
		}
	}
	if a.Claim && kept == nil && a.Chosen != nil {
		l.problems.Add(a.At, "this step claims no cluster of a pool", "the group needs install: pool")
	}
	slices.Sort(kept)
	a.Chosen = kept
}

// stepObject is an object that a step applies, patches with or deletes.
type stepObject struct {
	manifest.Manifest
	step *plan.Step
}

func (s stepObject) appliedToHub() bool { return s.step.Target == plan.OnHub && s.step.Apply != nil }

// documents reads an object, a path, or a list of them.
func (l *loader) documents(n *yamlfile.Node) (documents []*yamlfile.Node) {
	items := n.Items
	if !n.IsList() {
		items = []*yamlfile.Node{n}
	}
	for _, item := range items {
		if !item.IsScalar() {
			documents = append(documents, item)
			continue
		}
		paths, err := files.Walk(plan.Path{At: item.Position, Text: item.Text()}.Beside(), nil)
		l.problems.Take(item.Position, err)
		before := len(documents)
		for _, path := range paths {
			found, readErr := files.Documents(path)
			l.problems.Take(item.Position, readErr)
			err = cmp.Or(err, readErr)
			documents = append(documents, found...)
		}
		if err == nil && len(documents) == before {
			l.problems.Add(item.Position, item.Text()+" holds no object", "")
		}
	}
	return documents
}

// stepTree returns an object without what a server stamped on it, and where its labels lacked their quotes.
func stepTree(document *yamlfile.Node) (tree map[string]any, unquoted []yamlfile.Position) {
	unquoted = manifest.KeepLabels(document)
	tree = kube.Copy(kube.Map(document.Tree()))
	tree["metadata"] = kube.Without(kube.Map(tree["metadata"]), stampedMetadata...)
	return tree, unquoted
}

// objects reads what a step applies, patches with or deletes.
func (l *loader) objects(step *plan.Step, n *yamlfile.Node) (trees []map[string]any) {
	for _, document := range l.documents(n) {
		tree, unquoted := stepTree(document)
		l.checkObject(document.Position, tree)
		trees = append(trees, tree)
		if o, err := kube.FromTree(tree); err == nil && o.APIVersion != "" && o.Kind != "" {
			m := manifest.Manifest{Object: o, At: document.Position, Source: document, Unquoted: unquoted}
			if step.Target == plan.OnHub {
				l.settleNamespace(m)
			}
			l.steps = append(l.steps, stepObject{m, step})
		}
	}
	return trees
}
