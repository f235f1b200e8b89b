package result

// Load holds what a paced run measured on the wall clock.
type Load struct {
	Requests      []Latency `json:"requests" doc:"Hub request latency by verb and kind."`
	Conflicts     int       `json:"conflicts" doc:"Answers with 409."`
	Throttled     int       `json:"throttled" doc:"Answers with 429, to lists and watches too."`
	Outages       int       `json:"outages" doc:"Times that the hub itself did not answer; a hub-outage fault is none."`
	OutageSeconds float64   `json:"outageSeconds" doc:"Simulated seconds that those lasted in all."`
	WatchLagMs    Stats     `json:"watchLagMs" doc:"From sending a write to seeing it on the hub-wide watch."`
	RootLagMs     Stats     `json:"rootLagMs" doc:"From a replica's status to its entry in the root."`
	LatenessMs    Stats     `json:"latenessMs" doc:"How late snosim's own timers fired."`
	LapsedLeases  int       `json:"lapsedLeases" doc:"Times that an Available cluster turned Unknown."`
	EtcdBytes     int64     `json:"etcdBytes" doc:"The embedded etcd's database at the end."`
	EtcdQuota     int64     `json:"etcdQuota" doc:"Its quota."`
	Controllers   []Process `json:"controllers" doc:"Your own controllers."`
}

// Latency is that of one verb on one kind.
type Latency struct {
	Verb string `json:"verb" doc:"The verb."`
	Kind string `json:"kind" doc:"The kind."`
	Ms   Stats  `json:"ms" doc:"Milliseconds to the answer."`
}
