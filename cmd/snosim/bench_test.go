package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/snosim/snosim/internal/testkit"
)

// The variables that name the binary to measure, by default this test's, and one to compare it with.
const ownBinary, otherBinary = "SNOSIM_BENCH", "SNOSIM_BENCH_OTHER"

// line is one command that is measured.
type line struct {
	name string
	args []string
	// code is its exit code. base, if set, names an earlier line whose CPU it is compared with.
	code int
	base string
}

func fleetOf(size int, base string) line {
	args := []string{"run", "du-3500", "--clusters", fmt.Sprint(size), "--set", fmt.Sprint("arrival.batch=", (size+6)/7)}
	return line{name: fmt.Sprint("fake/fleet-", size), args: args, base: base}
}

// preinstalled returns the arguments that run some policies on clusters that are there from the start.
func preinstalled(b *testing.B, clusters int, policies ...testkit.Policy) []string {
	var text strings.Builder
	for _, policy := range policies {
		text.WriteString(policy.String())
	}
	scenario := testkit.Scenario(fmt.Sprintf("fleet: [{name: sno, count: %d, install: preinstalled}]", clusters), "policies: [policies.yaml]")
	return []string{"run", filepath.Join(testkit.Folder(b, "scenario.yaml", scenario, "policies.yaml", text.String()), "scenario.yaml")}
}

func wavesOf(b *testing.B, count int, base string) line {
	policies := make([]testkit.Policy, count)
	for i := range policies {
		name := fmt.Sprint("p", i)
		policies[i] = testkit.Policy{Name: name, Wave: fmt.Sprint(i + 1), Objects: []string{testkit.ConfigMap(name, "1")}}
	}
	return line{name: fmt.Sprint("fake/policies-", count), args: preinstalled(b, 10, policies...), base: base}
}

// BenchmarkRun measures the whole command, reports included, as a process of its own.
func BenchmarkRun(b *testing.B) {
	rival := func(name string) testkit.Policy {
		return testkit.Policy{Name: name, Enforce: true, Objects: []string{testkit.ConfigMap("site", name)}}
	}
	cpu := map[string]float64{}
	for _, l := range []line{
		{name: "fake/du-270", args: []string{"run", "du-270", "--hub", "fake"}},
		{name: "fake/event-message-limit", args: []string{"run", "event-message-limit", "--hub", "fake"}, base: "fake/du-270"},
		{name: "fake/fight-270", args: preinstalled(b, 270, rival("a"), rival("b")), code: 1, base: "fake/du-270"},
		wavesOf(b, 50, ""),
		wavesOf(b, 500, "fake/policies-50"),
		fleetOf(1000, ""),
		fleetOf(3500, "fake/fleet-1000"),
		fleetOf(10000, "fake/fleet-1000"),
		{name: "fake/upgrade-3500", args: []string{"run", "upgrade-image-based", "--hub", "fake", "--clusters", "3500"}, base: "fake/fleet-3500"},
		{name: "embedded/du-270", args: []string{"run", "du-270", "--hub", "embedded"}},
	} {
		b.Run(l.name, func(b *testing.B) {
			cpu[l.name] = measure(b, l).cpu
			if base := cpu[l.base]; base > 0 {
				b.ReportMetric(cpu[l.name]/base, "cpu/"+filepath.Base(l.base))
			}
		})
	}
}

// BenchmarkPlan measures a change that reboots 270 clusters.
func BenchmarkPlan(b *testing.B) {
	profile := start(b, "render", "du-current").ends(0)
	changed := strings.NewReplacer("isolated: 2-7", "isolated: 4-7", "reserved: 0-1", "reserved: 0-3").Replace(profile)
	measure(b, line{args: []string{"plan", "du-current", "--clusters", "270", "--to", testkit.Folder(b, "cpus.yaml", changed)}})
}

// cost is what a process took, in seconds and MiB.
type cost struct{ wall, cpu, peak float64 }

// measure runs a line with the two binaries in turns, so that both meet the same machine, and reports the medians.
func measure(b *testing.B, l line) cost {
	var own, others []cost
	other := os.Getenv(otherBinary)
	for b.Loop() {
		out := b.TempDir()
		p, took := timed(b.Context(), b, cmp.Or(os.Getenv(ownBinary), os.Args[0]), l, out)
		p.ends(l.code)
		own = append(own, took)
		b.ReportMetric(float64(resultIn(b, out).API.HubWrites), "hub-writes")
		if other == "" {
			continue
		}
		if theirs, err := timedBeside(b, other, l, took); err != nil {
			b.Logf("no ratios: %s %v", other, err)
			other, others = "", nil
		} else {
			others = append(others, theirs)
		}
	}
	median := medianOf(own)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median.wall, "wall-s")
	b.ReportMetric(median.cpu, "cpu-s")
	b.ReportMetric(median.peak, "peak-MiB")
	if others != nil {
		theirs := medianOf(others)
		b.ReportMetric(median.wall/theirs.wall, "wall/other")
		b.ReportMetric(median.cpu/theirs.cpu, "cpu/other")
		b.ReportMetric(median.peak/theirs.peak, "peak/other")
	}
	return median
}

func timed(ctx context.Context, b *testing.B, binary string, l line, out string) (*process, cost) {
	began := time.Now()
	p := startBinary(ctx, b, binary, append(slices.Clip(l.args), "--out", out)...)
	p.finish()
	usage := p.ProcessState.SysUsage().(*syscall.Rusage)
	return p, cost{time.Since(began).Seconds(), cpuOf(usage), peakMiB(usage)}
}

// timedBeside gives up on a binary that lacks the line's command or scenario, or would take hours.
func timedBeside(b *testing.B, binary string, l line, own cost) (cost, error) {
	limit := time.Minute + time.Duration(3*own.wall)*time.Second
	ctx, cancel := context.WithTimeout(b.Context(), limit)
	defer cancel()
	p, took := timed(ctx, b, binary, l, b.TempDir())
	const failed = 1 // it ran to its end, whatever it made of that
	switch code := p.ProcessState.ExitCode(); {
	case ctx.Err() != nil:
		return took, fmt.Errorf("was stopped after %s", limit)
	case code != 0 && code != failed:
		return took, fmt.Errorf("exits %d: %.200s", code, p.output())
	}
	return took, nil
}

func medianOf(costs []cost) cost {
	median := func(figure func(cost) float64) float64 {
		figures := make([]float64, len(costs))
		for i, c := range costs {
			figures[i] = figure(c)
		}
		slices.Sort(figures)
		return (figures[len(figures)/2] + figures[(len(figures)-1)/2]) / 2
	}
	return cost{median(func(c cost) float64 { return c.wall }), median(func(c cost) float64 { return c.cpu }), median(func(c cost) float64 { return c.peak })}
}

func cpuOf(usage *syscall.Rusage) float64 {
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
}

// peakMiB allows for Linux, which counts in KiB where macOS counts in bytes.
func peakMiB(usage *syscall.Rusage) float64 {
	if runtime.GOOS == "linux" {
		return float64(usage.Maxrss) / (1 << 10)
	}
	return float64(usage.Maxrss) / (1 << 20)
}
