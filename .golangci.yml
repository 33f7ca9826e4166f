version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - forbidigo
    - gocritic
    - importas
    - misspell
    - nolintlint
    - revive
    - rowserrcheck
    - sqlclosecheck
    - unconvert
    - unparam
  exclusions:
    presets:
      - comments # a comment is for what the name does not say
      - std-error-handling # Close, Flush and printing
    rules:
      - path: ^e2e/.*_test\.go$ # tests read better without the harness's name on every line
        text: "dot-imports|ST1001"
      # Where each of forbidigo's walls does not apply.
      - {linters: [forbidigo], path: "^e2e/|_test\\.go$"}
      - {linters: [forbidigo], text: statements belong, path: ^(repository|importer)/}
      - {linters: [forbidigo], text: orders are written, path: ^(repository/order/|service/order/(placer|mover|move|locked)\.go)}
      - {linters: [forbidigo], text: community knows, path-except: ^(service|repository)/community/}
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
    importas:
      no-unaliased: true
      alias: # a subject has a package of the same name in both layers
        - pkg: github.com/voucherd/voucherd/repository/(account|changelog|community|ending|idempotency|message|order|outbox|payment|report|sale|shop)
          alias: ${1}repo
    # The walls that an import rule cannot hold.
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^sqldb\.(Shops?|Global)Tx\.(Query|ShopRows|DeferToCommit)$|^gorm\.DB\.
          msg: statements belong in a repository
        - pattern: ^order\.Writer\.
          msg: orders are written only by Placer.Place and the Mover
        - pattern: ^model\.(Order|NewOrder|Payment|Voucher)
          msg: community knows nothing of what is sold
    depguard:
      rules:
        # Imports point one way: main → app → handler → service → repository → model.
        # A lax rule's "allow" lists the exceptions to its "deny". A name ending in $ is that package alone.
        main:
          list-mode: lax
          files: ["${config-path}/*.go", "!$test"]
          allow:
            - github.com/voucherd/voucherd/app$
            - github.com/voucherd/voucherd/config
            - github.com/voucherd/voucherd/model
            - github.com/voucherd/voucherd/pkg
          deny:
            - {pkg: github.com/voucherd/voucherd, desc: main reaches the layers through app}
        handler:
          list-mode: lax
          files: ["${config-path}/handler/**", "!$test"]
          allow:
            - github.com/voucherd/voucherd/handler
            - github.com/voucherd/voucherd/model
            - github.com/voucherd/voucherd/pkg
            - github.com/voucherd/voucherd/service
            - github.com/voucherd/voucherd/web
          deny:
            - {pkg: github.com/voucherd/voucherd, desc: a handler calls services}
        httpx:
          list-mode: lax
          files: ["${config-path}/handler/httpx/**", "!$test"]
          allow:
            - github.com/voucherd/voucherd/model
            - github.com/voucherd/voucherd/pkg
            - github.com/voucherd/voucherd/service$
            - github.com/voucherd/voucherd/service/idempotency
          deny:
            - {pkg: github.com/voucherd/voucherd, desc: the HTTP plumbing knows no subject}
        service:
          list-mode: lax
          files: ["${config-path}/service/**", "!$test"]
          allow:
            - github.com/voucherd/voucherd/model
            - github.com/voucherd/voucherd/pkg
            - github.com/voucherd/voucherd/provider
            - github.com/voucherd/voucherd/repository
            - github.com/voucherd/voucherd/service
          deny:
            - {pkg: github.com/voucherd/voucherd, desc: a service calls repositories and providers}
        repository:
          list-mode: lax
          files: ["${config-path}/repository/**", "!$test"]
          allow:
            - github.com/voucherd/voucherd/config
            - github.com/voucherd/voucherd/migrations
            - github.com/voucherd/voucherd/model
            - github.com/voucherd/voucherd/pkg
            - github.com/voucherd/voucherd/repository
          deny:
            - {pkg: github.com/voucherd/voucherd, desc: a repository knows no layer above it}
        provider:
          list-mode: lax
          files: ["${config-path}/provider/**", "!$test"]
          allow:
            - github.com/voucherd/voucherd/config
            - github.com/voucherd/voucherd/pkg
            - github.com/voucherd/voucherd/provider/gateway
          deny:
            - {pkg: github.com/voucherd/voucherd, desc: a provider knows its outside service and nothing of ours}
        importer:
          list-mode: lax
          files: ["${config-path}/importer/**", "!$test"]
          allow:
            - github.com/voucherd/voucherd/migrations
            - github.com/voucherd/voucherd/model
            - github.com/voucherd/voucherd/pkg
            - github.com/voucherd/voucherd/repository$
            - github.com/voucherd/voucherd/repository/sqldb
          deny:
            - {pkg: github.com/voucherd/voucherd, desc: an import writes rows and runs no service}
        leaves:
          list-mode: lax
          files: ["${config-path}/config/**", "${config-path}/migrations/**", "${config-path}/model/**", "${config-path}/web/**", "!$test"]
          allow:
            - github.com/voucherd/voucherd/model
            - github.com/voucherd/voucherd/pkg
          deny:
            - {pkg: github.com/voucherd/voucherd, desc: this package lies below the layers}
        pkg:
          list-mode: lax
          files: ["${config-path}/pkg/**", "!$test"]
          allow:
            - github.com/voucherd/voucherd/pkg/batch
          deny:
            - {pkg: github.com/voucherd/voucherd, desc: pkg is usable without the rest of the project}

        standin:
          files: ["${config-path}/e2e/standin/**", "!$test"]
          deny:
            - {pkg: github.com/voucherd/voucherd/provider, desc: a stand-in shares no code with what it checks}
            - {pkg: github.com/wechatpay-apiv3, desc: a stand-in shares no code with what it checks}
            - {pkg: github.com/smartwalle, desc: a stand-in shares no code with what it checks}
            - {pkg: github.com/alibabacloud-go, desc: a stand-in shares no code with what it checks}
            - {pkg: github.com/tencentcloud, desc: a stand-in shares no code with what it checks}

        # What each subject may use of the other subjects, the repositories and the providers.
        service-access:
          list-mode: lax
          files: ["${config-path}/service/access/**", "!$test"]
          allow:
            - github.com/voucherd/voucherd/repository/shop
            - github.com/voucherd/voucherd/service/stage
          deny:
            - {pkg: github.com/voucherd/voucherd/provider, desc: docs/code/architecture.md lists what each subject may use}
            - {pkg: github.com/voucherd/voucherd/repository, desc: docs/code/architecture.md lists what each subject may use}
            - {pkg: github.com/voucherd/voucherd/service, desc: docs/code/architecture.md lists what each subject may use}
        service-account:
          list-mode: lax
          files: ["${config-path}/service/account/**", "!$test"]
          allow:
            - github.com/voucherd/voucherd/provider/sms
            - github.com/voucherd/voucherd/repository/account
            - github.com/voucherd/voucherd/repository/notice
            - github.com/voucherd/voucherd/repository/ratelimit
            - github.com/voucherd/voucherd/repository/sqldb
            - github.com/voucherd/voucherd/service/changelog
            - github.com/voucherd/voucherd/service/stage
          deny:
            - {pkg: github.com/voucherd/voucherd/provider, desc: docs/code/architecture.md lists what each subject may use}
            - {pkg: github.com/voucherd/voucherd/repository, desc: docs/code/architecture.md lists what each subject may use}
            - {pkg: github.com/voucherd/voucherd/service, desc: docs/code/architecture.md lists what each subject may use}
        service-shop:
          list-mode: lax
          files: ["${config-path}/service/shop/**", "!$test"]
          allow:
            - github.com/voucherd/voucherd/repository/sale
            - github.com/voucherd/voucherd/repository/shop
            - github.com/voucherd/voucherd/repository/sqldb
            - github.com/voucherd/voucherd/service/access
            - github.com/voucherd/voucherd/service/account
            - github.com/voucherd/voucherd/service/changelog
            - github.com/voucherd/voucherd/service/idempotency
            - github.com/voucherd/voucherd/service/stage
          deny:
            - {pkg: github.com/voucherd/voucherd/provider, desc: docs/code/architecture.md lists what each subject may use}
            - {pkg: github.com/voucherd/voucherd/repository, desc: docs/code/architecture.md lists what each subject may use}
            - {pkg: github.com/voucherd/voucherd/service, desc: docs/code/architecture.md lists what each subject may use}
        service-sale:
          list-mode: lax
          files: ["${config-path}/service/sale/**", "!$test"]
          allow:
            - github.com/voucherd/voucherd/repository/notice
            - github.com/voucherd/voucherd/repository/outbox
            - github.com/voucherd/voucherd/repository/ratelimit
            - github.com/voucherd/voucherd/repository/sale
            - github.com/voucherd/voucherd/repository/shop
            - github.com/voucherd/voucherd/repository/sqldb
            - github.com/voucherd/voucherd/service/order
            - github.com/voucherd/voucherd/service/stage
          deny:
            - {pkg: github.com/voucherd/voucherd/provider, desc: docs/code/architecture.md lists what each subject may use}
            - {pkg: github.com/voucherd/voucherd/repository, desc: docs/code/architecture.md lists what each subject may use}
            - {pkg: github.com/voucherd/voucherd/service, desc: docs/code/architecture.md lists what each subject may use}
        service-order:
          list-mode: lax
          files: ["${config-path}/service/order/**", "!$test"]
          allow:
            - github.com/voucherd/voucherd/repository/order
            - github.com/voucherd/voucherd/repository/outbox
            - github.com/voucherd/voucherd/repository/payment
            - github.com/voucherd/voucherd/repository/ratelimit
            - github.com/voucherd/voucherd/repository/sale
            - github.com/voucherd/voucherd/repository/shop
            - github.com/voucherd/voucherd/repository/sqldb
            - github.com/voucherd/voucherd/service/access
            - github.com/voucherd/voucherd/service/account
            - github.com/voucherd/voucherd/service/idempotency
            - github.com/voucherd/voucherd/service/stage
          deny:
            - {pkg: github.com/voucherd/voucherd/provider, desc: docs/code/architecture.md lists what each subject may use}
            - {pkg: github.com/voucherd/voucherd/repository, desc: docs/code/architecture.md lists what each subject may use}
            - {pkg: github.com/voucherd/voucherd/service, desc: docs/code/architecture.md lists what each subject may use}
        service-payment:
          list-mode: lax
          files: ["${config-path}/service/payment/**", "!$test"]
          allow:
            - github.com/voucherd/voucherd/provider/gateway
            - github.com/voucherd/voucherd/repository/order
            - github.com/voucherd/voucherd/repository/outbox
            - github.com/voucherd/voucherd/repository/payment
            - github.com/voucherd/voucherd/repository/ratelimit
            - github.com/voucherd/voucherd/repository/shop
            - github.com/voucherd/voucherd/repository/sqldb
            - github.com/voucherd/voucherd/service/order
            - github.com/voucherd/voucherd/service/outbox
            - github.com/voucherd/voucherd/service/stage
          deny:
            - {pkg: github.com/voucherd/voucherd/provider, desc: docs/code/architecture.md lists what each subject may use}
            - {pkg: github.com/voucherd/voucherd/repository, desc: docs/code/architecture.md lists what each subject may use}
            - {pkg: github.com/voucherd/voucherd/service, desc: docs/code/architecture.md lists what each subject may use}
        service-outbox:
          list-mode: lax
          files: ["${config-path}/service/outbox/**", "!$test"]
          allow:
            - github.com/voucherd/voucherd/repository/outbox
            - github.com/voucherd/voucherd/service/stage
          deny:
            - {pkg: github.com/voucherd/voucherd/provider, desc: docs/code/architecture.md lists what each subject may use}
            - {pkg: github.com/voucherd/voucherd/repository, desc: docs/code/architecture.md lists what each subject may use}
            - {pkg: github.com/voucherd/voucherd/service, desc: docs/code/architecture.md lists what each subject may use}
        service-message:
          list-mode: lax
          files: ["${config-path}/service/message/**", "!$test"]
          allow:
            - github.com/voucherd/voucherd/provider/sms
            - github.com/voucherd/voucherd/repository/message
            - github.com/voucherd/voucherd/repository/outbox
            - github.com/voucherd/voucherd/repository/ratelimit
            - github.com/voucherd/voucherd/repository/sale
            - github.com/voucherd/voucherd/repository/sqldb
            - github.com/voucherd/voucherd/service/account
            - github.com/voucherd/voucherd/service/order
            - github.com/voucherd/voucherd/service/outbox
            - github.com/voucherd/voucherd/service/shop
            - github.com/voucherd/voucherd/service/stage
          deny:
            - {pkg: github.com/voucherd/voucherd/provider, desc: docs/code/architecture.md lists what each subject may use}
            - {pkg: github.com/voucherd/voucherd/repository, desc: docs/code/architecture.md lists what each subject may use}
            - {pkg: github.com/voucherd/voucherd/service, desc: docs/code/architecture.md lists what each subject may use}
        service-report:
          list-mode: lax
          files: ["${config-path}/service/report/**", "!$test"]
          allow:
            - github.com/voucherd/voucherd/repository/changelog
            - github.com/voucherd/voucherd/repository/order
            - github.com/voucherd/voucherd/repository/report
            - github.com/voucherd/voucherd/repository/shop
            - github.com/voucherd/voucherd/service/account
            - github.com/voucherd/voucherd/service/payment
          deny:
            - {pkg: github.com/voucherd/voucherd/provider, desc: docs/code/architecture.md lists what each subject may use}
            - {pkg: github.com/voucherd/voucherd/repository, desc: docs/code/architecture.md lists what each subject may use}
            - {pkg: github.com/voucherd/voucherd/service, desc: docs/code/architecture.md lists what each subject may use}
        service-community:
          list-mode: lax
          files: ["${config-path}/service/community/**", "!$test"]
          allow:
            - github.com/voucherd/voucherd/repository/community
            - github.com/voucherd/voucherd/repository/ratelimit
            - github.com/voucherd/voucherd/repository/sqldb
            - github.com/voucherd/voucherd/service/account
            - github.com/voucherd/voucherd/service/changelog
          deny:
            - {pkg: github.com/voucherd/voucherd/provider, desc: docs/code/architecture.md lists what each subject may use}
            - {pkg: github.com/voucherd/voucherd/repository, desc: docs/code/architecture.md lists what each subject may use}
            - {pkg: github.com/voucherd/voucherd/service, desc: docs/code/architecture.md lists what each subject may use}
        service-ending:
          list-mode: lax
          files: ["${config-path}/service/ending/**", "!$test"]
          allow:
            - github.com/voucherd/voucherd/repository/ending
            - github.com/voucherd/voucherd/repository/outbox
            - github.com/voucherd/voucherd/repository/sqldb
            - github.com/voucherd/voucherd/service/order
            - github.com/voucherd/voucherd/service/outbox
            - github.com/voucherd/voucherd/service/shop
          deny:
            - {pkg: github.com/voucherd/voucherd/provider, desc: docs/code/architecture.md lists what each subject may use}
            - {pkg: github.com/voucherd/voucherd/repository, desc: docs/code/architecture.md lists what each subject may use}
            - {pkg: github.com/voucherd/voucherd/service, desc: docs/code/architecture.md lists what each subject may use}
        service-removal:
          list-mode: lax
          files: ["${config-path}/service/removal/**", "!$test"]
          allow:
            - github.com/voucherd/voucherd/repository/outbox
            - github.com/voucherd/voucherd/repository/sqldb
            - github.com/voucherd/voucherd/service/account
            - github.com/voucherd/voucherd/service/order
            - github.com/voucherd/voucherd/service/outbox
            - github.com/voucherd/voucherd/service/shop
          deny:
            - {pkg: github.com/voucherd/voucherd/provider, desc: docs/code/architecture.md lists what each subject may use}
            - {pkg: github.com/voucherd/voucherd/repository, desc: docs/code/architecture.md lists what each subject may use}
            - {pkg: github.com/voucherd/voucherd/service, desc: docs/code/architecture.md lists what each subject may use}
        service-webhook:
          list-mode: lax
          files: ["${config-path}/service/webhook/**", "!$test"]
          allow:
            - github.com/voucherd/voucherd/provider/webhook
            - github.com/voucherd/voucherd/service/outbox
          deny:
            - {pkg: github.com/voucherd/voucherd/provider, desc: docs/code/architecture.md lists what each subject may use}
            - {pkg: github.com/voucherd/voucherd/repository, desc: docs/code/architecture.md lists what each subject may use}
            - {pkg: github.com/voucherd/voucherd/service, desc: docs/code/architecture.md lists what each subject may use}
        service-others:
          list-mode: lax
          files: ["${config-path}/service/**", "!${config-path}/service/access/**", "!${config-path}/service/account/**", "!${config-path}/service/shop/**", "!${config-path}/service/sale/**", "!${config-path}/service/order/**", "!${config-path}/service/outbox/**", "!${config-path}/service/payment/**", "!${config-path}/service/report/**", "!${config-path}/service/community/**", "!${config-path}/service/message/**", "!${config-path}/service/ending/**", "!${config-path}/service/removal/**", "!${config-path}/service/webhook/**", "!$test"]
          allow:
            - github.com/voucherd/voucherd/repository$
            - github.com/voucherd/voucherd/repository/changelog
            - github.com/voucherd/voucherd/repository/idempotency
            - github.com/voucherd/voucherd/repository/ratelimit
            - github.com/voucherd/voucherd/repository/sqldb
          deny:
            - {pkg: github.com/voucherd/voucherd/provider, desc: a new subject needs a rule of its own here}
            - {pkg: github.com/voucherd/voucherd/repository, desc: a new subject needs a rule of its own here}
            - {pkg: github.com/voucherd/voucherd/service, desc: a new subject needs a rule of its own here}
        repository-subjects:
          list-mode: lax
          files: ["${config-path}/repository/**", "!${config-path}/repository/sale/**", "!$test"]
          allow:
            - github.com/voucherd/voucherd/repository/cache
            - github.com/voucherd/voucherd/repository/notice
            - github.com/voucherd/voucherd/repository/sqldb
          deny:
            - {pkg: github.com/voucherd/voucherd/repository, desc: repositories share only the connections and the notices}
        repository-sale:
          list-mode: lax
          files: ["${config-path}/repository/sale/**", "!$test"]
          allow:
            - github.com/voucherd/voucherd/repository/cache
            - github.com/voucherd/voucherd/repository/notice
            - github.com/voucherd/voucherd/repository/order
            - github.com/voucherd/voucherd/repository/sqldb
          deny:
            - {pkg: github.com/voucherd/voucherd/repository, desc: repositories share only the connections and the notices}

        # Each library stays in the package whose job it does.
        gin:
          files: [$all, "!$test", "!${config-path}/e2e/**", "!${config-path}/handler/**"]
          deny:
            - pkg: github.com/gin-gonic
              desc: Gin belongs in handler
            - pkg: github.com/gin-contrib
              desc: Gin belongs in handler
        gorm:
          files: [$all, "!$test", "!${config-path}/e2e/**", "!${config-path}/repository/**"]
          deny:
            - pkg: gorm.io
              desc: GORM belongs in repository
            - pkg: github.com/libtnb/sqlite
              desc: GORM belongs in repository
        go-redis:
          files: [$all, "!$test", "!${config-path}/e2e/**", "!${config-path}/repository/**", "!${config-path}/pkg/idworker/**"]
          deny:
            - pkg: github.com/redis/go-redis
              desc: go-redis belongs in repository and pkg/idworker
        miniredis:
          files: [$all, "!$test", "!${config-path}/e2e/**", "!${config-path}/repository/cache/**"]
          deny:
            - pkg: github.com/alicebob/miniredis
              desc: the embedded Redis belongs in repository/cache
        goose:
          files: [$all, "!$test", "!${config-path}/e2e/**", "!${config-path}/migrations/**"]
          deny:
            - pkg: github.com/pressly/goose
              desc: goose belongs in migrations
        viper:
          files: [$all, "!$test", "!${config-path}/e2e/**", "!${config-path}/config/**"]
          deny:
            - pkg: github.com/spf13/viper
              desc: viper belongs in config

formatters:
  enable:
    - gofmt
    - goimports

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

run:
  allow-parallel-runners: true
