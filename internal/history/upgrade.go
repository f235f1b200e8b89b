package history

// Platform is how an SNO's ClusterVersion stands. State is Waiting for an answer to a new request, Invalid once that
// is refused, Running, Failed while an operator holds the upgrade up, or Complete when nothing more is asked.
type Platform struct {
	Seen
	State string `json:"state,omitempty"`
	// Version is the newest that the cluster has fully reached. Target is the one that it is asked for, or is on its way to.
	Version string `json:"version,omitempty"`
	Target  string `json:"target,omitempty"`
	Reason  string `json:"reason,omitempty"`
	Message string `json:"message,omitempty"`
}

// Values returns the texts to be scrubbed.
func (r *Platform) Values() []*string { return []*string{&r.Version, &r.Target, &r.Message} }

// ImageUpgrade is the latest stage of an SNO's ImageBasedUpgrade. State is Waiting until the lifecycle agent begins
// it, and then Running, Complete or Failed.
type ImageUpgrade struct {
	Seen
	Stage string `json:"stage,omitempty"`
	State string `json:"state,omitempty"`
	// Seed is the seed's version.
	Seed string `json:"seed,omitempty"`
	// Message is why the stage failed, or what it waits for.
	Message string `json:"message,omitempty"`
	// RolledBack: the stage failed after the pivot, and the node went back to its old system by itself.
	RolledBack bool `json:"rolledBack,omitempty"`
}

// Values returns the texts to be scrubbed.
func (r *ImageUpgrade) Values() []*string { return []*string{&r.Seed, &r.Message} }

// OperatorUpgrade is a ClusterServiceVersion that replaces another, once it has Succeeded.
type OperatorUpgrade struct {
	Seen
	Object Ref  `json:"object,omitzero"`
	Made   Time `json:"since,omitempty"`
}

// GroupUpgrade is a user's ImageBasedGroupUpgrade. State is Created, Running, Complete or Gone.
// Its CGUs are recorded as UserCGUs that name it.
type GroupUpgrade struct {
	Seen
	Object Ref    `json:"object,omitzero"`
	State  string `json:"state,omitempty"`
	// Seed is the seed's version.
	Seed  string      `json:"seed,omitempty"`
	Steps []GroupStep `json:"steps,omitempty"`
	// Selected are the clusters that its selectors take now.
	Selected []string `json:"selected,omitempty"`
}

// Values returns the texts to be scrubbed.
func (r *GroupUpgrade) Values() []*string { return []*string{&r.Seed} }

// GroupStep is one step of a group upgrade's plan, with the name of the CGU that rolls it out.
type GroupStep struct {
	CGU     string   `json:"cgu"`
	Actions []string `json:"actions"`
}
