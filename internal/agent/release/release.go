// Package release holds the table of behaviours in which ACM releases differ, and the defects
// that override entries of it. Agents read the table and never a release's or a defect's name.
package release

import (
	"reflect"
	"strings"
	"time"
)

// Behaviour is one release's table.
type Behaviour struct {
	// Generators.
	GeneratedRules bool // PolicyGenerator has the fields that make PlacementRules

	// Placement.
	FullPlacements bool // a Placement has celSelector and decisionStrategy; without them the hub drops both

	// Policy admission and propagation.
	FullPolicies        bool // a Policy has copyPolicyMetadata and hubTemplateOptions, and a binding has bindingOverrides and subFilter
	PolicyWebhook       bool // a webhook checks name length and remediationAction
	RootAtOnce          bool // one pass handles all of a root's clusters; the status controller only refreshes entries
	FullTemplates       bool // all of Sprig, cluster labels and policy metadata; an unserved kind is an error
	AnyClusterLookup    bool // hub templates may read every cluster-scoped object
	WatchKeepsNamespace bool // a cluster-scoped lookup is watched in the policy's namespace

	// Framework addon.
	InformOnly      bool // a template whose remediationAction is informonly informs, whatever its Policy says
	StrictTemplates bool // templates are written with strict field validation
	HubErrorsAtSync bool // template sync, not config-policy, reports hub template errors
	StickyState     bool // a policy keeps its state while a template has none

	// config-policy-controller.
	FullConfig       bool          // it has objectSelector, recreateOption, customMessage, terminatingInclusion and the interval watch
	OperatorPolicies bool          // it serves the kind OperatorPolicy
	Poll             time.Duration // time between passes; zero means event-driven
	TerseMessages    bool          // today's wording, with an Event for each step of a fix
	ServerCheck      bool          // a dry run decides whether a mismatch is real
	EventTime        bool          // compliance Events carry eventTime, which turns on the server's length rules
	EventRuneLimit   int           // longer messages are cut; zero means never
	EventByteLimit   int           // likewise

	// TALM.
	EnforceCopies       bool // it enforces copies of policies rather than overriding bindings
	PlacementBesideCGU  bool // placements are in the CGU's namespace rather than the root's; a copy is bound only there
	DeleteOneByOne      bool // it cleans up with a request for each object rather than for each kind and namespace
	OneCGUWorker        bool // it works on one CGU at a time rather than five
	WakeOnCopies        bool // the status of a CGU's own copies wakes it, and that of the roots does not
	ViewsUnwatched      bool // a view's status does not wake its CGU
	PollInstallPlans    bool // a CGU is looked at every 30 seconds while its current policy has a Subscription
	PollAvailable       bool // a cluster is looked at every 5 minutes until it is Available, rather than when it turns so
	DeleteClusterLabels bool // the automatic CGU uses the deleteClusterLabels map rather than the removeClusterLabels list
	EmptyUpgrade        bool // a cluster with no waved policy still gets a ClusterGroupUpgrade
	Soak                bool // a root's soak-seconds annotation holds a compliant cluster at that policy
	RawUnread           bool // it does not know object-templates-raw, so a managed policy with it is invalid
	LabelMapsOnly       bool // a CGU's actions are addClusterLabels and deleteClusterLabels, and no others
	PartialBlocking     bool // annotations let a CGU go on after blockers that failed, and with only the clusters that they completed
	PlacesOnlyAvailable bool // its placements select a cluster only while that is Available
	ListsLateCanaries   bool // a canary batch that runs out of time is listed in status.clusters
	PreCachingConfigs   bool // it serves the kind PreCachingConfig, and a CGU can name one
	WorkRollouts        bool // a CGU can roll out ManifestWorks, and it serves the kind ImageBasedGroupUpgrade

	// Registration and provisioning.
	ClockSync            bool // the hub reports skew, and the klusterlet then stops writing status
	ClusterInstances     bool // fleets arrive through the SiteConfig operator
	HostNotMarked        bool // the image-based host template lacks externallyProvisioned
	MachineNetworkAtRoot bool // the ImageClusterInstall template misplaces machineNetwork
	OnlyTrueConditions   bool // a claim condition that is missing is added only when True
	PoolForgetsClaims    bool // the pool never looks again at a claim that has a namespace
	ReasonDumpsNode      bool // the daemon's error holds the whole Node, and is stored uncut
}

// Lacks reports whether the named entry, which must be a truth, is false. With "!" before the name, whether it is true.
// The table of fields names entries so.
func (b *Behaviour) Lacks(entry string) bool {
	name, negated := strings.CutPrefix(entry, "!")
	return reflect.ValueOf(b).Elem().FieldByName(name).Bool() == negated
}

// Default is the release of a scenario that names none.
const Default = "acm-2.16"

// Releases holds the table of each release.
var Releases = map[string]Behaviour{
	"acm-2.7": {
		GeneratedRules: true, RootAtOnce: true, Poll: 10 * time.Second, EventTime: true, EventRuneLimit: 1024,
		EnforceCopies: true, PlacementBesideCGU: true, DeleteOneByOne: true, OneCGUWorker: true, WakeOnCopies: true,
		ViewsUnwatched: true, PollInstallPlans: true, PollAvailable: true, DeleteClusterLabels: true,
		RawUnread: true, LabelMapsOnly: true, PlacesOnlyAvailable: true, ListsLateCanaries: true,
	},
	Default: {
		PolicyWebhook: true, FullTemplates: true, StrictTemplates: true, HubErrorsAtSync: true, StickyState: true,
		TerseMessages: true, ServerCheck: true, EventByteLimit: 4096, EmptyUpgrade: true, Soak: true, PartialBlocking: true,
		ClockSync: true, ClusterInstances: true, FullPlacements: true, FullPolicies: true, InformOnly: true, FullConfig: true,
		OperatorPolicies: true, PreCachingConfigs: true, WorkRollouts: true,
	},
}

// Defect is a wrong behaviour that a real controller once had.
type Defect struct {
	Cause    string
	Override func(*Behaviour)
	// Signs are texts by which reports tell that the bug showed: the message of a finding or of an effect holds one.
	Signs []string
}

// Defects holds the defects by name.
var Defects = map[string]Defect{
	"event-message-limit": {
		"config-policy sets eventTime on compliance Events and does not shorten their messages",
		func(b *Behaviour) { b.EventTime, b.EventRuneLimit, b.EventByteLimit = true, 0, 0 },
		[]string{"can have at most 1024 characters"},
	},
	"root-status-missing": {
		"the propagator watches a cluster-scoped lookup in a namespace, and skips the root status when that fails",
		func(b *Behaviour) { b.RootAtOnce, b.AnyClusterLookup, b.WatchKeepsNamespace = true, true, true },
		[]string{"the hub refused propagator's watch of"},
	},
	"ibi-host-inspected": {
		"the image-based templates omit externallyProvisioned and misplace machineNetwork",
		func(b *Behaviour) { b.HostNotMarked, b.MachineNetworkAtRoot = true, true },
		[]string{"lacked spec.externallyProvisioned", `unknown field "machineNetwork"`},
	},
	"claim-status-lost": {
		"Hive adds a missing claim condition only when it is True, and never repeats the pool's status write",
		func(b *Behaviour) { b.OnlyTrueConditions, b.PoolForgetsClaims = true, true },
		[]string{"has a cluster but no Pending=False condition", "has a cluster, but its status does not say so"},
	},
	"reason-annotation-growth": {
		"the machine-config daemon stores an error that quotes the whole Node on that Node",
		func(b *Behaviour) { b.ReasonDumpsNode = true },
		[]string{"machineconfiguration.openshift.io/reason", "machine-config-daemon's update of Node <cluster> with 422"},
	},
}

// Table returns a release's behaviours with the defects applied. All names must be known.
func Table(release string, defects ...string) *Behaviour {
	b := Releases[release]
	for _, name := range defects {
		Defects[name].Override(&b)
	}
	return &b
}
