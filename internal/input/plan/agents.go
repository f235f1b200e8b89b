package plan

// The agents, by the names that scenarios use. A test holds these lists to the agents that run.
var (
	HubAgents = []string{
		"siteconfig", "baremetal", "assisted-service", "image-based-install", "hive", "hive-pool", "hive-claim",
		"registration", "cluster-import", "addon-manager", "cluster-info", "placement", "propagator", "talm", "garbage-collector",
		"csr-signer", "namespace-defaults",
	}
	SNOAgents = []string{
		"klusterlet", "policy-framework", "config-policy", "marketplace", "olm", "operators",
		"node-tuning", "machine-config-controller", "machine-config-daemon", "job-runner", "cluster-version", "lifecycle-agent", "garbage-collector",
	}
)
