# docker compose up -d --wait
# docker compose exec voucherd voucherd token 13800000001 --admin
#
# Set MYSQL_PASSWORD, MYSQL_ROOT_PASSWORD and REDIS_PASSWORD in the environment or in .env before the
# first start: MySQL reads its passwords only while its volume is empty.
name: voucherd

services:
  voucherd:
    build: .
    restart: unless-stopped
    ports:
      - "127.0.0.1:8081:8081"
    environment:
      VOUCHERD_HTTP_ADDR: 0.0.0.0:8081
      VOUCHERD_DATA_DIR: /data
      VOUCHERD_DATABASE_DSN: voucherd:${MYSQL_PASSWORD:-voucherd-mysql}@tcp(mysql:3306)/voucherd
      VOUCHERD_REDIS_ADDRS: redis:6379
      VOUCHERD_REDIS_PASSWORD: ${REDIS_PASSWORD:-voucherd-redis}
      # Passed on only when set in the environment or in .env.
      VOUCHERD_SMS_WEBHOOK_URL:
      VOUCHERD_SMS_LOG_CODES:
      VOUCHERD_PAYMENT_SECRET:
      VOUCHERD_DEMO:
    volumes:
      - data:/data
    healthcheck:
      test: ["CMD", "wget", "-q", "-O", "/dev/null", "http://127.0.0.1:8081/readyz"]
      interval: 5s
      timeout: 3s
      start_period: 60s
    stop_grace_period: 30s
    depends_on:
      mysql:
        condition: service_healthy
      redis:
        condition: service_healthy

  mysql:
    image: mysql:8.4
    restart: unless-stopped
    environment:
      MYSQL_DATABASE: voucherd
      MYSQL_USER: voucherd
      MYSQL_PASSWORD: ${MYSQL_PASSWORD:-voucherd-mysql}
      MYSQL_ROOT_PASSWORD: ${MYSQL_ROOT_PASSWORD:-voucherd-root}
    volumes:
      - mysql:/var/lib/mysql
    healthcheck:
      # Over TCP, because the temporary server of a first start listens only on the socket.
      test: ["CMD-SHELL", 'MYSQL_PWD="$$MYSQL_PASSWORD" mysql -h 127.0.0.1 -u "$$MYSQL_USER" -e "DO 1" "$$MYSQL_DATABASE"']
      interval: 5s
      timeout: 3s
      start_period: 120s
    stop_grace_period: 60s

  redis:
    image: redis:7.4-alpine
    restart: unless-stopped
    command: ["redis-server", "--appendonly", "yes", "--requirepass", "${REDIS_PASSWORD:-voucherd-redis}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:-voucherd-redis}
    volumes:
      - redis:/data
    healthcheck:
      test: ["CMD-SHELL", "redis-cli ping | grep -qx PONG"]
      interval: 5s
      timeout: 3s
      start_period: 30s

volumes:
  data:
  mysql:
  redis:
