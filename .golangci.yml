version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocritic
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
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      rules:
        # Imports point one way: main → app → handler → service → repository → model.
        # A lax rule's "allow" lists the exceptions to its "deny".
        main:
          list-mode: lax
          files: ["${config-path}/*.go", "!$test"]
          allow:
            - github.com/voucherd/voucherd/app
            - github.com/voucherd/voucherd/config
            - github.com/voucherd/voucherd/model
            - github.com/voucherd/voucherd/pkg
          deny:
            - pkg: github.com/voucherd/voucherd
              desc: main reaches the layers through app
        handler:
          list-mode: lax
          files: ["${config-path}/handler/**", "!$test"]
          allow:
            - github.com/voucherd/voucherd/config
            - github.com/voucherd/voucherd/handler
            - github.com/voucherd/voucherd/model
            - github.com/voucherd/voucherd/pkg
            - github.com/voucherd/voucherd/service
            - github.com/voucherd/voucherd/web
          deny:
            - pkg: github.com/voucherd/voucherd
              desc: a handler calls services
        service:
          list-mode: lax
          files: ["${config-path}/service/**", "!$test"]
          allow:
            - github.com/voucherd/voucherd/config
            - github.com/voucherd/voucherd/model
            - github.com/voucherd/voucherd/pkg
            - github.com/voucherd/voucherd/repository
            - github.com/voucherd/voucherd/service
          deny:
            - pkg: github.com/voucherd/voucherd
              desc: a service calls repositories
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
            - pkg: github.com/voucherd/voucherd
              desc: a repository knows no layer above it
        leaves:
          list-mode: lax
          files: ["${config-path}/config/**", "${config-path}/migrations/**", "${config-path}/model/**", "${config-path}/web/**", "!$test"]
          allow:
            - github.com/voucherd/voucherd/model
            - github.com/voucherd/voucherd/pkg
          deny:
            - pkg: github.com/voucherd/voucherd
              desc: this package lies below the layers
        pkg:
          list-mode: lax
          files: ["${config-path}/pkg/**", "!$test"]
          allow:
            - github.com/voucherd/voucherd/pkg/batch
          deny:
            - pkg: github.com/voucherd/voucherd
              desc: pkg is usable without the rest of the project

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
          files: [$all, "!$test", "!${config-path}/e2e/**", "!${config-path}/app/**"]
          deny:
            - pkg: github.com/alicebob/miniredis
              desc: the embedded Redis belongs in app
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
