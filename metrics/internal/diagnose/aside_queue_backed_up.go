package diagnose

// longWait is the time in a queue, in seconds, from which a controller counts as saturated.
const longWait = 120

func queueBackedUp(sc scope) (found []*symptom) {
	if sc.cluster != nil {
		return nil
	}
	figures := sc.run.figures
	for _, q := range figures.Queues {
		if q.MaxWait < longWait {
			continue
		}
		s := cause(saturation, 0, "The queue of %s backed up: work waited up to %.0f s for a worker, with %d keys queued.", q.Controller, q.MaxWait, q.MaxDepth).
			try("Give it more workers under controllers, or use smaller batches.")
		if figures.Clusters.Converged == figures.Clusters.Total || q.MaxWait < figures.SimulatedSeconds/4 {
			s.warning()
		}
		found = append(found, s)
	}
	return found
}
