package musthave

import (
	"fmt"
	"slices"

	"github.com/snosim/snosim/internal/kube"
)

// Diff descends to the smallest parts that differ. List items pair up by name, type or kind. only selects mustonlyhave.
func (c *Comparer) Diff(path string, wanted, have any, only bool, visit func(path string, wanted, have any)) {
	compare := c.Covers
	if only {
		compare = c.Equivalent
	}
	if c.field(wanted, have, false, compare) {
		return
	}
	visited := false
	deeper := func(path string, wanted, have any) {
		visited = true
		visit(path, wanted, have)
	}
	for _, key := range kube.Keys(kube.Map(wanted)) {
		c.Diff(path+"."+key, kube.At(wanted, key), kube.At(have, key), only, deeper)
	}
	for _, key := range kube.Keys(kube.Map(have)) {
		if _, asked := kube.Map(wanted)[key]; only && !asked {
			deeper(path+"."+key, nil, kube.At(have, key))
		}
	}
	for _, item := range kube.List(wanted) {
		if label, partner := Partner(item, kube.List(have)); partner != nil {
			c.Diff(path+label, item, partner, only, deeper)
		}
	}
	if !visited {
		visit(path, wanted, have)
	}
}

// Partner returns the live item that a wanted one pairs up with, or nil, and the step of a path that picks it.
func Partner(item any, live []any) (label string, partner any) {
	for _, key := range [...]string{"name", "type", "kind"} {
		if value := kube.Text(item, key); value != "" {
			if i := slices.IndexFunc(live, func(have any) bool { return kube.Text(have, key) == value }); i >= 0 {
				return fmt.Sprintf("[%s=%s]", key, value), live[i]
			}
			break
		}
	}
	return "", nil
}
