package cli

import (
	"os"
	"runtime/pprof"
)

// profiles are the files of --cpuprofile and --memprofile. A lost profile does not change a verdict.
type profiles struct{ cpu, heap string }

func (p profiles) start() (stop func(), err error) {
	if p.heap != "" {
		if err := p.writeHeap(); err != nil { // a bad path is refused before anything runs
			return nil, err
		}
	}
	if p.cpu == "" {
		return func() {}, nil
	}
	file, err := os.Create(p.cpu)
	if err != nil {
		return nil, err
	}
	return func() { pprof.StopCPUProfile(); _ = file.Close() }, pprof.StartCPUProfile(file)
}

// runEnded saves the heap as the latest collection saw it. Once the reports are written, that would be without the fleet.
func (p profiles) runEnded() {
	if p.heap != "" {
		_ = p.writeHeap()
	}
}

func (p profiles) writeHeap() error {
	file, err := os.Create(p.heap)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	return pprof.WriteHeapProfile(file)
}
