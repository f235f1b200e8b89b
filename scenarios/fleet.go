package scenarios

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/snosim/snosim/internal/agent/draw"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// scale shares a fleet size out among the counted groups, in their proportions.
func (l *loader) scale(clusters int) {
	total := 0
	for _, g := range l.Fleet {
		if g.Install != history.SelfManaged {
			total += max(0, g.Count)
		}
	}
	if clusters < 0 || clusters > 0 && total == 0 && l.problems == nil {
		l.problems.Add(commandLine, "--clusters needs a positive number, and a fleet with a count", "")
	}
	if clusters <= 0 || total == 0 {
		return
	}
	counted, given := 0, 0
	for i := range l.Fleet {
		if g := &l.Fleet[i]; g.Count > 0 && g.Install != history.SelfManaged {
			counted += g.Count
			g.Count = (min(clusters, plan.MaxClusters+1)*counted+total-1)/total - given
			given += g.Count
			count, _ := yamlfile.Parse(commandLine.File, []byte(strconv.Itoa(g.Count))) // a number parses
			l.document.List("fleet")[i].Set("count", count[0])
		}
	}
}

// muster names every cluster, and sets when it arrives.
func (l *loader) muster() {
	names := map[string]bool{}
	var hubs []*plan.Group
	for i := range l.Fleet {
		g := &l.Fleet[i]
		if len(l.Members)+g.Count+len(g.Names) > plan.MaxClusters {
			l.problems.Add(g.At, fmt.Sprintf("the fleet is over the limit of %d clusters", plan.MaxClusters), "run a smaller fleet with several seeds")
			return
		}
		if !l.checkGroup(g, l.document.List("fleet")[i]) {
			continue
		}
		if g.Install == history.SelfManaged {
			hubs = append(hubs, g)
			continue
		}
		for _, m := range l.membersOf(g) {
			if names[m.Name] {
				l.problems.Add(g.At, "there is already a cluster named "+m.Name, "give each group its own name")
				break
			}
			if l.Arrival.Batch > 0 {
				m.Arrives = min(time.Duration(len(l.Members)/l.Arrival.Batch), yamlfile.MaxDuration/max(1, l.Arrival.Every.D())) * l.Arrival.Every.D()
			}
			m.NodeImages = g.NodeImages.Min + int(draw.Stream(*l.Seed).For(m.Name, "images").Float()*float64(g.NodeImages.Max-g.NodeImages.Min+1))
			names[m.Name], l.Members = true, append(l.Members, m)
		}
	}
	l.musterHub(hubs, names[api.LocalCluster])
	if l.Members == nil && l.problems == nil {
		l.problems.Add(l.at("fleet"), "the fleet has no cluster", "give a group a count")
	}
}

func (l *loader) checkGroup(g *plan.Group, written *yamlfile.Node) bool {
	before := len(l.problems)
	bad := func(field, cause, hint string) {
		l.problems.Add(cmp.Or(written.Get(field), written).Position, cause, hint)
	}
	if !written.IsMap() {
		return false
	}
	if problems := validation.IsDNS1123Label(g.Name + "00001"); g.Name == "" || problems != nil {
		bad("name", fmt.Sprintf("a group's name %q cannot begin a cluster's name", g.Name), "use at most 58 lower-case letters, digits and hyphens")
	}
	isHub := g.Install == history.SelfManaged
	if isHub {
		l.checkHubGroup(g, written)
	} else if !exactlyOne(written.Get("count") != nil, g.Sites.Text != "", len(g.Names) > 0) || g.Count < 0 {
		bad("count", "a group needs a positive count, or sites, or names", "")
	}
	for _, name := range g.Names {
		if validation.IsDNS1123Label(name) != nil || isHub || g.Install == history.Pool {
			bad("names", fmt.Sprintf("%q cannot be the name of a cluster of this group", name), "a name has lower-case letters, digits and hyphens; pools and the hub take none")
		}
	}
	for _, key := range kube.Keys(g.Labels) {
		value := strings.ReplaceAll(g.Labels[key], "${cluster}", g.Name+"00001")
		if problems := append(validation.IsQualifiedName(key), validation.IsValidLabelValue(value)...); problems != nil {
			l.problems.Add(written.Get("labels", key).Position, fmt.Sprintf("label %s=%s: %.130s", key, value, problems[0]), "")
		}
	}
	onMetal := g.Install != history.Pool && g.Install != history.Preinstalled && !isHub
	if !onMetal && (hasOwnSites(g) || g.Inspection != nil) || g.Pattern.Text != "" && g.Sites.Text != "" {
		bad("install", "pattern, sites and inspection are for assisted and image-based installs, and pattern and sites exclude each other", "")
	}
	if g.Pool != (plan.Pool{}) && g.Install != history.Pool || min(g.Pool.Size, g.Pool.Running) < 0 || g.Pool.Size > plan.MaxClusters {
		bad("pool", fmt.Sprintf("pool needs install: pool, and a size from 1 to %d", plan.MaxClusters), "")
	}
	if r := g.NodeImages; r.Min < 0 || r.Max < r.Min || r.Max > 1000 {
		bad("nodeImages", "nodeImages needs 0 <= min <= max <= 1000", "")
	}
	return len(l.problems) == before
}

func exactlyOne(given ...bool) bool {
	return len(slices.DeleteFunc(given, func(isGiven bool) bool { return !isGiven })) == 1
}
