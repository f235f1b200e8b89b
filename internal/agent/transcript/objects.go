package transcript

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// target returns access to the cluster that the arguments name, and the rest of them.
func (s *stage) target(args []string) (*kube.Client, []string) {
	if len(args) > 0 && args[0] == "hub" {
		return s.hub.Client("script"), args[1:]
	}
	return s.own.Client("script"), args
}

func (s *stage) apply(st step) error {
	client, rest := s.target(st.args)
	nodes, err := documents(st.body)
	if err != nil || len(nodes) == 0 || len(rest) > 0 {
		return errors.Join(errors.New("write: apply [hub], and objects under it"), err)
	}
	for _, node := range nodes {
		if err = applyTree(client, kube.Map(node.Tree())); err != nil {
			return fmt.Errorf("%s %s: %w", node.Text("kind"), node.Text("metadata", "name"), err)
		}
	}
	return nil
}

// applyTree creates or merges an object, with its status and its namespace.
func applyTree(client *kube.Client, tree map[string]any) error {
	fillUIDs(client, tree)
	o, err := kube.FromTree(tree)
	if err != nil {
		return err
	}
	if o.Namespace != "" {
		if err = client.Ensure(api.Namespace.New("", o.Namespace)); err != nil {
			return err
		}
	}
	kind := client.Lookup(o.APIVersion, o.Kind)
	if kind == nil {
		return errors.New("the cluster serves no such kind")
	}
	stored, rest := client.Get(kind, o.Key()), tree
	if stored == nil {
		if stored, err = client.Create(o); err != nil {
			return err
		}
		rest = map[string]any{"status": tree["status"]}
		if o.Status == nil {
			return checkKept(tree, stored)
		}
	}
	if stored, err = client.Patch(stored, rest); err != nil {
		return err
	}
	return checkKept(tree, stored)
}

// checkKept finds a field, at the top or in the metadata, that the cluster dropped in silence.
// The script would go on as if the agent had seen it.
func checkKept(given map[string]any, o *kube.Object) error {
	stored := o.Tree()
	for _, level := range [][]string{nil, {"metadata"}} {
		fields := kube.Map(kube.At(given, level...))
		for _, name := range kube.Keys(fields) {
			path := append(slices.Clone(level), name)
			if holdsValue(fields[name]) && kube.At(stored, path...) == nil {
				return fmt.Errorf("the cluster dropped the field %q", strings.Join(path, "."))
			}
		}
	}
	return nil
}

// holdsValue is false for what only empties or removes.
func holdsValue(tree any) bool {
	switch tree := tree.(type) {
	case map[string]any:
		return slices.ContainsFunc(slices.Collect(maps.Values(tree)), holdsValue)
	case []any:
		return len(tree) > 0
	}
	return tree != nil && tree != ""
}

// fillUIDs completes the references to owners and to an Event's objects, whose UIDs a script cannot know.
func fillUIDs(client *kube.Client, tree map[string]any) {
	references := append([]any{tree["involvedObject"], tree["related"]}, kube.List(kube.At(tree, "metadata", "ownerReferences"))...)
	for _, reference := range references {
		kind := client.Lookup(kube.Text(reference, "apiVersion"), kube.Text(reference, "kind"))
		if kind == nil || kube.At(reference, "uid") != nil {
			continue
		}
		key := kube.Key{Name: kube.Text(reference, "name")}
		if kind.Namespaced {
			key.Namespace = kube.Text(tree, "metadata", "namespace")
		}
		if referent := client.Get(kind, key); referent != nil {
			kube.Map(reference)["uid"] = string(referent.UID)
		}
	}
}

// errNoObject is for an object that does not exist although its kind has been seen.
var errNoObject = errors.New("there is no such object")

// find returns the object that "[hub] KIND KEY" names.
func (s *stage) find(args []string) (*kube.Client, *kube.Object, error) {
	client, args := s.target(args)
	if len(args) != 2 {
		return nil, nil, errors.New("it needs a kind and a key")
	}
	if strings.Contains(args[1], "*") || strings.Contains(args[1], "...") {
		return nil, nil, errors.New(`in a key, "…" stands for any characters`)
	}
	key := kube.Key{Name: args[1]}
	if namespace, name, namespaced := strings.Cut(args[1], "/"); namespaced {
		key = kube.Key{Namespace: namespace, Name: name}
	}
	err := fmt.Errorf("the cluster has never held a %s", args[0])
	for _, kind := range client.Stored() {
		if kind.Name != args[0] {
			continue
		}
		found := slices.DeleteFunc(client.List(kind, ""), func(o *kube.Object) bool {
			return !sameText(key.Namespace, o.Namespace) || !sameText(key.Name, o.Name)
		})
		if len(found) > 1 {
			return nil, nil, fmt.Errorf("the key fits %d objects", len(found))
		}
		if len(found) == 1 {
			return client, found[0], nil
		}
		if kind.Namespaced == (key.Namespace != "") {
			err = errNoObject
		} else if !errors.Is(err, errNoObject) {
			err = errors.New("a key is namespace/name for a namespaced kind, and else a name")
		}
	}
	return nil, nil, err
}

func (s *stage) patch(st step) error {
	client, o, err := s.find(st.args)
	if err != nil {
		return err
	}
	nodes, err := documents(st.body)
	if err != nil || len(nodes) != 1 || !nodes[0].IsMap() {
		return errors.Join(errors.New("it needs one merge patch, which is a map"), err)
	}
	patch := kube.Map(nodes[0].Tree())
	patched, err := client.Patch(o, patch)
	if err != nil {
		return err
	}
	if err = checkKept(patch, patched); err != nil {
		return err
	}
	if patched.ResourceVersion == o.ResourceVersion && client.Get(client.Lookup(o.APIVersion, o.Kind), o.Key()) != nil {
		return errors.New("it changes nothing")
	}
	return nil
}

func (s *stage) delete(st step) error {
	client, o, err := s.find(st.args)
	if err != nil {
		return err
	}
	return client.Delete(o)
}

func (s *stage) has(st step) error {
	_, o, err := s.find(st.args)
	if err != nil {
		return err
	}
	return checkFields(st.body, o.Tree())
}

func (s *stage) gone(st step) error {
	_, o, err := s.find(st.args)
	if err == nil {
		return fmt.Errorf("it is still there:\n%s", yamlfile.Marshal(o.Tree()))
	}
	if errors.Is(err, errNoObject) {
		return nil
	}
	return err
}
