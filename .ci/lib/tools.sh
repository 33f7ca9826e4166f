# shellcheck shell=bash
# Where .ci/install puts its tools. Sourcing this sets $tools and puts them on PATH.

# Vitess refuses to run as root, and other users cannot enter root's home.
if ((EUID == 0)); then
	tools=${VOUCHERD_TEST_TOOLS:-/opt/voucherd-tools}
else
	tools=${VOUCHERD_TEST_TOOLS:-$HOME/.cache/voucherd-tools}
fi
tools=$(realpath -m "$tools")
PATH=$tools/bin:$PATH:/usr/sbin

die() {
	echo "${0##*/}: $*" >&2
	exit 1
}

# same WHAT VALUE EXPECTED
same() { [[ $2 == "$3" ]] || die "$1 is '$2', not '$3'"; }
