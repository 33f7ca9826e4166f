# shellcheck shell=bash
# MySQL or MariaDB, as the server named mysql.
: "${state:?}" "${tools:?}"

launch_mysql() {
	[[ -f $tools/mysql-template.version ]] || die "MySQL is missing; run .ci/install mysql"
	new_server mysql mysql "$(free_ports 1)"
	cp -r "$tools/mysql-template" "$state/mysql/data"
	# conda-forge builds with utf8mb3 as the default; these are the defaults of a stock MySQL.
	launch_sql "$tools/mysql/bin/mysqld" --mysqlx=OFF \
		--character-set-server=utf8mb4 --collation-server=utf8mb4_0900_ai_ci
}

launch_mariadb() {
	need mariadbd mariadb
	need mysql mysql
	new_server mysql mysql "$(free_ports 1)"
	mariadb-install-db --no-defaults --datadir="$state/mysql/data" --skip-test-db \
		--auth-root-authentication-method=normal >"$state/mysql/log" 2>&1 ||
		die "cannot initialise MariaDB: $(tail "$state/mysql/log")"
	launch_sql mariadbd --character-set-server=utf8mb4
}

launch_old_mysql() {
	local mysqld=$tools/old-mysql/bin/mysqld
	need "$mysqld" old-mysql
	need mysql mysql
	new_server mysql mysql "$(free_ports 1)"
	"$mysqld" --no-defaults --initialize-insecure --user="$(id -un)" --datadir="$state/mysql/data" >"$state/mysql/log" 2>&1 ||
		die "cannot initialise MySQL: $(tail "$state/mysql/log")"
	launch_sql "$mysqld"
}

# The socket's path is relative to the data folder, since a socket's path has at most 107 bytes.
launch_sql() {
	local options
	read -ra options <<<"${VOUCHERD_TEST_MYSQL_OPTIONS-}"
	launch mysql "$1" --no-defaults --user="$(id -un)" --datadir="$state/mysql/data" --tmpdir="$state/mysql" \
		--bind-address=127.0.0.1 --port="$(port_of mysql)" --socket=mysql.sock --skip-name-resolve \
		--innodb-buffer-pool-size=1G --max-connections=1000 "${@:2}" "${options[@]}"
}

sql_as_root() (
	cd "$state/mysql/data" &&
		mysql --no-defaults --connect-timeout=2 --socket=mysql.sock --user=root --batch --skip-column-names --execute="$1"
)

mysql_answers() { sql_as_root 'DO 1'; }

finish_mysql() {
	local password=$SRANDOM$SRANDOM
	await mysql
	sql_as_root "
		DROP USER IF EXISTS root@'127.0.0.1', root@'::1';
		CREATE DATABASE voucherd;
		CREATE USER voucherd@'127.0.0.1' IDENTIFIED BY '$password';
		GRANT ALL ON *.* TO voucherd@'127.0.0.1' WITH GRANT OPTION"
	setting DATABASE_DSN "voucherd:$password@tcp(127.0.0.1:$(port_of mysql))/voucherd"
}
