package sim

import (
	"fmt"
	"syscall"

	"github.com/prometheus/procfs"

	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/yamlfile"
)

// checkCapacity refuses a fleet that plainly cannot fit the machine, which would otherwise show only hours into the run.
func (r *run) checkCapacity(problems *yamlfile.Problems) {
	if need, have := r.memoryNeeded(), totalMemory(); have > 0 && need > have {
		cause := fmt.Sprintf("%d clusters on the embedded hub need about %.1f GiB, and this machine has %.1f", len(r.own), gib(need), gib(have))
		problems.Add(yamlfile.Position{}, cause, "use --hub fake, or fewer --clusters")
	}
	var files syscall.Rlimit
	if need := r.socketsNeeded(); syscall.Getrlimit(syscall.RLIMIT_NOFILE, &files) == nil && need > files.Cur {
		cause := fmt.Sprintf("the connections of %d clusters need %d open files, and the limit is %d", len(r.own), need, files.Cur)
		problems.Add(yamlfile.Position{}, cause, "raise it with ulimit -n, or use fewer --clusters")
	}
}

// socketsNeeded counts those of the SNOs' connections. An embedded hub has their other ends too.
func (r *run) socketsNeeded() uint64 {
	if r.Speed == 0 || r.Hub == plan.Fake {
		return 0
	}
	sockets := uint64(len(r.own))
	if r.fullFootprint() {
		sockets *= uint64(len(identitiesOnHub))
	}
	if r.Hub == plan.Embedded {
		sockets *= 2
	}
	return sockets
}

// memoryNeeded is a low estimate, so that only a fleet that plainly cannot fit is refused.
func (r *run) memoryNeeded() uint64 {
	const server = 300 << 20
	perCluster := 1 << 20
	if r.fullFootprint() && r.Speed != 0 {
		perCluster = 3 << 20
	}
	if r.Hub != plan.Embedded {
		return 0
	}
	return uint64(server*(1+len(r.Real)) + perCluster*len(r.own))
}

// totalMemory returns zero where the system does not tell.
func totalMemory() uint64 {
	proc, err := procfs.NewDefaultFS()
	if err != nil {
		return 0
	}
	info, err := proc.Meminfo()
	if err != nil || info.MemTotalBytes == nil {
		return 0
	}
	return *info.MemTotalBytes
}

func gib(bytes uint64) float64 { return float64(bytes) / (1 << 30) }
