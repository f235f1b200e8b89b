package metrics

import (
	"fmt"
	"slices"

	"github.com/snosim/snosim/internal/history"
)

// failAsShardsDid fails each expectation that the whole fleet meets and one of its shards did not.
func failAsShardsDid(expectations []Expectation, footer *history.Footer) {
	if footer == nil {
		return
	}
	for i := range expectations {
		e := &expectations[i]
		at := slices.IndexFunc(footer.UnmetInShards, func(own history.ShardExpectation) bool { return own.Expression == e.Expression })
		if !e.Met || at < 0 {
			continue
		}
		unmet := footer.UnmetInShards[at]
		e.Met = false
		e.Measured = fmt.Sprintf("the whole fleet meets it, but shard %d did not: %s", unmet.Shard, unmet.Measured)
	}
}
