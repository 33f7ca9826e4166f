# docker compose up -d --wait
# docker compose exec voucherd voucherd token 13800000001 --admin
#
# Set MYSQL_PASSWORD, MYSQL_ROOT_PASSWORD and REDIS_PASSWORD in the environment or in .env before the
# first start: MySQL reads its passwords only while its volume is empty. Any VOUCHERD_ setting can go there too.
# In .env, put a value that holds $, # or a backslash in single quotes; see docs/site/stores.md.
name: voucherd

services:
  voucherd:
    build:
      context: .
      args:
        GOPROXY:
    restart: unless-stopped
    ports:
      - "127.0.0.1:8081:8081"
    environment:
      VOUCHERD_HTTP_ADDR: 0.0.0.0:8081
      VOUCHERD_DATA_DIR: /data
      VOUCHERD_DATABASE_DSN: voucherd:${MYSQL_PASSWORD:-voucherd-mysql}@tcp(mysql:3306)/voucherd
      VOUCHERD_REDIS_ADDRS: redis:6379
      VOUCHERD_REDIS_PASSWORD: ${REDIS_PASSWORD:-voucherd-redis}
      # Every other setting is passed on when it is set. env_file would also hand over MySQL's root password.
      VOUCHERD_ALIPAY_ALIPAY_CERT_FILE:
      VOUCHERD_ALIPAY_APP_CERT_FILE:
      VOUCHERD_ALIPAY_APP_ID:
      VOUCHERD_ALIPAY_CHANNELS:
      VOUCHERD_ALIPAY_GATEWAY:
      VOUCHERD_ALIPAY_PRIVATE_KEY_FILE:
      VOUCHERD_ALIPAY_PUBLIC_KEY_FILE:
      VOUCHERD_ALIPAY_ROOT_CERT_FILE:
      VOUCHERD_ALIPAY_SELLER_ID:
      VOUCHERD_DATABASE_MAX_CONNS:
      VOUCHERD_DATABASE_TLS_CA_FILE:
      VOUCHERD_DATABASE_TLS_CERT_FILE:
      VOUCHERD_DATABASE_TLS_KEY_FILE:
      VOUCHERD_DATABASE_TLS_SERVER_NAME:
      VOUCHERD_DEMO:
      VOUCHERD_HTTP_CORS_ORIGINS:
      VOUCHERD_HTTP_TRUSTED_PROXIES:
      VOUCHERD_LOG_FORMAT:
      VOUCHERD_LOG_LEVEL:
      VOUCHERD_METRICS_ADDR:
      VOUCHERD_PAYMENT_SECRET:
      VOUCHERD_PUBLIC_URL:
      VOUCHERD_REDIS_CLUSTER:
      VOUCHERD_REDIS_DB:
      VOUCHERD_REDIS_MASTER_NAME:
      VOUCHERD_REDIS_SENTINEL_PASSWORD:
      VOUCHERD_REDIS_TLS:
      VOUCHERD_REDIS_TLS_CA_FILE:
      VOUCHERD_REDIS_TLS_CERT_FILE:
      VOUCHERD_REDIS_TLS_KEY_FILE:
      VOUCHERD_REDIS_TLS_SERVER_NAME:
      VOUCHERD_REDIS_USERNAME:
      VOUCHERD_SMS_APP_ID:
      VOUCHERD_SMS_CLOSED_TEMPLATE:
      VOUCHERD_SMS_CODE_TEMPLATE:
      VOUCHERD_SMS_ENDPOINT:
      VOUCHERD_SMS_HOURLY_CAP:
      VOUCHERD_SMS_KEY_ID:
      VOUCHERD_SMS_KEY_SECRET:
      VOUCHERD_SMS_LOG_CODES:
      VOUCHERD_SMS_NOTICE_URL:
      VOUCHERD_SMS_PROVIDER:
      VOUCHERD_SMS_REGION:
      VOUCHERD_SMS_REMINDER_TEMPLATE:
      VOUCHERD_SMS_SIGN:
      VOUCHERD_SMS_TITLE_LENGTH:
      VOUCHERD_SMS_WEBHOOK_URL:
      VOUCHERD_SMS_WON_FREE_TEMPLATE:
      VOUCHERD_SMS_WON_TEMPLATE:
      VOUCHERD_TIMEZONE:
      VOUCHERD_UPLOAD_DIR:
      VOUCHERD_WEBHOOK_SECRET:
      VOUCHERD_WEBHOOK_URL:
      VOUCHERD_WECHAT_API_V3_KEY:
      VOUCHERD_WECHAT_APP_ID:
      VOUCHERD_WECHAT_APP_SECRET:
      VOUCHERD_WECHAT_BASE_URL:
      VOUCHERD_WECHAT_CERT_SERIAL:
      VOUCHERD_WECHAT_CHANNELS:
      VOUCHERD_WECHAT_MCH_ID:
      VOUCHERD_WECHAT_PLATFORM_CERT_FILE:
      VOUCHERD_WECHAT_PRIVATE_KEY_FILE:
      VOUCHERD_WECHAT_PUBLIC_KEY_FILE:
      VOUCHERD_WECHAT_PUBLIC_KEY_ID:
    volumes:
      - data:/data
    healthcheck:
      test: ["CMD", "wget", "-Y", "off", "-q", "-O", "/dev/null", "http://127.0.0.1:8081/readyz"]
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
    # The image pastes the passwords into SQL and into an option file as they are, so they are escaped for it.
    entrypoint:
      - bash
      - -ec
      - |
        escape() { printf %s "$$1" | LC_ALL=C sed "s/[\\\\'\"]/\\\\&/g"; }
        MYSQL_PASSWORD=$$(escape "$$MYSQL_PASSWORD") MYSQL_ROOT_PASSWORD=$$(escape "$$MYSQL_ROOT_PASSWORD") exec docker-entrypoint.sh "$$@"
      - entrypoint
    # voucherd needs five times its database.max_conns.
    command: ["mysqld", "--max-connections=${MYSQL_MAX_CONNECTIONS:-1000}"]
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
