package result

// Process is what a user's controller consumed.
type Process struct {
	Name       string  `json:"name" doc:"The controller that it replaced."`
	CPUSeconds float64 `json:"cpuSeconds" doc:"User and system time; 0 for one that ran in snosim's process."`
	PeakBytes  int64   `json:"peakBytes" doc:"Peak resident memory; 0 for one that ran in snosim's process."`
	Requests   int     `json:"requests" doc:"Requests that an embedded server saw from it."`
	Restarts   int     `json:"restarts" doc:"Restarts by a fault."`
}
