//go:build linux

package faults_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"
)

// A killed primary refuses connections. A frozen one is silent, like a host that has lost power, so clients must find out otherwise.
var primaryFaults = []primaryFault{{"killed", (*stack).kill}, {"frozen", (*stack).freeze}}

type primaryFault struct {
	name   string
	strike func(*stack, *testing.T, string) (undo func())
}

type nodes map[string]*redis.Client

func (r *rig) nodes(names ...string) nodes {
	all := nodes{}
	for _, name := range names {
		all[name] = r.node(r.t, name)
	}
	return all
}

// find names a node that matches, or is empty.
func (all nodes) find(match func(*redis.Client) bool) string {
	for name, node := range all {
		if match(node) {
			return name
		}
	}
	return ""
}

func (all nodes) count(match func(*redis.Client) bool) (n int) {
	for _, node := range all {
		if match(node) {
			n++
		}
	}
	return n
}

func isPrimary(node *redis.Client) bool { return info(node, "role") == "master" }
func isInStep(node *redis.Client) bool  { return info(node, "master_link_status") == "up" }

func TestSaleSurvivesASentinelFailover(t *testing.T) {
	// It comes last, since a Sentinel that was frozen starts no failover for 30 s.
	wholeHost := primaryFault{"frozen with the Sentinel that an instance asks", (*stack).freeze}
	for i, f := range append(slices.Clip(primaryFaults), wholeHost) {
		t.Run(f.name, func(t *testing.T) {
			r := newRig(t, "sentinel")
			pair, sentinels := r.nodes("redis", "redis-2"), r.nodes("sentinel-1", "sentinel-2", "sentinel-3")
			allName := func(name string) bool {
				return sentinels.count(func(s *redis.Client) bool {
					return strings.Contains(info(s, "master0"), "status=ok,address="+r.Addr(t, name))
				}) == len(sentinels)
			}
			r.await("a replica in step", func() bool { return pair.count(isInStep) == 1 })
			primary, replica := pair.find(isPrimary), pair.find(isInStep)

			c := newCrowd(r, easyPace, uint64(i))
			if f.name == wholeHost.name {
				asked := sentinels.find(func(s *redis.Client) bool { return info(s, "pubsub_channels") != "0" })
				f.strike(r.stack, t, asked)
				delete(sentinels, asked)
			}
			mendPrimary := f.strike(r.stack, t, primary)
			c.await("the failover", func() bool { return allName(replica) })
			c.recover(c.instances[:]...)
			c.finishOutage()

			// Sentinel would do this too, but only after some seconds.
			mendPrimary()
			require.NoError(t, pair[primary].Do(t.Context(), "REPLICAOF", "127.0.0.1", r.Number(t, replica, "port")).Err())
		})
	}
}

func TestSaleSurvivesAClusterFailover(t *testing.T) {
	for i, f := range primaryFaults {
		t.Run(f.name, func(t *testing.T) {
			r := newRig(t, "cluster")
			cluster := r.nodes("redis", "redis-2", "redis-3", "redis-4", "redis-5", "redis-6")
			healthy := func(node *redis.Client) bool {
				return strings.Contains(node.ClusterInfo(t.Context()).Val(), "cluster_state:ok")
			}
			r.await("three replicas in step", func() bool {
				return cluster.count(isInStep) == 3 && cluster.count(func(node *redis.Client) bool {
					view := node.ClusterNodes(t.Context()).Val()
					return healthy(node) && strings.Count(view, "slave") == 3 && !strings.Contains(view, "fail")
				}) == len(cluster)
			})

			c := newCrowd(r, easyPace, uint64(i))
			// One fault takes the primary that has the ID counter, and the other the one that has the gate.
			key := []string{drawIDs + "*", fmt.Sprintf("seckill:order:{%d}", c.steady.voucher)}[i]
			holds := func(node *redis.Client) bool { return isPrimary(node) && len(node.Keys(t.Context(), key).Val()) > 0 }
			primary := cluster.find(holds)
			f.strike(r.stack, t, primary)
			delete(cluster, primary)
			c.await("the failover", func() bool { return cluster.count(isPrimary) == 3 && cluster.count(healthy) == len(cluster) })
			c.recover(c.instances[:]...)
			c.finishOutage()
			require.Empty(t, cluster.find(func(node *redis.Client) bool { return info(node, "errorstat_CROSSSLOT") != "" }))
		})
	}
}
