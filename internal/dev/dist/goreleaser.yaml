# What make dist builds. The command beside this file fills in the targets and the output folder,
# and writes the manifests and licences that are packed to the folder in $STAGE.
version: 2
project_name: leanbrowser-mcp

snapshot:
  version_template: '{{ .Env.VERSION }}'

builds:
  - main: ./cmd/leanbrowser-mcp
    env: [CGO_ENABLED=0]
    mod_timestamp: '946684800'
    flags: [-trimpath, -buildvcs=false]
    ldflags: ['-s -w -X {{ .ModulePath }}/internal/base/version.stamped=v{{ .Version }}']

archives:
  - id: archive
    name_template: '{{ .ProjectName }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}'
    wrap_in_directory: true
    format_overrides: [{goos: windows, formats: [zip]}]
    # One time and owner for every member, so that the same source gives the same checksums.
    builds_info: &program {mtime: '2000-01-01T00:00:00Z', owner: root, group: root, mode: 0o755}
    files:
      - {src: README.md, info: &plain {mtime: '2000-01-01T00:00:00Z', owner: root, group: root, mode: 0o644}}
      - &licence {src: LICENSE, info: *plain}
      - &others {src: '{{ .Env.STAGE }}/{{ .Os }}_{{ .Arch }}/THIRD-PARTY-LICENSES', strip_parent: true, info: *plain}
      - {src: 'docs/*.*', info: *plain}
      # With these, the unpacked folder is a plugin that runs its own binary.
      - {src: 'skills/**/*', info: *plain}
      - {src: 'agents/*', info: *plain}
      - {src: '.claude-plugin/marketplace.json', info: *plain}
      - {src: '{{ .Env.STAGE }}/{{ .Os }}_{{ .Arch }}/claude/*', dst: .claude-plugin, strip_parent: true, info: *plain}
      - {src: '{{ .Env.STAGE }}/{{ .Os }}_{{ .Arch }}/codex/*', dst: .codex-plugin, strip_parent: true, info: *plain}

  # GoReleaser adds .zip to the name, which is taken off again.
  - id: bundle
    name_template: '{{ .ProjectName }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}.mcpb'
    formats: [zip]
    builds_info: *program
    files:
      - {src: '{{ .Env.STAGE }}/{{ .Os }}_{{ .Arch }}/manifest.json', strip_parent: true, info: *plain}
      - *licence
      - *others

  # Only GoReleaser Pro knows npm, but a package is no more than this archive.
  - id: npm-binary
    name_template: '{{ .ProjectName }}-{{ replace .Os "windows" "win32" }}-{{ replace .Arch "amd64" "x64" }}-{{ .Version }}'
    formats: [tgz]
    wrap_in_directory: package
    builds_info: *program
    files:
      - {src: '{{ .Env.STAGE }}/{{ .Os }}_{{ .Arch }}/package.json', strip_parent: true, info: *plain}
      - *licence
      - *others

  - id: npm
    meta: true
    name_template: '{{ .ProjectName }}-{{ .Version }}'
    formats: [tgz]
    wrap_in_directory: package
    files:
      - {src: '{{ .Env.STAGE }}/package.json', strip_parent: true, info: *plain}
      - {src: internal/dev/dist/launcher.cjs, strip_parent: true, info: *program}
      - {src: README.md, info: *plain}
      - *licence

checksum:
  name_template: checksums.txt

# A formula and not a cask, whose unsigned binary macOS would quarantine.
brews:
  - ids: [archive]
    repository: {owner: leanbrowser, name: homebrew-tap}
    description: Real Chrome for agents, with short replies and exact actions
    homepage: 'https://{{ .ModulePath }}'
    license: MIT
    url_template: 'https://{{ .ModulePath }}/releases/download/v{{ .Version }}/{{ .ArtifactName }}'
    test: assert_match version.to_s, shell_output("#{bin}/leanbrowser-mcp version")
    caveats: It needs Chrome, Chromium, Edge or Brave. To add it to your agents, run leanbrowser-mcp install
