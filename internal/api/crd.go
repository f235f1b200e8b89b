package api

import (
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/snosim/snosim/internal/kube"
)

// TemplateKindLabel marks the CRD of a kind that may be a policy template.
const TemplateKindLabel = PolicyGroup + "/policy-type"

type column = apiextensionsv1.CustomResourceColumnDefinition

func text(name, path string) column { return column{Name: name, Type: "string", JSONPath: path} }

func condition(name, conditionType, field string) column {
	return text(name, `.status.conditions[?(@.type=="`+conditionType+`")].`+field)
}

var printerColumns = map[kube.KindID][]column{
	Policy.ID:              {text("Remediation action", ".spec.remediationAction"), text("Compliance state", ".status.compliant")},
	ConfigurationPolicy.ID: {text("Compliance state", ".status.compliant")},
	PolicySet.ID:           {text("Compliance state", ".status.compliant")},
	ManagedCluster.ID: {
		{Name: "Hub Accepted", Type: "boolean", JSONPath: ".spec.hubAcceptsClient"},
		condition("Joined", Joined, "status"), condition("Available", Available, "status"),
	},
	AddOn.ID:               {condition("Available", "Available", "status")},
	CGU.ID:                 {text("State", ".status.conditions[-1:].reason"), text("Details", ".status.conditions[-1:].message")},
	BareMetalHost.ID:       {text("State", ".status.provisioning.state"), text("Error", ".status.errorType")},
	AgentClusterInstall.ID: {text("State", ".status.debugInfo.state")},
	ImageClusterInstall.ID: {condition("Completed", Completed, "reason")},
	ClusterInstance.ID:     {condition("ProvisionStatus", "Provisioned", "reason")},
	ClusterClaim.ID:        {text("Pool", ".spec.clusterPoolName"), condition("Pending", ClaimPending, "reason"), text("ClusterNamespace", ".spec.namespace")},
}

var shortNames = map[kube.KindID][]string{
	Policy.ID: {"plc"}, PlacementBinding.ID: {"pb"}, CGU.ID: {"cgu"}, ManagedCluster.ID: {"mcl"}, BareMetalHost.ID: {"bmh"},
	AgentClusterInstall.ID: {"aci"}, ImageClusterInstall.ID: {"ici"}, ClusterDeployment.ID: {"cd"}, Subscription.ID: {"sub"},
	CSV.ID: {"csv"}, InstallPlan.ID: {"ip"}, MachineConfigPool.ID: {"mcp"},
}

// Definition returns a small CRD for a kind: names, scope, status subresource and printer
// columns are the real ones, and the schema accepts any spec.
func Definition(kind *kube.Kind) *kube.Object {
	spec := apiextensionsv1.CustomResourceDefinitionSpec{
		Group: kind.Group, Scope: apiextensionsv1.ClusterScoped,
		Names: apiextensionsv1.CustomResourceDefinitionNames{
			Kind: kind.Name, ListKind: kind.Name + "List", Plural: kind.Plural, Singular: strings.ToLower(kind.Name),
			ShortNames: shortNames[kind.ID],
		},
	}
	if kind.Namespaced {
		spec.Scope = apiextensionsv1.NamespaceScoped
	}
	for i, name := range append([]string{kind.Version}, kind.OtherVersions...) {
		version := apiextensionsv1.CustomResourceDefinitionVersion{
			Name: name, Served: true, Storage: i == 0,
			Schema:       &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: schemaOf(kind)},
			Subresources: &apiextensionsv1.CustomResourceSubresources{Status: &apiextensionsv1.CustomResourceSubresourceStatus{}},
		}
		if columns := printerColumns[kind.ID]; columns != nil {
			age := column{Name: "Age", Type: "date", JSONPath: ".metadata.creationTimestamp"}
			version.AdditionalPrinterColumns = append(columns[:len(columns):len(columns)], age)
		}
		spec.Versions = append(spec.Versions, version)
	}
	crd := CRD.New("", kind.Plural+"."+kind.Group).WithSpec(kube.OfTree(kube.Of(spec).Tree()))
	if kind.Group == PolicyGroup && !kind.Is(Policy) && strings.HasSuffix(kind.Name, "Policy") {
		crd.Labels = map[string]string{TemplateKindLabel: "template"}
	}
	return crd
}

func schemaOf(kind *kube.Kind) *apiextensionsv1.JSONSchemaProps {
	if kind.Fields == nil {
		return new(objectSchema(nil))
	}
	root := objectSchema(kube.Shape{})
	for _, field := range kind.Fields {
		root.Properties[field] = apiextensionsv1.JSONSchemaProps{XPreserveUnknownFields: new(true)}
	}
	root.Properties["spec"], root.Properties["status"] = objectSchema(kind.SpecShape), objectSchema(nil)
	if kind.Is(OperatorPolicy) {
		setDefaults(root.Properties["spec"], operatorPolicyDefaults)
	}
	return &root
}

// setDefaults gives the objects in a spec the defaults of their fields.
func setDefaults(spec apiextensionsv1.JSONSchemaProps, defaults map[string]map[string]string) {
	set := func(in apiextensionsv1.JSONSchemaProps, name string, value *kube.Part) {
		field := in.Properties[name]
		field.Default = &apiextensionsv1.JSON{Raw: value.JSON()}
		in.Properties[name] = field
	}
	for object, fields := range defaults {
		for name, value := range fields {
			set(spec.Properties[object], name, kube.Of(value))
		}
		set(spec, object, kube.Of(struct{}{}))
	}
}

func objectSchema(shape kube.Shape) apiextensionsv1.JSONSchemaProps {
	if shape == nil {
		return apiextensionsv1.JSONSchemaProps{Type: "object", XPreserveUnknownFields: new(true)}
	}
	properties := map[string]apiextensionsv1.JSONSchemaProps{}
	for field, inner := range shape {
		switch name, isList := strings.CutSuffix(field, "[]"); {
		case isList:
			properties[name] = apiextensionsv1.JSONSchemaProps{Type: "array", Items: &apiextensionsv1.JSONSchemaPropsOrArray{Schema: new(objectSchema(inner))}}
		case inner != nil:
			properties[name] = objectSchema(inner)
		default:
			properties[name] = apiextensionsv1.JSONSchemaProps{XPreserveUnknownFields: new(true)}
		}
	}
	return apiextensionsv1.JSONSchemaProps{Type: "object", Properties: properties}
}

// Defined returns the kind that a CRD brings, or nil if it serves none.
func Defined(crd *kube.Object) *kube.Kind {
	return kube.Memo(crd.Spec, func() *kube.Kind {
		spec := kube.As[apiextensionsv1.CustomResourceDefinitionSpec](crd.Spec)
		var kind *kube.Kind
		var served []string
		for _, version := range spec.Versions {
			if !version.Served {
				continue
			}
			if served = append(served, version.Name); kind == nil || version.Storage {
				kind = kube.NewKind(spec.Group+"/"+version.Name, spec.Names.Kind, spec.Names.Plural, spec.Scope == apiextensionsv1.NamespaceScoped)
				kind.HasStatusSubresource = version.Subresources != nil && version.Subresources.Status != nil
			}
		}
		if kind != nil {
			kind.OtherVersions, kind.Definition = served, crd.Spec
		}
		return kind
	})
}

// AllDefined returns the kinds that the CRDs among some objects bring.
func AllDefined(objects []*kube.Object) (kinds []*kube.Kind) {
	for _, o := range objects {
		if o.Kind == CRD.Name && Defined(o) != nil {
			kinds = append(kinds, Defined(o))
		}
	}
	return kinds
}

// Definitions returns the CRDs among some objects, and small ones for the custom kinds that those leave out.
func Definitions(kinds []*kube.Kind, objects []*kube.Object) []*kube.Object {
	crds := slices.DeleteFunc(slices.Clone(objects), func(o *kube.Object) bool { return o.Kind != CRD.Name })
	given := AllDefined(crds)
	for _, kind := range kinds {
		if !kind.Builtin && !slices.ContainsFunc(given, kind.Is) {
			crds = append(crds, Definition(kind))
		}
	}
	return crds
}
