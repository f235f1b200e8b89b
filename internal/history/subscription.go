package history

// Subscription is the closing look at one on an SNO, and at what OLM made for it. One whose operator runs, and
// that waits for nothing, is recorded only beside a policy that is not met.
type Subscription struct {
	Seen
	Object      Ref    `json:"object,omitzero"`
	Package     string `json:"package,omitempty"`
	Channel     string `json:"channel,omitempty"`
	StartingCSV string `json:"startingCSV,omitempty"`
	Manual      bool   `json:"manual,omitempty"`
	// Kinds are those that the package brings.
	Kinds []string `json:"kinds,omitempty"`
	// Catalog is the CatalogSource that it names. Catalogs are all that the SNO has, and Invalid is why its own is refused.
	Catalog  Ref    `json:"catalog,omitzero"`
	Catalogs []Ref  `json:"catalogs,omitempty"`
	Invalid  string `json:"invalid,omitempty"`
	// Offered is what the catalog has instead: the package's channels, or else the package of the nearest name.
	Offered []string `json:"offered,omitempty"`
	// Groups names the OperatorGroups of its namespace.
	Groups []string `json:"groups,omitempty"`
	// Reason and Message are those of its condition ResolutionFailed.
	Reason  string `json:"reason,omitempty"`
	Message string `json:"message,omitempty"`
	// Since is when its status last changed.
	Since Time `json:"since,omitempty"`
	// Installed is the CSV that it has, and Pending one that it waits for. Plan is the phase of that one's InstallPlan, or Gone.
	Installed string `json:"installed,omitempty"`
	Pending   string `json:"pending,omitempty"`
	Plan      string `json:"plan,omitempty"`
	// Given: the cluster began with it, and nobody has edited it.
	Given bool `json:"given,omitempty"`
	// Pinned: the input names the installed CSV, so an upgrade that waits is meant to.
	Pinned bool `json:"pinned,omitempty"`
	// ListsLater: an OperatorPolicy allows the installed CSV and a later one, and not the one that is Pending.
	ListsLater bool `json:"listsLater,omitempty"`
	// Assumed: no catalog of the scenario has the package, so those names are made up.
	Assumed bool `json:"assumed,omitempty"`
}

// Values returns the texts that come of the Subscription's spec, into which a template may have put a Secret's value.
func (r *Subscription) Values() []*string {
	return []*string{&r.Package, &r.Channel, &r.StartingCSV, &r.Catalog.Name, &r.Catalog.Namespace, &r.Invalid, &r.Message, &r.Installed, &r.Pending, &r.Plan}
}
