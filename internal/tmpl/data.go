package tmpl

import (
	"errors"
	"fmt"
	"reflect"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/secret"
)

func (r *Resolver) holder(function string, kind *kube.Kind, namespace, name string) (*kube.Object, error) {
	key, err := r.read(function, kind, namespace, name)
	if err != nil {
		return nil, err
	}
	o := r.Cluster.Get(kind, key)
	if o == nil && kind.Is(api.Secret) {
		return nil, fmt.Errorf("failed to get the secret %s from %s: %w", name, key.Namespace, apierrors.NewNotFound(kind.Resource(), name))
	}
	if o == nil {
		return nil, fmt.Errorf("failed getting the %s %s from %s: %w", kind.Name, name, key.Namespace, apierrors.NewNotFound(kind.Resource(), name))
	}
	return o, nil
}

// value is fromConfigMap and fromSecret.
func (r *Resolver) value(function string, kind *kube.Kind, namespace, name, key string) (string, error) {
	if name == "" || key == "" || namespace == "" && r.Namespace == "" {
		return "", errors.New("the input is invalid: namespace, name, and key must be specified")
	}
	o, err := r.holder(function, kind, namespace, name)
	if err != nil {
		return "", err
	}
	if _, present := kube.Map(o.Field("data"))[key]; !present {
		at := kube.Key{Namespace: r.secrets.shown(o.Namespace), Name: r.secrets.shown(name)}
		r.MissingKeys = append(r.MissingKeys, MissingKey{kind.Name + " " + at.String(), r.secrets.shown(key)})
	}
	return r.entry(kind, o, key)
}

// copyData is copyConfigMapData and copySecretData.
func (r *Resolver) copyData(function string, kind *kube.Kind, namespace, name string) (string, error) {
	if name == "" || namespace == "" && r.Namespace == "" {
		return "", errors.New("the input is invalid: namespace and name must be specified")
	}
	o, err := r.holder(function, kind, namespace, name)
	if err != nil {
		return "", err
	}
	copied := map[string]any{}
	for _, key := range kube.Keys(kube.Map(o.Field("data"))) {
		r.secrets.admit(secret.Place{Kind: kind.Name}.At(secret.AsKey), key)
		if copied[key], err = r.entry(kind, o, key); err != nil {
			return "", err
		}
	}
	text, entries := string(kube.OfTree(copied).JSON()), reflect.ValueOf(copied)
	if origin, found := r.secrets.originOf(entries); found {
		r.secrets.mark(text, mark{origin, string(kube.OfTree(r.secrets.maskedTree(entries)).JSON())})
	}
	return text, nil
}

// entry returns one value of a ConfigMap or a Secret, which the hub may encrypt.
func (r *Resolver) entry(kind *kube.Kind, o *kube.Object, key string) (value string, err error) {
	value = kube.Text(o.Field("data"), key)
	if !kind.Is(api.Secret) {
		r.secrets.admit(secret.Place{Kind: kind.Name}.At(key), value)
		return value, nil
	}
	if r.encrypts() {
		value, err = r.protect(value)
	}
	origin, named := r.secrets.originOf(reflect.ValueOf(o.Namespace), reflect.ValueOf(o.Name))
	if !named {
		origin = r.secrets.scope.OriginOf(o.Tree())
	}
	r.secrets.add(value, origin)
	return value, err
}
