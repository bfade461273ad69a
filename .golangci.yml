version: "2"

run:
  allow-serial-runners: true

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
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
