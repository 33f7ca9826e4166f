# Settings for one server behind Caddy; docs/configuration.md lists them all.
# Secrets go in this file, so let only root and the group voucherd read it.
public_url: https://shop.example.com
data_dir: /var/lib/voucherd
demo: false

http:
  addr: 127.0.0.1:8081
  trusted_proxies: 127.0.0.1

metrics:
  addr: 127.0.0.1:8082

database:
  # MariaDB knows the user by the socket, so there is no password.
  dsn: voucherd@unix(/run/mysqld/mysqld.sock)/voucherd

redis:
  addrs: 127.0.0.1:6379

sms:
  log_codes: false
  # Login codes an hour. You pay for each, so set it to the crowd that you expect.
  hourly_cap: 20000
