version: "2"

run:
  allow-serial-runners: true

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - gocognit
    - gocritic
    - intrange
    - makezero
    - misspell
    - nilnesserr
    - nolintlint
    - nosprintfhostport
    - reassign
    - revive
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    # The import order of docs/architecture.md. Each rule names a layer, and the folders that may not import it
    # or, after a "!", the only ones that may.
    depguard:
      rules:
        cli:
          files: ["!${base-path}/cmd/**"]
          deny:
            - pkg: github.com/leanbrowser/leanbrowser-mcp/internal/cli
        mcp:
          files: ["!${base-path}/internal/cli/**"]
          deny:
            - pkg: github.com/leanbrowser/leanbrowser-mcp/mcp
        serve:
          files: ["!${base-path}/mcp/**", "!${base-path}/internal/{cli,serve}/**"]
          deny:
            - pkg: github.com/leanbrowser/leanbrowser-mcp/internal/serve
        app:
          files: ["!${base-path}/internal/{cli,serve}/**"]
          deny:
            - pkg: github.com/leanbrowser/leanbrowser-mcp/internal/app
        goal:
          files: ["!${base-path}/internal/{cli,serve,app,goal}/**"]
          deny:
            - pkg: github.com/leanbrowser/leanbrowser-mcp/internal/goal
        replay:
          files: ["!${base-path}/internal/{cli,serve,app,goal,replay}/**"]
          deny:
            - pkg: github.com/leanbrowser/leanbrowser-mcp/internal/replay
        reader:
          files: ["!${base-path}/internal/{cli,serve,app,goal,replay,reader}/**"]
          deny:
            - pkg: github.com/leanbrowser/leanbrowser-mcp/internal/reader
        services:
          files: ["!${base-path}/internal/{cli,serve,app,goal,replay,reader,login,costs,setup,debug,search,watch}/**"]
          deny:
            - pkg: github.com/leanbrowser/leanbrowser-mcp/internal/watch
            - pkg: github.com/leanbrowser/leanbrowser-mcp/internal/login
            - pkg: github.com/leanbrowser/leanbrowser-mcp/internal/costs
            - pkg: github.com/leanbrowser/leanbrowser-mcp/internal/setup
            - pkg: github.com/leanbrowser/leanbrowser-mcp/internal/debug
            - pkg: github.com/leanbrowser/leanbrowser-mcp/internal/search
        person:
          files: ["${base-path}/{browser,snapshot,receipts,policy}/**", "${base-path}/internal/{tools,engine,base}/**"]
          deny:
            - pkg: github.com/leanbrowser/leanbrowser-mcp/internal/person
        tools:
          files: ["${base-path}/{browser,snapshot,receipts,policy}/**", "${base-path}/internal/{engine,base}/**"]
          deny:
            - pkg: github.com/leanbrowser/leanbrowser-mcp/internal/tools
        browser:
          files: ["${base-path}/{snapshot,receipts,policy}/**", "${base-path}/internal/{engine,base}/**"]
          deny:
            - pkg: github.com/leanbrowser/leanbrowser-mcp/browser
        engine:
          files: ["${base-path}/{snapshot,receipts,policy}/**", "${base-path}/internal/base/**"]
          deny:
            - pkg: github.com/leanbrowser/leanbrowser-mcp/internal/engine
        pure:
          files: ["${base-path}/internal/base/**"]
          deny:
            - pkg: github.com/leanbrowser/leanbrowser-mcp/snapshot
            - pkg: github.com/leanbrowser/leanbrowser-mcp/receipts
            - pkg: github.com/leanbrowser/leanbrowser-mcp/policy
        dev:
          files: ["$all"]
          deny:
            - pkg: github.com/leanbrowser/leanbrowser-mcp/internal/dev
    gocognit:
      min-complexity: 20
    gocritic:
      disabled-checks: [ifElseChain, singleCaseSwitch]
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: context-keys-type
        - name: dot-imports
        - name: error-naming
        - name: error-return
        - name: exported
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: superfluous-else
        - name: var-naming
  exclusions:
    presets:
      - std-error-handling # Close, Flush, Print and Remove
    rules:
      # Only the public packages must document every exported name.
      - path: (^|/)(internal|cmd|bench|e2e)/
        linters: [revive]
        text: "^exported:"
      # Tests and the developers' tools stand outside the import order.
      - path: _test\.go$|(^|/)(internal/dev|bench|e2e)/
        linters: [depguard]
      # A test's cases stand side by side in one function.
      - path: _test\.go$
        linters: [gocognit]
      # A test's handler has no use for the error of a write to its client.
      - path: _test\.go$
        linters: [errcheck]
        source: (\bw\.Write|io\.WriteString|io\.Copy)\(

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
