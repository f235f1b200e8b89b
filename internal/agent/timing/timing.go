// Package timing names every step that takes simulated time, with its default duration.
package timing

import (
	"time"

	"github.com/snosim/snosim/internal/agent/draw"
)

// Hop is a step that takes time. Its value is the key under `timings` in a scenario.
type Hop string

// The hops. Defaults describes each.
const (
	Install        Hop = "install"
	ImageInstall   Hop = "imageInstall"
	PoolInstall    Hop = "poolInstall"
	HostStep       Hop = "hostStep"
	PowerChange    Hop = "powerChange"
	Join           Hop = "join"
	AddOn          Hop = "addOn"
	Placement      Hop = "placement"
	Propagate      Hop = "propagate"
	SpecSync       Hop = "specSync"
	TemplateSync   Hop = "templateSync"
	Evaluate       Hop = "evaluate"
	StatusSync     Hop = "statusSync"
	RootStatus     Hop = "rootStatus"
	TALM           Hop = "talm"
	View           Hop = "view"
	Catalog        Hop = "catalog"
	InstallPlan    Hop = "installPlan"
	OperatorDeploy Hop = "operatorDeploy"
	Tuned          Hop = "tuned"
	ConfigUpdate   Hop = "configUpdate"
	Reboot         Hop = "reboot"

	Payload         Hop = "payload"
	PlatformUpgrade Hop = "platformUpgrade"
	Precache        Hop = "precache"
	Backup          Hop = "backup"
	Work            Hop = "work"
	Stateroot       Hop = "stateroot"
	SeedPrecache    Hop = "seedPrecache"
	PrePivot        Hop = "prePivot"
	Pivot           Hop = "pivot"
	PostPivot       Hop = "postPivot"
	Rollback        Hop = "rollback"
	Cleanup         Hop = "cleanup"
)

// Distribution is given by five points of its quantile function, which is linear between them.
type Distribution struct{ Min, P50, P95, P99, Max time.Duration }

// Draw returns the stream's value, in whole seconds when the median is at least one.
func (d Distribution) Draw(s draw.Stream) time.Duration {
	quantiles := [...]float64{0, .5, .95, .99, 1}
	values := [...]time.Duration{d.Min, d.P50, d.P95, d.P99, d.Max}
	q, i := s.Float(), 1
	for q > quantiles[i] {
		i++
	}
	share := (q - quantiles[i-1]) / (quantiles[i] - quantiles[i-1])
	value := values[i-1] + time.Duration(share*float64(values[i]-values[i-1]))
	if d.P50 >= time.Second {
		return value.Round(time.Second)
	}
	return value
}

// Default is a hop's meaning and its duration where a scenario gives none.
type Default struct {
	Hop          Hop
	Meaning      string
	Distribution Distribution
}

// Defaults lists every hop. The first two are published distributions. Some of the upgrades' medians follow
// single published runs, as docs/upgrades.md says. The rest are assumptions.
var Defaults = []Default{
	{Install, "assisted install, from its install object to completion", seconds(2626, 3979, 4895, 5352, 8444)},
	{ImageInstall, "image-based install, likewise", seconds(351, 576, 678, 716, 759)},
	{PoolInstall, "install of a pool's cluster", seconds(1800, 2400, 2900, 3100, 3300)},
	{HostStep, "one BareMetalHost state", seconds(3, 8, 15, 18, 20)},
	{PowerChange, "a pool's cluster stopping or resuming", seconds(120, 180, 280, 290, 300)},
	{Join, "installed to Available", seconds(45, 70, 110, 130, 150)},
	{AddOn, "Available to an add-on running", seconds(10, 20, 35, 40, 45)},
	{Placement, "a change to its placement decisions", seconds(1, 1, 1, 1, 1)},
	{Propagate, "a change to its replicas", seconds(1, 1, 1, 2, 2)},
	{SpecSync, "replica to the SNO's Policy", seconds(1, 1, 2, 2, 3)},
	{TemplateSync, "the SNO's Policy to its templates", seconds(1, 1, 1, 2, 2)},
	{Evaluate, "a change to its event-driven evaluation", seconds(1, 1, 1, 1, 1)},
	{StatusSync, "compliance Event to the replica's status", seconds(1, 1, 2, 3, 3)},
	{RootStatus, "replica status to root status", seconds(1, 1, 1, 1, 1)},
	{TALM, "a change to TALM's next pass", seconds(1, 1, 1, 2, 2)},
	{View, "answering a ManagedClusterView or ManagedClusterAction", seconds(1, 2, 3, 4, 5)},
	{Catalog, "CatalogSource created to READY", seconds(10, 20, 40, 50, 60)},
	{InstallPlan, "resolving a Subscription, and running its approved InstallPlan", seconds(5, 12, 25, 30, 35)},
	{OperatorDeploy, "ClusterServiceVersion created to Succeeded", seconds(10, 25, 60, 75, 90)},
	{Tuned, "a Tuned to its kernel arguments; over 5 s, they cost a second reboot before OpenShift 4.22", seconds(1, 3, 12, 16, 20)},
	{ConfigUpdate, "the machine-config daemon writing a configuration", seconds(20, 40, 70, 80, 90)},
	{Reboot, "a node's reboot", seconds(120, 170, 215, 240, 270)},
	{Payload, "the cluster-version operator fetching and checking a release", seconds(10, 20, 40, 50, 60)},
	{PlatformUpgrade, "a release accepted to every operator but machine-config updated", seconds(2700, 3300, 3900, 4200, 4800)},
	{Precache, "TALM's pre-caching Job", seconds(300, 600, 1100, 1300, 1500)},
	{Backup, "TALM's backup Job", seconds(60, 120, 200, 240, 280)},
	{Work, "the work agent applying a ManifestWork, or feeding its status back", seconds(1, 2, 3, 4, 5)},
	{Stateroot, "image-based Prep: setting up the new stateroot", seconds(70, 90, 130, 150, 180)},
	{SeedPrecache, "image-based Prep: pulling the seed's images", seconds(15, 24, 60, 90, 120)},
	{PrePivot, "image-based Upgrade: backup and export", seconds(3, 6, 20, 30, 40)},
	{Pivot, "image-based Upgrade: the reboot into the seed, until the cluster answers", seconds(480, 580, 700, 760, 840)},
	{PostPivot, "image-based Upgrade: manifests and restore, once the cluster is healthy", seconds(20, 40, 90, 110, 130)},
	{Rollback, "an image-based rollback's reboot, until the cluster answers", seconds(380, 450, 540, 580, 640)},
	{Cleanup, "an image-based abort or finalize", seconds(5, 15, 30, 40, 50)},
}

// Table holds the distribution of every hop.
type Table map[Hop]Distribution

// NewTable returns the defaults.
func NewTable() Table {
	table := Table{}
	for _, d := range Defaults {
		table[d.Hop] = d.Distribution
	}
	return table
}

func seconds(low, p50, p95, p99, high time.Duration) Distribution {
	return Distribution{low * time.Second, p50 * time.Second, p95 * time.Second, p99 * time.Second, high * time.Second}
}
