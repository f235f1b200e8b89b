package diagnose

import "github.com/snosim/snosim/internal/api/message"

const raiseQuota = "Raise load.etcdQuota, or see api.writes for who fills it."

func etcdFull(c cluster) *symptom {
	write := c.failingWrite()
	if write == nil || !message.ParseRefusal(write.Message).NoSpace {
		return nil
	}
	s := refusalSymptom(saturation, *write).try(raiseQuota)
	s.Message = "The hub's etcd is out of space, so every status is frozen: " + write.Message
	return s
}
