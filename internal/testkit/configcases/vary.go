package configcases

import (
	"fmt"
	"slices"

	"github.com/snosim/snosim/internal/kube"
)

// variation turns what a cluster has into what a policy says of it. Each is a chance in a hundred, for each value.
type variation struct {
	dice
	omit, change int
}

func (v variation) of(value any) any {
	if v.chance(v.change) {
		return v.changed(value)
	}
	switch value := value.(type) {
	case map[string]any:
		return v.ofMap(value)
	case []any:
		return v.ofList(value)
	}
	return value
}

func (v variation) ofMap(fields map[string]any) map[string]any {
	varied := map[string]any{}
	for _, key := range kube.Keys(fields) {
		if key == "name" && v.chance(80) || !v.chance(v.omit) {
			varied[key] = v.of(fields[key])
		}
	}
	if v.chance(v.change) {
		varied[oneOf(v.dice, "added", "paused", "optional")] = v.tree("<0|false|''|null|{}|[]|x|true>")
	}
	return varied
}

func (v variation) ofList(items []any) []any {
	varied := []any{}
	for _, item := range items {
		if !v.chance(v.omit) {
			varied = append(varied, v.of(item))
		}
	}
	if len(varied) > 0 && v.chance(v.change) {
		varied = append(varied, v.of(oneOf(v.dice, varied...)))
	}
	if v.chance(40) {
		slices.Reverse(varied)
	}
	return varied
}

// respelt gives quantities in other units.
var respelt = map[string]string{"1Gi": "1024Mi", "1024Mi": "1Gi", "500m": "0.5", "0.5": "500m", "1": "1000m", "2": "2000m"}

func (v variation) changed(value any) any {
	if v.chance(35) {
		return v.tree("<null|null|''|0|false|{}|[]|other|7|[x]|{a: b}>")
	}
	switch value := value.(type) {
	case string:
		if other, isQuantity := respelt[value]; isQuantity {
			return other
		}
		return oneOf(v.dice, value+"x", "other", "")
	case int64:
		return oneOf[any](v.dice, value+1, value+1, int64(0), fmt.Sprint(value), float64(value)+0.5)
	case bool:
		return oneOf[any](v.dice, !value, !value, fmt.Sprint(value))
	case map[string]any:
		return oneOf[any](v.dice, map[string]any{}, nil, []any{value})
	case []any:
		return oneOf[any](v.dice, []any{}, nil, []any{value})
	}
	return v.tree(scalars)
}
