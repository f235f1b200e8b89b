package result

// Stored is what the hub holds for its clusters at the end, less Events.
type Stored struct {
	Objects  Stats        `json:"objects" doc:"Objects for each cluster that has arrived, and has not been removed."`
	Bytes    Stats        `json:"bytes" doc:"Their JSON, without managedFields and etcd's history."`
	Kinds    []StoredKind `json:"kinds" doc:"The sums over those clusters, most bytes first."`
	Clusters []Holding    `json:"clusters" doc:"Each of those clusters."`
}

// StoredKind is the part of that of one kind.
type StoredKind struct {
	Kind    string `json:"kind" doc:"The kind."`
	Objects int    `json:"objects" doc:"How many."`
	Bytes   int    `json:"bytes" doc:"Their size."`
}

// Holding is what the hub holds for one cluster.
type Holding struct {
	Cluster string `json:"cluster" doc:"Its name."`
	Objects int    `json:"objects" doc:"How many objects."`
	Bytes   int    `json:"bytes" doc:"Their size."`
}
