# shellcheck shell=bash
# The life of a stack's servers, each with a folder under $state.
: "${state:?}"

# The marker tells a stack's folder from one that was named by mistake, which must not be removed.
marker=$state/.voucherd-stack

create_state() {
	(umask 022 && mkdir -p "$state")
	check_state
	: >"$marker"
	install -m 600 /dev/null "$state/settings"
}

check_state() {
	[[ -O $state ]] || die "$state belongs to another user"
	[[ -e $marker || -z $(ls -A "$state") ]] || die "$state holds other files; set VOUCHERD_TEST_STACK_DIR to an empty folder"
}

setting() { echo "VOUCHERD_$1=$2" >>"$state/settings"; }

port_of() { cat "$state/$1/port"; }

need() { command -v "$1" >/dev/null || die "$1 is missing; run .ci/install $2"; }

# within SECONDS COMMAND... repeats the command until it succeeds, and fails when the time is up.
within() {
	local deadline=$((SECONDS + $1))
	until "${@:2}"; do
		((SECONDS <= deadline)) || return 1
		sleep 0.05
	done
}

port_is_free() {
	! grep -qsE "^ *[0-9]+: [0-9A-F]+:$(printf %04X "$1") [0-9A-F:]+ 0A " /proc/net/tcp /proc/net/tcp6
}

lowest_port=10000

# free_ports COUNT prints the first of COUNT free ports in a row. They lie below the ephemeral
# range, so that no outgoing connection takes one while its server is down.
free_ports() {
	local first port
	while :; do
		first=$((lowest_port + SRANDOM % 5400))
		for ((port = first; port < first + $1; port++)); do
			if grep -qx "$port" "$marker" || ! port_is_free "$port"; then continue 2; fi
		done
		seq "$first" $((first + $1 - 1)) >>"$marker"
		echo "$first"
		return
	done
}

# new_server NAME TYPE PORT, where the function TYPE_answers tells whether the server is ready.
new_server() {
	mkdir -m 700 "$state/$1"
	echo "$2" >"$state/$1/type"
	echo "$3" >"$state/$1/port"
}

# launch NAME COMMAND... starts a server, and keeps its command for restart.
launch() {
	printf '%s\0' "${@:2}" >"$state/$1/command"
	spawn "$1"
}

spawn() (
	cd "$state/$1" || exit
	mapfile -d '' command <./command
	# A session of its own keeps the caller's signals away, and lets one kill reach all its children.
	setsid "${command[@]}" </dev/null >>log 2>&1 &
	echo $! >pid
	stat_field $! 22 >born || :
)

# stat_field PID N prints a field of proc_pid_stat(5): 3 is the state, 22 the start time.
stat_field() {
	local stat fields
	{ read -r stat <"/proc/$1/stat"; } 2>/dev/null || return 1
	read -ra fields <<<"${stat##*) }"
	echo "${fields[$2 - 3]}"
}

# running NAME also compares the start time, as a dead server's pid may be another process's by now.
running() {
	local pid
	[[ -s $state/$1/born ]] || return 1
	pid=$(<"$state/$1/pid")
	[[ $(stat_field "$pid" 22) == "$(<"$state/$1/born")" && $(stat_field "$pid" 3) == [^ZX] ]]
}

gone() { ! running "$1" && port_is_free "$(port_of "$1")"; }

# left_children NAME succeeds if the server is dead, but its process group still holds the port.
left_children() {
	local pid
	pid=$(<"$state/$1/pid")
	[[ $(stat_field "$pid" 3) != [^ZX] ]] && kill -0 -- "-$pid" 2>/dev/null && ! port_is_free "$(port_of "$1")"
}

answers() { "$(<"$state/$1/type")_answers" "$1" &>/dev/null; }

answers_or_died() { answers "$1" || ! running "$1"; }

await() {
	local name
	for name; do
		within 120 answers_or_died "$name" && running "$name" && continue
		tail -n 30 "$state/$name/log" >&2
		die "$name did not start"
	done
}

restart() {
	[[ -e $marker && -f $state/$1/command ]] || die "no server named '$1' in $state"
	[[ $1 != vitess ]] || die "Vitess keeps no data across starts; run $0 vitess"
	check_state
	if running "$1" && answers "$1"; then return; fi
	within 10 gone "$1" || die "$1 is frozen, or another process has taken its port"
	spawn "$1"
	await "$1"
}

# stop_stack uses SIGKILL, which also ends a frozen server; the data is about to go anyway.
stop_stack() {
	local file name killed=()
	[[ -e $state ]] || return 0
	check_state
	for file in "$state"/*/pid; do
		[[ -s $file ]] || continue
		name=$(basename "${file%/pid}")
		running "$name" || left_children "$name" || continue
		kill -KILL -- "$(<"$file")" "-$(<"$file")" 2>/dev/null || :
		killed+=("$name")
	done
	for name in "${killed[@]}"; do
		within 30 gone "$name" || die "$name did not stop"
	done
	rm -rf "$state"
}
