package diagnose

func etcdFilling(sc scope) []*symptom {
	load := sc.run.figures.Load
	if sc.cluster != nil || load == nil || load.EtcdQuota == 0 || load.EtcdBytes < load.EtcdQuota/10*8 {
		return nil
	}
	return []*symptom{cause(saturation, 0, "The hub's etcd holds %d of the %d bytes of its quota.", load.EtcdBytes, load.EtcdQuota).try(raiseQuota).warning()}
}
