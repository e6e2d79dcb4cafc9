# docs/testing.md describes these targets. DIR narrows lint, format and unit to
# one folder: make lint DIR=internal/hub

SHELL := /bin/bash
DIR ?= .
export CGO_ENABLED = 0
# The commands are built with -trimpath. Without it here, every package would be compiled twice.
export GOFLAGS := $(shell go env GOFLAGS) -trimpath

ifeq ($(DIR),.)
GO_DIRS := . e2e
else
GO_DIRS := $(DIR)
endif

files = $(wildcard $(shell git ls-files --cached --others --exclude-standard $(DIR)))
go_files = $(filter %.go,$(files))
js_tests = $(filter %.test.mjs,$(files))
shell_files = $(filter %.sh .ci/% %/cloudcli-start,$(files))
staticcheck = $(shell go -C tools tool -n staticcheck)

# in_go_dirs runs a command on the packages under each of GO_DIRS.
in_go_dirs = $(if $(go_files),for dir in $(GO_DIRS); do (cd $$dir && $(1) ./...) || exit; done)

.PHONY: test quick tools system-packages pinned checks static-checks
.PHONY: lint lint-go lint-js lint-shell gofmt vet-macos format unit unit-js e2e bench dist

# The installs mostly wait for the network, so the checks run beside them.
test:
	$(MAKE) -j3 pinned checks
	$(MAKE) e2e

checks: system-packages static-checks
	$(MAKE) -j1 lint-shell unit

static-checks:
	$(MAKE) -j1 lint-js lint-go vet-macos

quick: gofmt lint-js unit-js
	go test -short ./$(DIR)/...

tools: pinned

system-packages:
	.ci/system-packages

# npm needs Python to build CloudCLI's native modules.
pinned: system-packages
	go -C e2e run ./pinned/prefetch

node_modules: package-lock.json
	npm ci --no-audit --no-fund
	touch $@

lint: lint-js lint-shell lint-go

gofmt:
	@$(if $(go_files),! gofmt -l $(go_files) | sed 's/$$/: not formatted; run "make format"/' | grep .)

lint-go: gofmt
	$(call in_go_dirs,go vet)
	$(call in_go_dirs,"$(staticcheck)")

vet-macos:
	$(call in_go_dirs,GOOS=darwin GOARCH=arm64 go vet)

lint-js: node_modules
	node_modules/.bin/biome check --error-on-warnings --no-errors-on-unmatched $(DIR)
ifeq ($(DIR),.)
	node_modules/.bin/tsc
else
	! node_modules/.bin/tsc | grep '^$(DIR)'
endif

lint-shell:
	$(if $(shell_files),shellcheck $(shell_files))

format: node_modules
	@$(if $(go_files),gofmt -w $(go_files))
	node_modules/.bin/biome check --write --no-errors-on-unmatched $(DIR)

# The race detector needs cgo.
unit: unit-js
	CGO_ENABLED=1 go test -race ./$(DIR)/...

unit-js:
	$(if $(js_tests),node --test --test-reporter=dot $(js_tests))

e2e:
	.ci/e2e

BENCH ?= .
bench:
	go -C e2e test -p 1 -run '^$$' -bench '$(BENCH)' -timeout 60m ./...

VERSION ?= $(shell git describe --tags --always --dirty)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
DIST ?= dist
dist:
	.ci/dist "$(DIST)" "$(VERSION)" $(PLATFORMS)
