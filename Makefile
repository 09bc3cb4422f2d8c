EXAMPLES := $(filter-out web,$(patsubst examples/%/main.go,%,$(wildcard examples/*/main.go)))
TARGETS  := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64 js/wasm
BENCH    ?= .

# ./... leaves out runtime/cogent, which is a module of its own.
.PHONY: demo setup test web bench lint

# Renders each example to out/<name>.png. It opens no window, so it needs no C compiler.
demo: export CGO_ENABLED = 0
demo: setup
	go generate ./...
	@mkdir -p out
	@set -e; for name in $(EXAMPLES); do \
		echo go run ./examples/$$name -o out/$$name.png; \
		go run ./examples/$$name -o out/$$name.png; \
	done

# Installs wgpu-native and a Vulkan driver, where they are missing.
setup:
	@scripts/setup.sh gpu

# The native driver calls C one way with cgo and another without, so it is tested in both.
test:
	@scripts/setup.sh gpu tests
	go test ./...
	CGO_ENABLED=0 go test ./runtime/native/...
	go test -race -skip InBrowser ./runtime/...

# Serves the examples to a browser, on loopback.
web:
	CGO_ENABLED=0 go run ./examples/web

# BENCH picks benchmarks by a regular expression.
bench:
	@scripts/setup.sh gpu tests
	go test -p 1 -run '^$$' -bench '$(BENCH)' -benchmem ./...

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
