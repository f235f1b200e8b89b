package configcases

import (
	"math/rand/v2"
	"strings"

	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// dice makes every choice of one case.
type dice struct{ *rand.Rand }

func (d dice) chance(percent int) bool { return d.IntN(100) < percent }

func oneOf[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }

// expand replaces each <a|b|…> with one of its alternatives, innermost first.
func (d dice) expand(pattern string) string {
	for {
		end := strings.IndexByte(pattern, '>')
		if end < 0 {
			return pattern
		}
		start := strings.LastIndexByte(pattern[:end], '<')
		pattern = pattern[:start] + oneOf(d, strings.Split(pattern[start+1:end], "|")...) + pattern[end+1:]
	}
}

// tree expands a pattern of YAML in flow style. The caller owns the result.
func (d dice) tree(pattern string) any { return parse(d.expand(pattern)) }

func parse(text string) any {
	documents, err := yamlfile.Parse("pattern", []byte("value: "+text))
	if err != nil {
		panic("configcases: " + text + ": " + err.Error())
	}
	return kube.At(documents[0].Tree(), "value")
}

const scalars = `<a|b|text|''|'1'|'0'|'true'|1Gi|1024Mi|500m|'0.5'|0|1|2|1000000|1.5|true|false|null>`

// arbitrary returns any JSON value, no deeper than the depth.
func (d dice) arbitrary(depth int) any {
	switch shape := d.IntN(10); {
	case depth == 0 || shape < 4:
		return d.tree(scalars)
	case shape < 7:
		return d.arbitraryMap(depth)
	default:
		return d.arbitraryList(depth, shape == 9)
	}
}

func (d dice) arbitraryMap(depth int) map[string]any {
	fields := map[string]any{}
	for range d.IntN(4) {
		fields[oneOf(d, "a", "b", "c", "size", "value")] = d.arbitrary(depth - 1)
	}
	return fields
}

func (d dice) arbitraryList(depth int, named bool) []any {
	items := []any{}
	for range d.IntN(4) {
		item := d.arbitrary(depth - 1)
		if named {
			item = kube.With(d.arbitraryMap(depth), "name", d.tree("<one|two|three|three|''>"))
		}
		items = append(items, item)
	}
	return items
}
