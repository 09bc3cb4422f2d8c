EXAMPLES := $(filter-out web,$(patsubst examples/%/main.go,%,$(wildcard examples/*/main.go)))
TARGETS  := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64 js/wasm
BENCH    ?= .
QUICK    := ./reflect ./reflect/internal/lower ./emit/internal/model ./internal/plan ./runtime ./runtime/internal/... ./examples/recipes

# ./... leaves out runtime/cogent, which is a module of its own.
.PHONY: demo setup test quick web bench peers lint extension elsewhere firefox wine any-gpu

# Renders each example to out/<name>.png. It opens no window, so it needs no C compiler.
demo: export CGO_ENABLED = 0
demo: setup any-gpu
	go generate ./...
	@mkdir -p out
	@set -e; for name in $(EXAMPLES); do \
		echo go run ./examples/$$name -o out/$$name.png; \
		go run ./examples/$$name -o out/$$name.png; \
	done

# Installs wgpu-native and a Vulkan driver, where they are missing.
setup:
	@scripts/setup.sh gpu

# Without conda the only GPU may be Debian's lavapipe, whose fault in long loops does not touch these.
demo test quick: export WGSLGEN_ALLOW_FAULTY = 1
any-gpu:
	@echo "WGSLGEN_ALLOW_FAULTY=1: an old lavapipe is taken if there is no other GPU"

# The native driver calls C one way with cgo and another without, so it is tested in both.
test: any-gpu
	@scripts/setup.sh gpu tests
	go test ./...
	CGO_ENABLED=0 go test ./runtime/native/...
	go test -race -skip InBrowser ./runtime/...

# The front end, the planner and the runtime on a GPU, with no browser and fewer random cases.
quick: setup any-gpu
	go test -short -skip 'InBrowser|InChromium' $(QUICK)

# Tests the extension for VS Code, and packages it as editors/vscode/wgslgen.vsix.
extension:
	@scripts/setup.sh node
	cd editors/vscode && npm ci --no-audit --no-fund && npm test && npm run package

# The platforms that can run on Linux, but that CI leaves out.
elsewhere: firefox wine

# Runs the browser tests in Firefox, on the lavapipe of `make setup` if there is one.
firefox: export WGSLGEN_FIREFOX ?= firefox-esr
firefox:
	@scripts/setup.sh gpu firefox
	for driver in "$${XDG_CACHE_HOME:-$$HOME/.cache}"/wgslgen/lavapipe-*/share/vulkan/icd.d/*.json; do \
		[ ! -e "$$driver" ] || export VK_DRIVER_FILES="$$driver"; \
	done; \
	go test -p 1 -timeout 30m -run InBrowser ./...

# Runs the generator's tests for Windows, under Wine. That has no git and no symbolic links.
wine:
	@scripts/setup.sh wine
	scripts/wine.sh -p 1 -timeout 30m -skip 'TestGoGetTool|Symlink|TestScripts/folder' \
		./reflect/... ./emit ./emit/internal/model ./emit/internal/naming ./emit/internal/output ./testscripts \
		./internal/chart ./internal/diag ./internal/plan ./internal/project ./internal/wgpulib

# Serves the examples to a browser, on loopback.
web:
	CGO_ENABLED=0 go run ./examples/web

# BENCH picks benchmarks by a regular expression.
bench:
	@scripts/setup.sh gpu tests
	go test -p 1 -run '^$$' -bench '$(BENCH)' -benchmem ./...

# Measures a frame in Chromium beside three.js and Babylon.js, which it takes from npm.
peers:
	@scripts/setup.sh gpu tests
	cd runtime/browser/internal/peers && npm install --no-package-lock && npm run bundle
	go build -o .tools/wasmexec ./internal/browsertest/wasmexec
	GOOS=js GOARCH=wasm go test -exec '$(CURDIR)/.tools/wasmexec' ./runtime/browser/internal/peers -run '^$$' -bench . -benchtime 41x

# make itself does not search the new PATH, so env starts the linter.
lint: export PATH := $(CURDIR)/.tools:$(PATH)
lint:
	@scripts/setup.sh lint
	env golangci-lint run ./...
	GOOS=js GOARCH=wasm golangci-lint run ./...
	test -z "$$(gofmt -l runtime/cogent)"
	go vet ./...
	go vet -tags wayland ./runtime/window
	@set -e; for target in $(TARGETS); do \
		echo go vet ./... for $$target; \
		CGO_ENABLED=0 GOOS=$${target%/*} GOARCH=$${target#*/} go vet ./...; \
	done
