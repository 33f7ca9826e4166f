global:
  scrape_interval: 15s
  evaluation_interval: 15s

scrape_configs:
  - job_name: voucherd
    static_configs:
      - targets: ["127.0.0.1:8082"] # each instance's metrics.addr

rule_files:
  - alerts.yml

alerting:
  alertmanagers:
    - static_configs:
        - targets: ["127.0.0.1:9093"]
