package plan

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/snosim/snosim/internal/agent/release"
	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/kube"
)

// The format's enumerations. Users may write their values in any letter case.
type (
	// Release names a table of behaviours.
	Release string
	// Defect names a bug.
	Defect string
	// Hub is a kind of hub.
	Hub string
	// Install is a way to install a cluster.
	Install string
	// Hop is a key of timings.
	Hop string
	// Phase is a point in a cluster's life.
	Phase string
	// Verb is a kind of write.
	Verb string
	// Code is a server's answer.
	Code string
	// Target is where a step's objects are.
	Target string
)

// The hubs.
const (
	Embedded Hub = "embedded"
	Fake     Hub = "fake"
	External Hub = "external"
)

// The phases.
const (
	Arrived   Phase = "arrival"
	Installed Phase = "installed"
	Available Phase = "available"
	Enforcing Phase = "policy"
	Done      Phase = "done"
)

// The targets.
const (
	OnHub Target = "hub"
	OnSNO Target = "sno"
)

// Values implements yamlfile.Enum.
func (Release) Values() []string { return kube.Keys(release.Releases) }

// Values implements yamlfile.Enum.
func (Defect) Values() []string { return kube.Keys(release.Defects) }

// Values implements yamlfile.Enum.
func (Hub) Values() []string { return texts(Embedded, Fake, External) }

// Values implements yamlfile.Enum.
func (Install) Values() []string {
	return []string{history.Assisted, history.ImageBased, history.Pool, history.Preinstalled, history.SelfManaged}
}

// Values implements yamlfile.Enum.
func (Hop) Values() (hops []string) {
	for _, d := range timing.Defaults {
		hops = append(hops, string(d.Hop))
	}
	return hops
}

// Values implements yamlfile.Enum.
func (Phase) Values() []string { return texts(Arrived, Installed, Available, Enforcing, Done) }

// Values implements yamlfile.Enum.
func (Verb) Values() []string { return texts(kube.Create, kube.Update, kube.UpdateStatus, kube.Delete) }

// Values implements yamlfile.Enum.
func (Code) Values() []string { return []string{"409", "429", "500", "timeout"} }

// Values implements yamlfile.Enum.
func (Target) Values() []string { return texts(OnHub, OnSNO) }

func texts[T ~string](values ...T) (out []string) {
	for _, value := range values {
		out = append(out, string(value))
	}
	return out
}

// Speed is a multiple of the wall clock. Zero is "max".
type Speed float64

// UnmarshalText reads "max" or a number.
func (s *Speed) UnmarshalText(text []byte) error {
	number, err := strconv.ParseFloat(strings.TrimSuffix(string(text), "x"), 64)
	if strings.EqualFold(string(text), "max") {
		number = 0
	} else if err != nil || math.IsNaN(number) || number < 0.01 || number > 10_000 {
		return fmt.Errorf("%.40q is neither max nor a number from 0.01 to 10000", text)
	}
	*s = Speed(number)
	return nil
}

func (s Speed) String() string {
	if s == 0 {
		return "max"
	}
	return strconv.FormatFloat(float64(s), 'g', -1, 64)
}

// Rate is a chance from 0 to 1.
type Rate float64

// UnmarshalText reads 2% or 0.02.
func (r *Rate) UnmarshalText(text []byte) error {
	digits, percent := strings.CutSuffix(strings.ReplaceAll(string(text), " ", ""), "%")
	number, err := strconv.ParseFloat(digits, 64)
	if percent {
		number /= 100
	}
	if err != nil || math.IsNaN(number) || number < 0 || number > 1 {
		return fmt.Errorf("%.40q is not a rate from 0 to 100%%: write it like 2%% or 0.02", text)
	}
	*r = Rate(number)
	return nil
}

// Bytes is a size.
type Bytes int64

// UnmarshalText reads a Kubernetes quantity.
func (b *Bytes) UnmarshalText(text []byte) error {
	quantity, err := resource.ParseQuantity(string(text[:min(len(text), 24)]))
	if err != nil || strings.ContainsAny(string(text), "eE") || quantity.Value() < 1<<20 {
		return fmt.Errorf("%.40q is not a size of 1Mi or more: write it like 512Mi or 2Gi", text)
	}
	*b = Bytes(quantity.Value())
	return nil
}

// Path is a file, a folder or a built-in's name, relative to the file that it is written in.
type Path struct {
	At   position
	Text string
}

// SetShorthand implements yamlfile.Shorthand.
func (p *Path) SetShorthand(text string) error {
	p.Text = text
	return nil
}

// Beside returns the path as seen from the working folder.
func (p Path) Beside() string {
	if filepath.IsAbs(p.Text) || strings.HasPrefix(p.Text, manifest.BuiltinFolder) {
		return p.Text
	}
	return filepath.Join(filepath.Dir(p.At.File), p.Text)
}

// Expression is one expectation.
type Expression struct {
	At   position
	Text string
}

// SetShorthand implements yamlfile.Shorthand.
func (e *Expression) SetShorthand(text string) error {
	e.Text = text
	return nil
}

// SetShorthand reads "all" or a name.
func (s *Selection) SetShorthand(text string) error {
	if !strings.EqualFold(text, "all") {
		s.Names = []string{text}
	}
	return nil
}

// Timing is how long a hop takes. Points left out lie on the line between those given.
type Timing struct {
	At  position  `json:"-"`
	Min *duration `json:"min,omitempty" doc:"The shortest."`
	P50 *duration `json:"p50,omitempty" doc:"The median."`
	P95 *duration `json:"p95,omitempty" doc:"The 95th percentile."`
	P99 *duration `json:"p99,omitempty" doc:"The 99th percentile."`
	Max *duration `json:"max,omitempty" doc:"The longest."`
}

// SetShorthand reads one fixed duration.
func (t *Timing) SetShorthand(text string) error {
	t.P50 = new(duration)
	return t.P50.UnmarshalText([]byte(text))
}

// Distribution fills in the points that were left out.
func (t Timing) Distribution() (timing.Distribution, error) {
	points, quantiles := [...]*duration{t.Min, t.P50, t.P95, t.P99, t.Max}, [...]float64{0, .5, .95, .99, 1}
	var filled [5]duration
	previous := -1
	for i, point := range points {
		if point == nil {
			continue
		}
		if previous >= 0 && *point < filled[previous] {
			return timing.Distribution{}, errors.New("min, p50, p95, p99 and max must not fall")
		}
		for j := previous + 1; j < len(filled); j++ {
			if filled[j] = *point; previous >= 0 && j < i {
				share := (quantiles[j] - quantiles[previous]) / (quantiles[i] - quantiles[previous])
				filled[j] = filled[previous] + duration(share*float64(*point-filled[previous]))
			}
		}
		previous = i
	}
	if previous < 0 {
		return timing.Distribution{}, errors.New("give a duration, or some of min, p50, p95, p99 and max")
	}
	return timing.Distribution{Min: filled[0].D(), P50: filled[1].D(), P95: filled[2].D(), P99: filled[3].D(), Max: filled[4].D()}, nil
}
