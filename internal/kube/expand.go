package kube

import (
	"fmt"
	"hash/fnv"
	"regexp"
	"strings"
)

var (
	placeholder = regexp.MustCompile(`\$\{(cluster|hash|(?:metadata|spec|status|data)(?:\.[\w-]+|\['[^']+'\])+)\}`)
	pathStep    = regexp.MustCompile(`[\w-]+|\['([^']+)'\]`)
)

// Expand fills placeholders in a tree's strings: ${cluster}; and, where there is a subject, its
// fields (${metadata.name}, ${metadata.annotations['a.b/c']}) and ${hash}, a digest of its spec.
func Expand(tree map[string]any, cluster string, subject *Object) map[string]any {
	fill := func(match string) string {
		switch path := match[2 : len(match)-1]; {
		case path == "cluster":
			return cluster
		case subject == nil:
			return match
		case path == "hash":
			return Digest(subject.Spec)
		default:
			return fieldText(subject.Tree(), path)
		}
	}
	return Map(MapText(tree, func(s string) string {
		if !strings.Contains(s, "${") {
			return s
		}
		return placeholder.ReplaceAllStringFunc(s, fill)
	}))
}

func fieldText(tree any, path string) string {
	for _, step := range pathStep.FindAllStringSubmatch(path, -1) {
		key := step[0]
		if step[1] != "" {
			key = step[1]
		}
		if tree = At(tree, key); tree == nil {
			return ""
		}
	}
	return fmt.Sprint(tree)
}

type digest string

// Digest returns 32 hex digits that depend only on the Part's content.
func Digest(p *Part) string {
	return string(Memo(p, func() digest {
		h := fnv.New128a()
		_, _ = h.Write(OfTree(p.Tree()).JSON()) // by way of the tree, whose keys are sorted
		return digest(fmt.Sprintf("%x", h.Sum(nil)))
	}))
}
