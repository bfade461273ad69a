# Each target installs what it needs: system programs through scripts/ensure.sh,
# everything else into .cache/.

BIN := bin/leanbrowser-mcp
GOLANGCI_VERSION := 2.12.2
ACTIONLINT_VERSION := 1.7.7
GORELEASER_VERSION := 2.11.2
GORELEASER := .cache/goreleaser-$(GORELEASER_VERSION)/bin/goreleaser
GOLANGCI := .cache/golangci-lint-$(GOLANGCI_VERSION)/bin/golangci-lint
ACTIONLINT := .cache/actionlint-$(ACTIONLINT_VERSION)/actionlint
TAGS := apps,widgets
# The tests of e2e that take the binary through each main job.
TOUR := Demo|TheDocs
MODEL := SmolLM2-1.7B-Instruct
PORT := 3000

.PHONY: build dist demo shop test test-browser test-e2e test-long test-tokens test-widgets test-apps bench judge-figures docs recording lint lint-go lint-js lint-sh lint-workflows lint-cross

build:
	CGO_ENABLED=0 go build -trimpath -o $(BIN) ./cmd/leanbrowser-mcp

dist: $(GORELEASER)
	go run ./internal/dev/dist -goreleaser $(GORELEASER) $(DIST_FLAGS)

demo: build
	@scripts/ensure.sh chrome
	go run ./internal/dev/demo $(BIN)

# The site of the docs' examples.
shop:
	@go run ./internal/dev/demo -shop 127.0.0.1:$(PORT)

# The PDF reader and e2e go without the race detector: it would have PDFium compile for minutes, and the binary built and run twice over.
test:
	@scripts/ensure.sh chrome cc display
	go test -vet=off -short ./internal/engine/extract/pdf
	CGO_ENABLED=1 go test -race -vet=off -parallel 4 -short -timeout 20m $$(go list -f '{{if or .TestGoFiles .XTestGoFiles}}{{.ImportPath}}{{end}}' ./... | grep -v -e '/e2e$$' -e '/browser$$' -e '/pdf$$')
	go test -vet=off -parallel 4 -short ./e2e -run '$(TOUR)'

test-browser:
	@scripts/ensure.sh chrome cc display
	CGO_ENABLED=1 go test -race -vet=off -parallel 4 -short -timeout 20m ./browser

test-e2e:
	@scripts/ensure.sh chrome display
	go test -vet=off -parallel 4 -short -timeout 20m ./e2e -skip '$(TOUR)'

test-long:
	@scripts/ensure.sh display
	CGO_ENABLED=1 go test -race -parallel 4 -timeout 60m ./...

test-tokens:
	@scripts/ensure.sh chrome
	cd bench && go test ./...

test-widgets:
	@scripts/ensure.sh chrome
	@scripts/npm-install.sh testdata/widgets .cache/widgets
	@scripts/npm-install.sh testdata/components .cache/components
	go test -vet=off -parallel 3 -timeout 20m -tags widgets ./e2e ./browser -run Widget

test-apps:
	@scripts/ensure.sh chrome keyring display
	@scripts/install-apps.sh
	@scripts/install-hosts.sh
	@scripts/install-grid.sh
	@scripts/install-searx.sh
	@scripts/install-model.sh SmolLM2-135M-Instruct
	@scripts/install-llama.sh
	@scripts/install-lighthouse.sh
	@scripts/npm-install.sh testdata/vite .cache/vite
	@scripts/npm-install.sh testdata/import .cache/import
	@scripts/install-wine.sh
	@scripts/install-healing.sh
	@scripts/install-manuals.sh
	go test -tags apps ./internal/dev/testapps -count=1
	go test -tags apps ./browser -run Manuals -count=1 -v
	go test -tags apps ./e2e -run App -count=1 -v -timeout 90m

BENCH_HAS_TASKS = $(if $(findstring -only,$(BENCH_FLAGS))$(findstring -pages,$(BENCH_FLAGS)),$(findstring tasks,$(BENCH_FLAGS)),all)

bench: build
	@scripts/ensure.sh chrome
	@scripts/npm-install.sh bench/peers .cache/bench
	@$(if $(findstring -pages,$(BENCH_FLAGS)),,bench/fetch-pages.sh .cache/bench/pages)
	@$(if $(BENCH_HAS_TASKS),scripts/install-apps.sh gitea jupyterlab dokuwiki)
	cd bench && go run . -binary ../$(BIN) $(BENCH_FLAGS)

# MODEL is a SmolLM2 model to convert, or the full path of a .gguf file.
judge-figures:
	@scripts/ensure.sh chrome
	@scripts/install-apps.sh gitea
	@$(if $(filter %.gguf,$(MODEL)),scripts/install-llama.sh,scripts/install-model.sh $(MODEL))
	go test -tags apps ./e2e -run JudgeFigures -count=1 -v -timeout 0 -model '$(if $(filter %.gguf,$(MODEL)),$(MODEL),../.cache/models/$(MODEL).gguf)'

docs:
	go test ./internal/tools -run TestToolDocs -update

# --record overwrites nothing, so the old one goes first.
recording: build
	@scripts/ensure.sh chrome
	rm -f docs/demo.gif
	go run ./internal/dev/demo -record docs/demo.gif $(BIN)

lint: lint-go lint-js lint-sh lint-workflows

lint-go: $(GOLANGCI)
	scripts/lint-go.sh $(GOLANGCI) $(TAGS)

lint-js:
	@scripts/npm-install.sh scripts/lint .cache/lint
	.cache/lint/node_modules/.bin/tsc -p scripts/lint
	.cache/lint/node_modules/.bin/oxlint --deny-warnings internal

lint-sh:
	@scripts/ensure.sh shellcheck
	shellcheck -x .ci/run scripts/*.sh bench/*.sh

lint-workflows: $(ACTIONLINT)
	$(ACTIONLINT) .github/workflows/*.yml

# Unoptimised, which takes a third less time and finds the same errors.
lint-cross:
	CGO_ENABLED=0 GOOS=darwin GOARCH=arm64 go build -gcflags='all=-N -l -dwarf=false' ./...
	CGO_ENABLED=0 GOOS=windows GOARCH=amd64 go build -gcflags='all=-N -l -dwarf=false' ./...

# conda-forge's build spares minutes of compiling.
$(GOLANGCI):
	micromamba create -q -y -p "$(CURDIR)/$(dir $(@D))" --override-channels -c conda-forge golangci-lint=$(GOLANGCI_VERSION) 2>/dev/null || \
		GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(GOLANGCI_VERSION)

$(ACTIONLINT):
	GOBIN="$(CURDIR)/$(@D)" go install github.com/rhysd/actionlint/cmd/actionlint@v$(ACTIONLINT_VERSION)

$(GORELEASER):
	micromamba create -q -y -p "$(CURDIR)/$(dir $(@D))" --override-channels -c conda-forge goreleaser=$(GORELEASER_VERSION) 2>/dev/null || \
		GOBIN="$(CURDIR)/$(@D)" go install github.com/goreleaser/goreleaser/v2@v$(GORELEASER_VERSION)
