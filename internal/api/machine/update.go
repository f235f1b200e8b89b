package machine

import (
	"fmt"
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

// The states of a node's daemon, beside Degraded.
const (
	Done           = "Done"
	Working        = "Working"
	Unreconcilable = "Unreconcilable"
)

// Rebooting is the post-config action of a daemon that has asked for a reboot.
const Rebooting = "Rebooting"

// Update is a node's way from its current configuration to another.
type Update struct {
	// Fault is set if the daemon cannot go it, and State to what the daemon then reports.
	Fault   *Fault
	State   string
	Reboots bool

	from, to *kube.Object
	// decisive are the changes that reboot the node or, if none does, all.
	decisive []setting
}

// UpdateOf returns what it takes to bring a node to a rendered MachineConfig. It is the zero Update if either is missing.
func UpdateOf(cluster kube.Reader, node *kube.Object, target string) Update {
	from := cluster.Get(api.MachineConfig, kube.Key{Name: node.Annotations[api.CurrentConfig]})
	to := cluster.Get(api.MachineConfig, kube.Key{Name: target})
	if from == nil || to == nil {
		return Update{}
	}
	u := Update{from: from, to: to, decisive: changes(settingsOf(from.Spec), settingsOf(to.Spec))}
	if _, fault := unreconciled(from, to); fault != nil {
		fault.Message = fmt.Sprintf("can't reconcile config %s with %s: %s: unreconcilable", from.Name, to.Name, fault.Message)
		u.Fault, u.State = fault, Unreconcilable
	} else if problem := invalidExtensions(settingsOf(to.Spec)); problem != "" && slices.ContainsFunc(u.decisive, setting{section: extensions}.is) {
		u.Fault, u.State = blamed(problem, setting{section: extensions}, from, to), Degraded
	}
	policy := policyOf(cluster)
	u.Reboots = slices.ContainsFunc(u.decisive, policy.reboots)
	if u.Reboots {
		u.decisive = slices.DeleteFunc(u.decisive, func(s setting) bool { return !policy.reboots(s) })
	}
	return u
}

// Causes returns the user's objects that the node reboots for or, if it does not, that change it.
func (u Update) Causes() []history.Ref {
	if u.from == nil {
		return nil
	}
	return causesOf(u.decisive, u.from, u.to)
}

// Failed reports whether a node's daemon has given up.
func Failed(node *kube.Object) bool {
	state := node.Annotations[api.DaemonState]
	return state == Degraded || state == Unreconcilable
}
