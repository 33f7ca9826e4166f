// Package seq adds to the standard package slices.
package seq

import (
	"cmp"
	"slices"
)

// Map returns one value for each item, in order. The result is never nil.
func Map[T, V any](items []T, value func(T) V) []V {
	values := make([]V, len(items))
	for i, item := range items {
		values[i] = value(item)
	}
	return values
}

// GroupBy splits items by key. Each group keeps the items' order.
func GroupBy[T any, K comparable](items []T, key func(T) K) map[K][]T {
	groups := map[K][]T{}
	for _, item := range items {
		k := key(item)
		groups[k] = append(groups[k], item)
	}
	return groups
}

// Distinct returns the items sorted, each once. It leaves the given slice as it is.
func Distinct[T cmp.Ordered](items []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(items)))
}
