package tuned

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api/machine"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// shipped are the profiles that every node has and that are known here, with their kernel arguments by key.
var shipped = map[string]string{
	"openshift": "", "openshift-node": "", "openshift-control-plane": "",
	"balanced": "", "powersave": "", "virtual-guest": "", "virtual-host": "",
	"throughput-performance": "", "latency-performance": "", "network-throughput": "",
	"network-latency":    "cmdline_network_latency=skew_tick=1",
	"cpu-partitioning":   "cmdline_cpu_part=+nohz=on nohz_full=${isolated_cores} rcu_nocbs=${isolated_cores}",
	"realtime":           "cmdline_realtime=+isolcpus=${isolated_cores} nosoftlockup",
	"openshift-realtime": "cmdline_realtime=+isolcpus=${isolated_cores} nosoftlockup",
}

// tuning is what the TuneD daemon makes of one profile, with all that it includes.
type tuning struct {
	arguments []string
	shares    []machine.Share
	config    *kube.Object
	// missing is a profile that cannot be found, which fails them all. missedBy names it, perhaps as a slip from meant.
	missing, meant string
	missedBy       *kube.Object
	assumed        []string
	loaded         []string
}

// loads reports whether the profile is among those loaded, or may be: a name with a function in it can stand for any that begins alike.
func (t *tuning) loads(profile string) bool {
	return slices.ContainsFunc(t.loaded, func(name string) bool {
		start, _, computed := strings.Cut(name, "${")
		return name == profile || computed && strings.HasPrefix(profile, start)
	})
}

func (t *tuning) loadsFrom(tuned *kube.Object) bool {
	return slices.ContainsFunc(profilesOf(tuned), t.loads)
}

func profilesOf(tuneds ...*kube.Object) (names []string) {
	for _, tuned := range tuneds {
		for _, profile := range kube.As[tunedSpec](tuned.Spec).Profiles {
			names = append(names, profile.Name)
		}
	}
	return names
}

// option is one line of a profile's section, and the Tuned that it came with.
type option struct {
	key, value string
	from       *kube.Object
}

type loader struct {
	tuning
	tuneds []*kube.Object
	arm    bool
	// reading are the profiles whose includes are being loaded.
	reading   []string
	variables map[string]string
	boot      []option
}

func load(tuneds []*kube.Object, winner *kube.Object, profile string, arm bool) *tuning {
	l := &loader{tuneds: tuneds, arm: arm, variables: map[string]string{}}
	for _, name := range strings.Fields(profile) {
		l.include(name, winner)
	}
	given := map[*kube.Object][]any{}
	for _, o := range l.boot {
		text := l.expand(o.value)
		if removed, is := strings.CutPrefix(text, "-"); is {
			l.arguments = slices.DeleteFunc(l.arguments, func(argument string) bool { return slices.Contains(strings.Fields(removed), argument) })
		} else {
			l.arguments = append(l.arguments, strings.Fields(strings.TrimPrefix(text, "+"))...)
		}
		given[o.from] = append(given[o.from], text)
	}
	for _, tuned := range tuneds {
		// A winner without arguments still has a part, if it displaces all that had some.
		if given[tuned] != nil || tuned == winner && len(given) == 0 {
			l.shares = append(l.shares, machine.ShareOf(tuned, kube.OfTree(given[tuned])))
		}
	}
	return &l.tuning
}

// include loads a profile after those that it includes in turn. A name that begins with a dash is optional.
func (l *loader) include(written string, by *kube.Object) {
	name, optional := strings.CutPrefix(strings.TrimSpace(written), "-")
	if name == "" || slices.Contains(l.loaded, name) {
		return
	}
	l.loaded = append(l.loaded, name)
	for _, tuned := range l.tuneds {
		for _, profile := range kube.As[tunedSpec](tuned.Spec).Profiles {
			if profile.Name == name {
				l.reading = append(l.reading, name)
				l.read(profile.Data, tuned)
				l.reading = l.reading[:len(l.reading)-1]
				return
			}
		}
	}
	if arguments, known := shipped[name]; known {
		l.read("[bootloader]\n"+arguments, by)
	} else if !optional {
		l.miss(name, by)
	}
}

// miss takes a profile that nothing defines. The node may have it, unless it is a slip or a PerformanceProfile's.
func (l *loader) miss(name string, by *kube.Object) {
	meant := l.slipFrom(name)
	if strings.Contains(name, "${") || meant == "" && !strings.HasPrefix(name, tunedPrefix) {
		l.assumed = append(l.assumed, fmt.Sprintf("No Tuned defines the profile %s, which Tuned %s names. It is taken to come with the node, and to set no kernel argument.", name, by.Name))
		return
	}
	if l.missing == "" {
		l.missing, l.meant, l.missedBy = name, meant, by
	}
	l.include(meant, by) // so that its Tuned does not seem unused as well
}

// slipFrom returns the known profile that a name is a slip from, or "". No profile means to include itself.
func (l *loader) slipFrom(name string) string {
	known := slices.DeleteFunc(append(profilesOf(l.tuneds...), kube.Keys(shipped)...), func(other string) bool {
		return slices.Contains(l.reading, other) || !yamlfile.SameDigits(name, other)
	})
	return yamlfile.SlipOf(name, known)
}

func (l *loader) read(data string, from *kube.Object) {
	sections := parse(data, from)
	for _, o := range sections["main"] {
		if o.key != "include" {
			continue
		}
		for _, name := range strings.FieldsFunc(l.expand(o.value), func(r rune) bool { return r == ',' || r == ';' }) {
			l.include(name, from)
		}
	}
	for _, o := range sections["variables"] {
		l.variables[o.key] = l.expand(o.value)
	}
	if slices.ContainsFunc(sections["bootloader"], func(o option) bool { return o.key == "replace" && (o.value == "true" || o.value == "1") }) {
		l.boot = nil
	}
	for _, o := range sections["bootloader"] {
		if at := slices.IndexFunc(l.boot, func(old option) bool { return old.key == o.key }); at >= 0 {
			l.boot[at] = o
		} else if strings.HasPrefix(o.key, "cmdline") {
			l.boot = append(l.boot, o)
		}
	}
}

// parse reads an INI text, in which a line without a key continues the one before.
func parse(data string, from *kube.Object) map[string][]option {
	sections, current := map[string][]option{}, ""
	for line := range strings.Lines(data) {
		line = strings.TrimSpace(line)
		key, value, assigns := strings.Cut(line, "=")
		switch options := sections[current]; {
		case line == "" || line[0] == '#' || line[0] == ';':
		case line[0] == '[':
			current = strings.Trim(line, "[]")
		case assigns:
			sections[current] = append(options, option{strings.TrimSpace(key), strings.TrimSpace(value), from})
		case len(options) > 0:
			options[len(options)-1].value += " " + line
		}
	}
	return sections
}

var (
	variable = regexp.MustCompile(`\$\{(\w+)\}`)
	cpuCheck = regexp.MustCompile(`\$\{f:lscpu_check:([^}]*)\}`)
	function = regexp.MustCompile(`\$\{f:(?:[^{}]|\$\{[^{}]*\})*\}`)
)

// expand fills in variables, and the one function whose answer is known. Another stays as written, in one word.
func (l *loader) expand(text string) string {
	text = variable.ReplaceAllStringFunc(text, func(found string) string {
		if value, known := l.variables[found[2:len(found)-1]]; known {
			return value
		}
		return found
	})
	text = cpuCheck.ReplaceAllStringFunc(text, func(found string) string { return l.checkCPU(cpuCheck.FindStringSubmatch(found)[1]) })
	return function.ReplaceAllStringFunc(text, func(found string) string { return strings.NewReplacer(",", "_", ";", "_", " ", "_").Replace(found) })
}

// checkCPU takes pairs of a pattern and an answer, and perhaps a last answer for no match. An x86 node is taken for Intel's.
func (l *loader) checkCPU(arguments string) string {
	cpu := "Architecture: x86_64\nVendor ID: GenuineIntel"
	if l.arm {
		cpu = "Architecture: aarch64\nVendor ID: ARM"
	}
	words := strings.Split(strings.ReplaceAll(arguments, `\:`, `\x3a`), ":")
	for ; len(words) >= 2; words = words[2:] {
		if matched, _ := regexp.MatchString(words[0], cpu); matched { // a bad pattern matches nothing
			return words[1]
		}
	}
	return strings.Join(words, "")
}
