package history

// Stage is how far a change has come on its way to a node.
type Stage string

// The stages, in order.
const (
	// Generating: an operator has yet to answer the change, with a MachineConfig or a status.
	Generating Stage = "generating"
	// Rendering: a pool has yet to render its MachineConfigs, or to say that it cannot.
	Rendering Stage = "rendering"
	// Paused: the node's pool has a configuration for it, and is paused.
	Paused Stage = "paused"
	// Updating: the node is due another configuration, or is writing it.
	Updating Stage = "updating"
	// Rebooting: its daemon has asked for a reboot, and has not reported since.
	Rebooting Stage = "rebooting"
)

// Update is the stage of the furthest change that an SNO's node has yet to take. With no Stage there is none.
type Update struct {
	Seen
	Stage Stage `json:"state,omitempty"`
	// Object is what has yet to be written while Generating. Later it is the pool, or the Node for SR-IOV's daemon.
	Object Ref `json:"object,omitzero"`
	// Reboots and Causes are known while Paused. Causes are the user's objects that wait.
	Reboots bool  `json:"reboots,omitempty"`
	Causes  []Ref `json:"causes,omitempty"`
}

// Reboot is one that a daemon on the node asked for. Causes are the user's objects that it was for.
type Reboot struct {
	Seen
	Causes []Ref `json:"causes,omitempty"`
}

// Stray is an object that configures nodes, reaches none, and has no twin that does. It is seen at the closing look.
type Stray struct {
	Seen
	Object Ref `json:"object,omitzero"`
	// Since is when it was last edited; zero for one that the SNO came with.
	Since Time `json:"since,omitempty"`
	// Pools are those that take it.
	Pools []string `json:"pools,omitempty"`
	// Makes are the MachineConfigs that the node's pool lacks for that.
	Makes []Ref `json:"makes,omitempty"`
}
