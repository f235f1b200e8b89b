package cli

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/spf13/pflag"

	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/expect"
	"github.com/snosim/snosim/internal/input/fetch"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/internal/tmpl"
	"github.com/snosim/snosim/scenarios"
)

var update = flag.Bool("update", false, "rewrite docs/reference.md")

type reference struct {
	strings.Builder
	// described holds the path at which each type's fields have been listed.
	described map[reflect.Type]string
}

func (r *reference) table(heading, header string, rows [][]string) {
	fmt.Fprintf(&r.Builder, "\n%s\n\n| %s |\n%s|\n", heading, header, strings.Repeat("|---", strings.Count(header, "|")+1))
	text := strings.NewReplacer("|", `\|`, "<", "&lt;", "*", `\*`, "$", `\$`)
	for _, row := range rows {
		fmt.Fprintf(&r.Builder, "| `%s` |", row[0])
		for _, cell := range row[1:] {
			fmt.Fprintf(&r.Builder, " %s |", text.Replace(cell))
		}
		r.WriteString("\n")
	}
}

func (r *reference) fields(t reflect.Type, path string) (rows [][]string) {
	for field := range t.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		meaning, inner, below := field.Tag.Get("doc"), field.Type, path+name
		if meaning == "" {
			continue
		}
		for inner.Kind() == reflect.Pointer || inner.Kind() == reflect.Slice || inner.Kind() == reflect.Map {
			inner, below = inner.Elem(), below+map[reflect.Kind]string{reflect.Slice: "[]", reflect.Map: ".NAME"}[inner.Kind()]
		}
		if enum, ok := reflect.New(inner).Interface().(yamlfile.Enum); ok && len(enum.Values()) < 6 {
			meaning += " One of: " + strings.Join(enum.Values(), ", ") + "."
		}
		if at := r.described[inner]; at != "" {
			rows = append(rows, []string{path + name, meaning + " Fields as in `" + at + "`."})
		} else if rows = append(rows, []string{path + name, meaning}); inner.Kind() == reflect.Struct {
			if nested := r.fields(inner, below+"."); nested != nil {
				rows, r.described[inner] = append(rows, nested...), below
			}
		}
	}
	return rows
}

func (r *reference) commands() {
	r.WriteString("\n## Commands\n\nExit codes: 0 expectations met; 1 not met; 2 bad usage or input, and nothing ran; 3 the run is invalid or snosim\nfailed; 130 interrupted. `snosim completion SHELL` prints shell completion.\n")
	for _, c := range (Process{}).root().Commands() {
		var rows [][]string
		c.Flags().VisitAll(func(f *pflag.Flag) {
			if value, usage := pflag.UnquoteUsage(f); !f.Hidden {
				if f.DefValue != "" && !strings.Contains("0 [] false", f.DefValue) && f.Name != "seed" {
					usage += " (default: " + f.DefValue + ")"
				}
				rows = append(rows, []string{strings.TrimSpace("--" + f.Name + " " + value), usage})
			}
		})
		if heading := "### `snosim " + c.Use + "`\n\n" + c.Short + "."; rows != nil {
			r.table(heading, "Flag | Meaning", rows)
		} else {
			r.WriteString("\n" + heading + "\n")
		}
	}
}

func TestReference(t *testing.T) {
	r := &reference{described: map[reflect.Type]string{}}
	r.WriteString("# Reference\n\nGenerated from the code by `make docs`.\n")
	r.table("## Scenario fields\n\nOnly `apiVersion`, `kind`, `name` and `fleet` are required.", "Field | Meaning", r.fields(reflect.TypeFor[plan.Spec](), ""))
	r.table("## Faults", "Type | Meaning", faultRows())
	r.WriteString("\nThe hub's agents are " + strings.Join(plan.HubAgents, ", ") + ".\nAn SNO's are " + strings.Join(plan.SNOAgents, ", ") + ".\n")
	r.table("## Defects", "Name | The wrong behaviour", defectRows())
	var timings [][]string
	for _, d := range timing.Defaults {
		at := d.Distribution
		timings = append(timings, []string{string(d.Hop), d.Meaning, fmt.Sprint(at.Min.Seconds(), ", ", at.P50.Seconds(), ", ", at.P95.Seconds(), ", ", at.P99.Seconds(), ", ", at.Max.Seconds())})
	}
	r.table("## Timings", "Hop | What takes the time | Default min, p50, p95, p99 and max, in seconds", timings)
	r.table("## Built-in scenarios", "Name | What it is", entryRows(scenarios.Catalog()))
	r.table("## Built-in profiles", "Name | What it is", entryRows(scenarios.Profiles()))
	r.table("## Fields of result.json\n\nA phase, a hop or a latency has `count` and, unless that is 0, `min`, `mean`, `p50`, `p95`, `p99` and `max`.", "Field | Meaning", r.fields(reflect.TypeFor[result.Result](), ""))
	r.table("## Limits", "What | Limit", [][]string{
		{"file", fmt.Sprintf("%d MiB, nested %d deep, with %d values added by aliases", yamlfile.MaxBytes>>20, yamlfile.MaxDepth, yamlfile.MaxAliased)},
		{"folder", fmt.Sprint(manifest.MaxFiles, " files")}, {"fleet", fmt.Sprint(plan.MaxClusters, " clusters; on the embedded hub, no more than the machine has MiB of memory, or a third of that with the full footprint and a paced clock")},
		{"source-crs", fmt.Sprintf("from an address, %d files and %d MiB, out of an image or commit of %d files and %d GiB. A server may be silent for %s, and a fetch take %s",
			fetch.MaxFiles, fetch.MaxBytes>>20, fetch.MaxArchiveFiles, fetch.MaxArchiveBytes>>30, fetch.MaxSilence, fetch.MaxTime)},
		{"commit that a plan reads", fmt.Sprint(fetch.MaxCheckoutBytes>>30, " GiB")},
		{"duration", fmt.Sprint(yamlfile.MaxDuration.Hours()/24, " days")}, {"step", fmt.Sprint(plan.MaxRepeats, " repeats")},
		{"breeding", fmt.Sprintf("on one SNO, a policy or an operator rule may answer its own work with more or larger objects for %d generations, and with %d offspring; all agents may add %d objects. In the fleet, %d offspring of policies whose generations keep growing. The built-in config-policy is stopped at once where each evaluation would make an object of a new name",
			history.MaxGenerations, history.MaxOffspring, history.MaxObjects, history.MaxSwarm)},
		{"expectation", fmt.Sprintf("%d characters, and a CEL cost of %d", expect.MaxLength, expect.MaxCost)},
		{"template", tmpl.Limits()},
	})
	r.commands()
	const path = "../../../../docs/reference.md"
	if *update {
		testkit.Check(t, os.WriteFile(path, []byte(r.String()), 0o644))
	}
	if testkit.Read(t, path) != r.String() {
		t.Error("docs/reference.md is out of date: run make docs")
	}
}

func TestSchemaAcceptsTheCatalogAndRefusesATypo(t *testing.T) {
	_, text, _ := snosim(t, "schema")
	var schema jsonschema.Schema
	testkit.Check(t, json.Unmarshal([]byte(text), &schema))
	resolved, err := schema.Resolve(nil)
	testkit.Check(t, err)
	paths, err := Process{Err: io.Discard}.scenarioFiles("../../../../scenarios/builtin")
	testkit.Check(t, err)
	for _, path := range append(paths, "testdata/format1/scenario.yaml") {
		documents, err := manifest.Files{}.Documents(path)
		testkit.Check(t, err)
		if err := resolved.Validate(documents[0].Tree()); err != nil {
			t.Errorf("%s: %v", path, err)
		}
		if documents[0].Set("polices", documents[0].Get("name")); resolved.Validate(documents[0].Tree()) == nil {
			t.Errorf("%s passes with a typo", path)
		}
	}
}
