# shellcheck shell=bash
# Redis: alone, behind Sentinel, or as a cluster.
: "${state:?}"

master_name=voucherd
# Long enough that a busy machine causes no failover. The fault suite asks for quick ones.
failure_ms=${VOUCHERD_TEST_FAILOVER_MS:-15000}

cli() { timeout 2 redis-cli -h 127.0.0.1 -p "$(port_of "$1")" "${@:2}"; }

# says NAME TEXT COMMAND... succeeds if the server's reply to the command has the text.
says() { [[ $(cli "$1" "${@:3}") == *"$2"* ]]; }

redis_answers() { says "$1" PONG ping; }

expect() { within 30 says "$@" || die "$1 never reported $2"; }

addresses() {
	local name list=
	for name; do list+=,127.0.0.1:$(port_of "$name"); done
	echo "${list#,}"
}

# new_redis NAME LINE... writes a config file, where Redis also records its role for after a restart.
new_redis() {
	need redis-server redis
	new_server "$1" redis "$(free_ports 1)"
	printf '%s\n' 'bind 127.0.0.1' "port $(port_of "$1")" "${@:2}" >"$state/$1/redis.conf"
}

launch_redis() {
	new_redis "$@" 'save ""' 'appendonly no' 'repl-diskless-sync-delay 0' 'repl-ping-replica-period 1'
	launch "$1" redis-server "$state/$1/redis.conf"
}

redis_single() {
	launch_redis redis
	await redis
	setting REDIS_ADDRS "$(addresses redis)"
}

redis_with_sentinels() {
	local name sentinels=(sentinel-{1..3})
	launch_redis redis
	await redis
	launch_redis redis-2 "replicaof 127.0.0.1 $(port_of redis)"
	await redis-2
	# A sentinel looks for replicas when it starts, and then only every 10 s.
	expect redis-2 master_link_status:up info replication
	for name in "${sentinels[@]}"; do
		new_redis "$name" "sentinel monitor $master_name 127.0.0.1 $(port_of redis) 2" \
			"sentinel down-after-milliseconds $master_name $failure_ms" \
			"sentinel failover-timeout $master_name $((2 * failure_ms))"
		launch "$name" redis-server "$state/$name/redis.conf" --sentinel
	done
	await "${sentinels[@]}"
	for name in "${sentinels[@]}"; do
		expect "$name" slaves=1,sentinels=3 info sentinel
	done
	setting REDIS_ADDRS "$(addresses "${sentinels[@]}")"
	setting REDIS_MASTER_NAME "$master_name"
}

# A failover needs the votes of nodes that already know the replica as one.
knows_three_replicas() { [[ $(cli "$1" cluster nodes | grep -c slave) == 3 ]]; }

redis_cluster() {
	local name list nodes=(redis redis-{2..6})
	for name in "${nodes[@]}"; do
		launch_redis "$name" 'cluster-enabled yes' "cluster-port $(free_ports 1)" \
			"cluster-node-timeout $failure_ms" 'cluster-replica-validity-factor 0'
	done
	await "${nodes[@]}"
	IFS=, read -ra list <<<"$(addresses "${nodes[@]}")"
	timeout 60 redis-cli --cluster create "${list[@]}" --cluster-replicas 1 --cluster-yes >"$state/cluster.log" 2>&1 ||
		die "cannot form the cluster: $(tail "$state/cluster.log")"
	for name in "${nodes[@]}"; do
		within 30 knows_three_replicas "$name" || die "$name never learnt of the replicas"
		expect "$name" cluster_state:ok cluster info
		says "$name" role:master info replication || expect "$name" master_link_status:up info replication
	done
	setting REDIS_ADDRS "$(addresses "${nodes[@]}")"
	setting REDIS_CLUSTER true
}
