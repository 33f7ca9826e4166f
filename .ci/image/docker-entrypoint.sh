#!/usr/bin/env bash
# Stands in for the first start of the mysql image, on a server that is already running.
# Like the image, it escapes nothing: not in SQL, and not in the option file with which root then logs in.
set -euo pipefail
[[ $1 == mysqld ]]

mysql --no-defaults --user=root --comments <<<"ALTER USER root@localhost IDENTIFIED BY '$MYSQL_ROOT_PASSWORD';"
mysql --defaults-file=<(printf '[client]\nuser=root\npassword="%s"\n' "$MYSQL_ROOT_PASSWORD") --comments <<END
CREATE DATABASE \`$MYSQL_DATABASE\`;
CREATE USER '$MYSQL_USER'@'%' IDENTIFIED BY '$MYSQL_PASSWORD';
GRANT ALL ON \`$MYSQL_DATABASE\`.* TO '$MYSQL_USER'@'%';
END
