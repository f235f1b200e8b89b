package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/prometheus/procfs"

	"github.com/snosim/snosim/internal/testkit"
)

func TestTheHeapGrowsWhereHugePagesWereAskedFor(t *testing.T) {
	t.Parallel()
	if _, err := os.Stat("/sys/kernel/mm/transparent_hugepage"); err != nil {
		t.Skip("this kernel has no transparent huge pages")
	}
	p := start(t, "run", "du-270", "--clusters", "1", "--hold", "--out", t.TempDir())
	p.await("export KUBECONFIG")
	advisedAndUsed := regexp.MustCompile(`(?m)^Rss: +\d{5,} kB\n(?:[A-Z]\w+:.*\n)*VmFlags:.* hg `)
	if mappings := testkit.Read(t, fmt.Sprintf("/proc/%d/smaps", p.Process.Pid)); !advisedAndUsed.MatchString(mappings) {
		t.Errorf("no mapping with the flag hg holds 10 MB:\n%s", mappings)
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
