package yamlfile

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// MaxDuration bounds every duration in a scenario.
const MaxDuration = 365 * 24 * time.Hour

// Duration is a Go duration that may also count days, such as 1d12h.
type Duration time.Duration

var days = regexp.MustCompile(`^(\d+(?:\.\d+)?)d(.*)`)

// UnmarshalText refuses a number without a unit, because nobody could say which was meant.
func (d *Duration) UnmarshalText(text []byte) error {
	rest, total := strings.ToLower(strings.ReplaceAll(string(text), " ", "")), 0.0
	if number, err := strconv.ParseFloat(rest, 64); err == nil && number != 0 {
		return fmt.Errorf("%s has no unit: write %[1]ss, %[1]sm or %[1]sh", text)
	}
	if m := days.FindStringSubmatch(rest); m != nil {
		count, _ := strconv.ParseFloat(m[1], 64)
		total, rest = count*float64(24*time.Hour), "0s"+m[2]
	}
	parsed, err := time.ParseDuration(rest)
	switch total += float64(parsed); {
	case err != nil:
		return fmt.Errorf("%.40q is not a duration: write it like 90s, 1h30m or 2d", text)
	case total < 0 || total > float64(MaxDuration):
		return fmt.Errorf("%s is not between 0s and 365d", text)
	}
	*d = Duration(total)
	return nil
}

// MarshalText leaves out trailing zero units.
func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

func (d Duration) String() string {
	text := time.Duration(d).String()
	if strings.HasSuffix(text, "m0s") {
		text = strings.TrimSuffix(text, "0s")
	}
	if strings.HasSuffix(text, "h0m") {
		text = strings.TrimSuffix(text, "0m")
	}
	return text
}

// D converts to the standard type.
func (d Duration) D() time.Duration { return time.Duration(d) }
