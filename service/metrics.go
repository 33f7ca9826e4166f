package service

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

type metrics struct {
	ordersPlaced, idClashes, staleCaches prometheus.Counter
	moves, unknownCommits, batchFailures *prometheus.CounterVec
	batchSize, batchSeconds              *prometheus.HistogramVec
}

func newMetrics(registry prometheus.Registerer) *metrics {
	with := promauto.With(registry)
	opts := func(name, help string) prometheus.CounterOpts {
		return prometheus.CounterOpts{Namespace: "voucherd", Name: name, Help: help}
	}
	byStage := func(name, help string, buckets []float64) *prometheus.HistogramVec {
		return with.NewHistogramVec(prometheus.HistogramOpts{Namespace: "voucherd", Name: name, Help: help, Buckets: buckets}, []string{"stage"})
	}
	return &metrics{
		ordersPlaced:   with.NewCounter(opts("orders_placed_total", "Orders that this instance committed.")),
		idClashes:      with.NewCounter(opts("id_clashes_total", "Times that SQL refused an order ID and it was drawn again.")),
		staleCaches:    with.NewCounter(opts("stale_caches_total", "Times that a copy in Redis could not be brought up to date.")),
		moves:          with.NewCounterVec(opts("order_moves_total", "Committed moves of orders."), []string{"move"}),
		unknownCommits: with.NewCounterVec(opts("unknown_commits_total", "Purchase batches whose COMMIT failed, by what was then found."), []string{"found"}),
		batchFailures:  with.NewCounterVec(opts("batch_failures_total", "Batches that failed."), []string{"stage"}),
		batchSize:      byStage("batch_size", "Items in a batch.", prometheus.ExponentialBuckets(1, 2, 10)),
		batchSeconds:   byStage("batch_seconds", "Time that a batch took.", prometheus.ExponentialBuckets(0.00025, 4, 8)),
	}
}
