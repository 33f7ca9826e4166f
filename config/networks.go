package config

import (
	"fmt"
	"net/netip"
	"strings"
)

// namedNetworks are the words that stand for ranges of addresses.
var namedNetworks = map[string][]netip.Prefix{
	"none":     {},
	"loopback": {netip.MustParsePrefix("127.0.0.0/8"), netip.MustParsePrefix("::1/128")},
	"private": {
		netip.MustParsePrefix("10.0.0.0/8"), netip.MustParsePrefix("172.16.0.0/12"),
		netip.MustParsePrefix("192.168.0.0/16"), netip.MustParsePrefix("fc00::/7"),
	},
}

// networks reads an address, a CIDR range, or one of namedNetworks.
func networks(_, text string) (any, error) {
	if named, ok := namedNetworks[strings.ToLower(text)]; ok {
		return named, nil
	}
	network, err := netip.ParsePrefix(text)
	if single, notSingle := netip.ParseAddr(text); notSingle == nil {
		network, err = single.Prefix(single.BitLen())
	}
	if err != nil {
		return nil, fmt.Errorf("must list IP addresses, ranges such as 10.0.0.0/8, loopback or private, or be none; not %q", text)
	}
	// Go gives an IPv4 peer's address in its short form, which ::ffff:10.0.0.1 would never match.
	const mappedBits = 96
	if network.Addr().Is4In6() && network.Bits() >= mappedBits {
		network = netip.PrefixFrom(network.Addr().Unmap(), network.Bits()-mappedBits)
	}
	return []netip.Prefix{network.Masked()}, nil
}
