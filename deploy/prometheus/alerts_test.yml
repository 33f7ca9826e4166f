# promtool test rules alerts_test.yml
# A check lists every alert that fires at its time, so one that lists none shows that all are quiet. A value is a minute.
rule_files: [alerts.yml]

tests:
  - name: a restart is quiet, and an instance that stays away is not
    interval: 1m
    input_series:
      - &up {series: 'up{job="voucherd",instance="a"}', values: 1x60}
      - {series: 'up{job="voucherd",instance="b"}', values: 1 0 1 0 0}
      - {series: 'up{job="other"}', values: 0x4}
    promql_expr_test:
      - {expr: &firing 'count by (alertname, route, name, gateway, kind, instance) (ALERTS{alertstate="firing"})', eval_time: 1m}
      - expr: *firing
        eval_time: 4m
        exp_samples:
          - {labels: '{alertname="VoucherdDown",instance="b"}', value: 1}

  - name: nothing is scraped
    interval: 1m
    promql_expr_test:
      - expr: *firing
        eval_time: 1m
        exp_samples:
          - {labels: '{alertname="VoucherdDown"}', value: 1}

  - name: refusals are quiet, and one internal error is not
    interval: 1m
    input_series:
      - *up
      - {series: 'voucherd_requests_total{route="buy",code="sold_out"}', values: 0+9000x20}
      - {series: 'voucherd_requests_total{route="buy",code="internal"}', values: 0x9 1x10}
    promql_expr_test:
      - {expr: *firing, eval_time: 9m}
      - expr: *firing
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="InternalErrors",route="buy"}', value: 1}
      - {expr: *firing, eval_time: 16m}

  - name: a busy minute is quiet, and a lasting rate is not
    interval: 1m
    input_series:
      - *up
      - {series: 'voucherd_requests_total{code="busy"}', values: 0 9000x9 9001+1x10}
    promql_expr_test:
      - {expr: *firing, eval_time: 3m}
      - {expr: *firing, eval_time: 7m}
      - expr: *firing
        eval_time: 16m
        exp_samples:
          - {labels: '{alertname="Busy"}', value: 1}

  - name: Redis is away for a moment, and then for longer
    interval: 1m
    input_series:
      - *up
      - {series: 'voucherd_redis_up{instance="a"}', values: 1 0 1 0 0}
    promql_expr_test:
      - {expr: *firing, eval_time: 1m}
      - expr: *firing
        eval_time: 4m
        exp_samples:
          - {labels: '{alertname="RedisDown",instance="a"}', value: 1}

  - name: a job fails once, and another at each run, five minutes apart
    interval: 1m
    input_series:
      - *up
      - {series: 'voucherd_job_failures_total{name="expire_orders"}', values: 0 1x20}
      - {series: 'voucherd_job_failures_total{name="delete_tokens"}', values: 0 1x4 2x4 3x4}
    promql_expr_test:
      - {expr: *firing, eval_time: 6m}
      - expr: *firing
        eval_time: 11m
        exp_samples:
          - {labels: '{alertname="JobFailing",name="delete_tokens"}', value: 1}

  - name: a gateway fails once, and then keeps failing
    interval: 1m
    input_series:
      - *up
      - {series: 'voucherd_requests_total{code="gateway_unavailable"}', values: 0 1x9 2+1x10}
    promql_expr_test:
      - {expr: *firing, eval_time: 4m}
      - {expr: *firing, eval_time: 6m}
      - expr: *firing
        eval_time: 16m
        exp_samples:
          - {labels: '{alertname="GatewayUnavailable"}', value: 1}

  - name: SMS fails once, and then keeps failing
    interval: 1m
    input_series:
      - *up
      - {series: 'voucherd_requests_total{code="sms_unavailable"}', values: 0 1x9 2+1x10}
    promql_expr_test:
      - {expr: *firing, eval_time: 4m}
      - {expr: *firing, eval_time: 6m}
      - expr: *firing
        eval_time: 16m
        exp_samples:
          - {labels: '{alertname="SMSUnavailable"}', value: 1}

  - name: old differences and a restart are quiet, and a new difference is not
    interval: 1m
    input_series:
      - *up
      - {series: 'voucherd_bill_differences_total{gateway="wechat"}', values: 3x4 0x4 1}
    promql_expr_test:
      - {expr: *firing, eval_time: 9m}
      - expr: *firing
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="BillDiffers",gateway="wechat"}', value: 1}

  - name: work that gave up is one alert for all instances, until it is retried
    interval: 1m
    input_series:
      - *up
      - {series: 'voucherd_outbox_gave_up{kind="erase_account",instance="a"}', values: 0 1 0}
      - {series: 'voucherd_outbox_gave_up{kind="erase_account",instance="b"}', values: 0 1 0}
    promql_expr_test:
      - {expr: *firing, eval_time: 0m}
      - expr: *firing
        eval_time: 1m
        exp_samples:
          - {labels: '{alertname="WorkGaveUp",kind="erase_account"}', value: 1}
      - {expr: *firing, eval_time: 2m}

  - name: failures are quiet while they are few, or some tries work
    interval: 1m
    input_series:
      - *up
      - {series: 'voucherd_outbox_tries_total{kind="webhook",result="failed"}', values: 0+10x10}
      - {series: 'voucherd_outbox_tries_total{kind="webhook",result="ok"}', values: 7x10}
      - {series: 'voucherd_outbox_tries_total{kind="refund_wechat",result="failed"}', values: 0+10x10}
      - {series: 'voucherd_outbox_tries_total{kind="refund_wechat",result="ok"}', values: 0+1x10}
      - {series: 'voucherd_outbox_tries_total{kind="refund_alipay",result="failed"}', values: 0 2x10}
    promql_expr_test:
      - {expr: *firing, eval_time: 5m}
      - expr: *firing
        eval_time: 7m
        exp_samples:
          - {labels: '{alertname="WorkFailing",kind="webhook"}', value: 1}

  - name: each kind has its own limit on delay
    interval: 1m
    input_series:
      - *up
      - {series: 'voucherd_outbox_delay_seconds{kind="check_wechat"}', values: 15x9 16x10}
      - {series: 'voucherd_outbox_delay_seconds{kind="refund_alipay"}', values: 15x9 16x10}
      - {series: 'voucherd_outbox_delay_seconds{kind="message_won"}', values: 120x9 121x10}
      - {series: 'voucherd_outbox_delay_seconds{kind="close_shop"}', values: 600x9 601x10}
    promql_expr_test:
      - {expr: *firing, eval_time: 9m}
      - expr: *firing
        eval_time: 15m
        exp_samples:
          - {labels: '{alertname="PaymentWorkLate",kind="check_wechat"}', value: 1}
          - {labels: '{alertname="PaymentWorkLate",kind="refund_alipay"}', value: 1}
          - {labels: '{alertname="WinnersToldLate",kind="message_won"}', value: 1}
          - {labels: '{alertname="WorkLate",kind="close_shop"}', value: 1}

  - name: work passes two days
    interval: 1m
    input_series:
      - *up
      - {series: 'voucherd_outbox_age_seconds{kind="refund_wechat"}', values: 172800 172860}
    promql_expr_test:
      - {expr: *firing, eval_time: 0m}
      - expr: *firing
        eval_time: 1m
        exp_samples:
          - {labels: '{alertname="WorkOld",kind="refund_wechat"}', value: 1}
