package main

import (
	"bytes"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/prometheus/procfs"

	"github.com/snosim/snosim/internal/testkit"
)

// It changes the settings of the whole process, and so runs by itself.
func TestAFleetHasItsRoomUntilItOutgrowsItOrEnds(t *testing.T) {
	t.Setenv("GOGC", "")
	ballast = [][]byte{}
	t.Cleanup(func() { ballast = nil })
	limit := func() int64 { return debug.SetMemoryLimit(-1) }
	usual := limit()

	free := makeRoom(1000)
	if got, want := limit(), int64(ballastBytes+leastRoom+1000*roomPerCluster); got != want {
		t.Errorf("the limit is %d, want %d", got, want)
	}
	free()
	if percent := debug.SetGCPercent(100); limit() != usual || percent < 0 {
		t.Errorf("afterwards the limit is %d, and GOGC %d", limit(), percent)
	}

	defer makeRoom(0)()
	grown := untouched(ballastBytes + leastRoom)
	runtime.GC()
	testkit.Eventually(t, "the limit to go", func() bool { return limit() == usual })
	runtime.KeepAlive(grown)
}

func TestTheUsersOwnSettingsOfTheCollectorWin(t *testing.T) {
	t.Setenv("GOGC", "50")
	ballast = [][]byte{}
	t.Cleanup(func() { ballast = nil })
	usual := debug.SetMemoryLimit(-1)
	defer makeRoom(1000)()
	if got := debug.SetMemoryLimit(-1); got != usual {
		t.Errorf("the limit is %d", got)
	}
}

func TestItStartsWithLittleAddressSpace(t *testing.T) {
	t.Parallel()
	limited := exec.CommandContext(t.Context(), "sh", "-c", `ulimit -v 6000000 && exec "$0" version`, os.Args[0])
	limited.Env = append(os.Environ(), role+"=snosim")
	if output, err := limited.CombinedOutput(); err != nil || !strings.HasPrefix(string(output), "snosim ") {
		t.Errorf("%v:\n%.500s", err, output)
	}
}

func TestUntouchedSpaceTakesNoMemoryWhereItBeginsOnUsedPages(t *testing.T) {
	resident := func() int {
		self, err := procfs.Self()
		testkit.Check(t, err)
		stat, err := self.Stat()
		testkit.Check(t, err)
		return stat.ResidentMemory()
	}
	runtime.KeepAlive(bytes.Repeat([]byte{1}, 32<<20)) // leaves used pages at the heap's end
	runtime.GC()
	before := resident()
	pieces := untouched(1 << 30)
	if grown := resident() - before; grown > 512<<20 {
		t.Errorf("%d pieces took %d MiB", len(pieces), grown>>20)
	}
}
