package main

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/testkit"
)

func TestTheHeapGrowsWhereHugePagesWereAskedFor(t *testing.T) {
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
	limited := exec.CommandContext(t.Context(), "sh", "-c", `ulimit -v 6000000 && exec "$0" version`, os.Args[0])
	limited.Env = append(os.Environ(), role+"=snosim")
	if output, err := limited.CombinedOutput(); err != nil || !strings.HasPrefix(string(output), "snosim ") {
		t.Errorf("%v:\n%.500s", err, output)
	}
}
