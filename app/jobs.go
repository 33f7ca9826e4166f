package app

import (
	"log/slog"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/voucherd/voucherd/pkg/periodic"
)

// startJobs runs the background jobs until Stop, and reports their runs in the metrics and the log.
func (a *App) startJobs(log *slog.Logger, metrics prometheus.Registerer) {
	with, byJob := promauto.With(metrics), []string{"name"} // Prometheus keeps the label "job" for itself
	seconds := with.NewHistogramVec(prometheus.HistogramOpts{
		Name: "voucherd_job_seconds", Help: "Time that a run of a background job took.", Buckets: prometheus.ExponentialBuckets(0.001, 10, 5),
	}, byJob)
	failures := with.NewCounterVec(prometheus.CounterOpts{Name: "voucherd_job_failures_total", Help: "Runs of a background job that failed."}, byJob)
	loggedAt := map[string]*time.Time{}
	for _, job := range a.jobs { // so that an alert has its series before the first run
		seconds.WithLabelValues(job.Name)
		failures.WithLabelValues(job.Name)
		loggedAt[job.Name] = new(time.Time)
	}
	runner := periodic.Start(func(job string, took time.Duration, err error) {
		seconds.WithLabelValues(job).Observe(took.Seconds())
		if err == nil {
			return
		}
		failures.WithLabelValues(job).Inc()
		if last := loggedAt[job]; time.Since(*last) >= time.Second { // some jobs run ten times a second
			*last = time.Now()
			log.Warn("a background job failed, and will be tried again", "job", job, "err", err)
		}
	}, a.jobs...)
	a.onStop(func() error { runner.Stop(); return nil })
}
