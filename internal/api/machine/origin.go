package machine

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

// MadeFrom is an annotation of each generated or rendered object, which no real one has. It lists the user's
// objects behind it, so that a reboot can be traced to one even after that was deleted.
const MadeFrom = "snosim.io/made-from"

// Share is what one of the user's objects puts into a generated one.
type Share struct {
	history.Ref
	// Digest changes with that part. It is empty where the object is the only one.
	Digest string `json:"digest,omitempty"`
	// Settings holds such a digest for each setting of a rendered MachineConfig.
	Settings map[string]string `json:"settings,omitempty"`
}

// ShareOf returns an object's share, which changes with the content.
func ShareOf(o *kube.Object, content *kube.Part) Share {
	return Share{Ref: OriginOf(o), Digest: shortDigest(content)}
}

func shortDigest(content *kube.Part) string {
	digest := kube.Digest(content)
	return digest[len(digest)-12:] // the end differs most
}

// Made returns the object, marked as made from the shares.
func Made(o *kube.Object, shares ...Share) *kube.Object {
	return o.WithAnnotations(map[string]string{MadeFrom: string(kube.Of(shares).JSON())})
}

// MadeOf returns the object, marked as made from one other.
func MadeOf(o, from *kube.Object) *kube.Object { return Made(o, Share{Ref: OriginOf(from)}) }

// IsMade reports whether a controller generated or rendered the object.
func IsMade(o *kube.Object) bool { return o.Annotations[MadeFrom] != "" }

// OriginOf returns the user's object behind a generated one, or else the object itself.
func OriginOf(o *kube.Object) history.Ref { return sharesIn(o)[0].Ref }

// sharesIn returns at least one.
func sharesIn(o *kube.Object) []Share {
	var shares []Share
	if !IsMade(o) || json.Unmarshal([]byte(o.Annotations[MadeFrom]), &shares) != nil || len(shares) == 0 {
		return []Share{{Ref: history.RefOf(o)}}
	}
	return shares
}

// sharesOfAll returns what each of the user's objects puts into the merge of some MachineConfigs.
func sharesOfAll(configs []*kube.Object) (all []Share) {
	for _, config := range configs {
		settings := settingsOf(config.Spec)
		if len(settings) == 0 {
			continue
		}
		for _, share := range sharesIn(config) {
			at := slices.IndexFunc(all, func(s Share) bool { return s.Ref == share.Ref })
			if at < 0 {
				at = len(all)
				all = append(all, Share{Ref: share.Ref, Settings: map[string]string{}})
			}
			for _, s := range settings {
				all[at].Settings[s.key()] += cmp.Or(share.Digest, s.digest)
			}
		}
	}
	return all
}

// causesOf returns the user's objects whose part in some settings differs between two rendered MachineConfigs.
func causesOf(changed []setting, from, to *kube.Object) (causes []history.Ref) {
	before, after := sharesIn(from), sharesIn(to)
	for _, share := range slices.Concat(before, after) {
		was, is := settingsBy(before, share.Ref), settingsBy(after, share.Ref)
		differs := func(s setting) bool { return was[s.key()] != is[s.key()] }
		if !slices.Contains(causes, share.Ref) && slices.ContainsFunc(changed, differs) {
			causes = append(causes, share.Ref)
		}
	}
	slices.SortFunc(causes, func(a, b history.Ref) int { return strings.Compare(a.String(), b.String()) })
	return causes
}

func settingsBy(shares []Share, object history.Ref) map[string]string {
	for _, share := range shares {
		if share.Ref == object {
			return share.Settings
		}
	}
	return nil
}
