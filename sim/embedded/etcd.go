package embedded

import (
	"cmp"
	"errors"
	"net/url"
	"path/filepath"
	"time"

	"go.etcd.io/etcd/server/v3/embed"

	"github.com/snosim/snosim/internal/kube/hosted"
)

// startEtcd starts etcd on a socket in the server's private folder, with no TCP port and no peers.
func (s *server) startEtcd() (endpoint string, err error) {
	socket := url.URL{Scheme: "unix", Path: filepath.Join(s.Dir, "etcd.sock")}
	config := embed.NewConfig()
	config.Dir = filepath.Join(s.Dir, "etcd")
	config.ListenClientUrls, config.AdvertiseClientUrls, config.ListenPeerUrls = []url.URL{socket}, []url.URL{socket}, nil
	config.UnsafeNoFsync, config.QuotaBackendBytes = !s.options.Fsync, cmp.Or(s.options.Quota, hosted.DefaultQuota)
	config.EnableGRPCGateway = false
	config.TickMs, config.ElectionMs = 10, 100
	config.WatchProgressNotifyInterval = 5 * time.Second
	// A single member has no follower to catch up, so it need not keep its log in memory.
	config.SnapshotCount, config.SnapshotCatchUpEntries = 2000, 100
	config.ZapLoggerBuilder = embed.NewZapLoggerBuilder(s.breakdown.logger())
	if s.etcd, err = embed.StartEtcd(config); err != nil {
		return "", unusableFolder(err)
	}
	s.EtcdBytes = s.etcd.Server.Backend().Size
	select {
	case <-s.etcd.Server.ReadyNotify():
		return socket.String(), nil
	case <-time.After(time.Minute):
		return "", errors.New("etcd did not get ready")
	}
}
