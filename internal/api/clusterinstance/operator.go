package clusterinstance

const (
	// OperatorNamespace is where the SiteConfig operator usually runs, and so keeps its templates.
	OperatorNamespace = "open-cluster-management"
	// OperatorConfiguration is a ConfigMap that lies in the operator's namespace, whichever that is.
	OperatorConfiguration = "siteconfig-operator-configuration"
)

// OperatorTemplates are the names of the operator's own template ConfigMaps.
var OperatorTemplates = []string{"ai-cluster-templates-v1", "ai-node-templates-v1", "ibi-cluster-templates-v1", "ibi-node-templates-v1"}
