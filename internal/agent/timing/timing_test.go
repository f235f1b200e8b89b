package timing

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/snosim/snosim/internal/agent/draw"
)

// sample returns n draws, sorted.
func sample(d Distribution, n int) []time.Duration {
	values := make([]time.Duration, n)
	for i := range values {
		values[i] = d.Draw(draw.Stream(1).Nth(int64(i)))
	}
	slices.Sort(values)
	return values
}

func TestDrawsFollowTheFivePointsAndTheLinesBetween(t *testing.T) {
	t.Parallel()
	const n = 100_000
	values := sample(seconds(1000, 2000, 3000, 4000, 5000), n)
	if values[0] < 1000*time.Second || values[n-1] > 5000*time.Second {
		t.Errorf("the draws range from %s to %s", values[0], values[n-1])
	}
	for limit, want := range map[time.Duration]float64{1500: .25, 2000: .5, 2500: .725, 3000: .95, 3500: .97, 4000: .99, 4500: .995} {
		below, _ := slices.BinarySearch(values, limit*time.Second)
		tolerance := min(.005, (1-want)/5)
		if got := float64(below) / n; got < want-tolerance || got > want+tolerance {
			t.Errorf("%v of the draws are below %s, want %v", got, limit*time.Second, want)
		}
	}
}

func TestDrawsAreRoundedFromAMedianOfOneSecond(t *testing.T) {
	t.Parallel()
	const ms = time.Millisecond
	for value, want := range map[time.Duration]time.Duration{0: 0, 999 * ms: 999 * ms, 1499 * ms: time.Second, 1500 * ms: 2 * time.Second} {
		if got := (Distribution{value, value, value, value, value}).Draw(1); got != want {
			t.Errorf("a constant %s gives %s, want %s", value, got, want)
		}
	}
	want := []time.Duration{0, time.Second, 2 * time.Second}
	if got := slices.Compact(sample(seconds(0, 1, 2, 2, 2), 100)); !slices.Equal(got, want) {
		t.Errorf("want only %v, got %v", want, got)
	}
}

// A hop without a default would take no time, and nothing would say so.
func TestEveryHopHasOneDefault(t *testing.T) {
	t.Parallel()
	source, err := parser.ParseFile(token.NewFileSet(), "timing.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	var declared, listed []string
	for node := range ast.Preorder(source) {
		spec, isValue := node.(*ast.ValueSpec)
		if !isValue {
			continue
		}
		if typeName, named := spec.Type.(*ast.Ident); named && typeName.Name == "Hop" {
			declared = append(declared, spec.Values[0].(*ast.BasicLit).Value)
		}
	}
	for _, d := range Defaults {
		listed = append(listed, strconv.Quote(string(d.Hop)))
	}
	slices.Sort(declared)
	slices.Sort(listed)
	if !slices.Equal(declared, listed) {
		t.Errorf("declared: %s\nlisted:   %s", declared, listed)
	}
}

func TestDefaultsRiseAndSayWhatTheyMean(t *testing.T) {
	t.Parallel()
	for _, d := range Defaults {
		p := d.Distribution
		if !slices.IsSorted([]time.Duration{time.Second, p.Min, p.P50, p.P95, p.P99, p.Max}) || d.Meaning == "" {
			t.Errorf("%+v", d)
		}
	}
}

func TestEachTableStartsFromTheDefaults(t *testing.T) {
	t.Parallel()
	clear(NewTable())
	table := NewTable()
	for _, d := range Defaults {
		if table[d.Hop] != d.Distribution {
			t.Errorf("%s is %v, want %v", d.Hop, table[d.Hop], d.Distribution)
		}
	}
}
