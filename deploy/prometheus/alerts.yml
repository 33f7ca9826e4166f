# What to alert on. Each summary says what to do; voucherd's log gives the cause.
# To test a change: promtool test rules alerts_test.yml
groups:
  - name: serving
    rules:
      - alert: VoucherdDown
        expr: up{job="voucherd"} == 0 or absent(up{job="voucherd"})
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: An instance does not answer, or none is scraped. Read its log.

      - alert: InternalErrors
        expr: sum by (route) (increase(voucherd_requests_total{code="internal"}[5m])) > 0
        labels: {severity: warning}
        annotations:
          summary: A route failed in a way that it never should. Read the log.

      # A sale's first seconds may be busy, but not minutes on end.
      - alert: Busy
        expr: sum(increase(voucherd_requests_total{code="busy"}[2m])) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Requests keep getting busy. Check the database, the disk and the CPU.

      - alert: RedisDown
        expr: voucherd_redis_up == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: Selling goes on, but nobody can log in by code. Check Redis.

      # The window is longer than the 5 minutes between the runs of a slow job.
      - alert: JobFailing
        expr: sum by (name) (increase(voucherd_job_failures_total[6m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: A background job keeps failing. Check the database, and read the log.

  - name: providers
    rules:
      - alert: GatewayUnavailable
        expr: sum(increase(voucherd_requests_total{code="gateway_unavailable"}[4m])) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Buyers cannot start a payment. The log has the gateway's error.

      - alert: SMSUnavailable
        expr: sum(increase(voucherd_requests_total{code="sms_unavailable"}[4m])) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Login codes are not going out. Check the log, and your balance at the provider.

      - alert: BillDiffers
        expr: sum by (gateway) (increase(voucherd_bill_differences_total[1h])) > 0
        labels: {severity: warning}
        annotations:
          summary: A gateway's bill differs from the books. Run voucherd reconcile.

  # Every instance reports the whole site's outbox, hence max. A rule that names no kind covers them all:
  # refunds, messages, webhooks, withdrawals, closing shops, bans and deleting accounts.
  - name: outbox
    rules:
      - alert: WorkGaveUp
        expr: max by (kind) (voucherd_outbox_gave_up) > 0
        labels: {severity: warning}
        annotations:
          summary: Work has given up. The console shows why, and can try it again.

      - alert: WorkFailing
        expr: >
          sum by (kind) (increase(voucherd_outbox_tries_total{result="failed"}[15m])) > 5
          unless sum by (kind) (increase(voucherd_outbox_tries_total{result="ok"}[15m])) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Every try of this kind fails. Check the service that it calls.

      # Beyond 15 s, a payment whose notification was lost is not found within 30 s.
      - alert: PaymentWorkLate
        expr: max by (kind) (voucherd_outbox_delay_seconds{kind=~"(check|refund)_(wechat|alipay)"}) > 15
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: Checks or refunds wait for a worker. The gateway is slow, or you need another instance.

      - alert: WinnersToldLate
        expr: max by (kind) (voucherd_outbox_delay_seconds{kind="message_won"}) > 120
        labels: {severity: warning}
        annotations:
          summary: Winners are losing time to pay. The SMS provider is slow, or you need another instance.

      - alert: WorkLate
        expr: max by (kind) (voucherd_outbox_delay_seconds) > 600
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Work has waited 10 minutes for a worker. Check the service that it calls.

      # Work that keeps failing gives up at three days.
      - alert: WorkOld
        expr: max by (kind) (voucherd_outbox_age_seconds) > 2 * 86400
        labels: {severity: warning}
        annotations:
          summary: Work is two days old. For a refund, check your balance at the gateway.
