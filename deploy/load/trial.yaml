# Settings for a load test: books of its own, the demo's shops, and no SMS or payments.
data_dir: /var/lib/voucherd/trial
demo: true

database:
  dsn: voucherd@unix(/run/mysqld/mysqld.sock)/trial

redis:
  addrs: 127.0.0.1:6379
  db: 1
