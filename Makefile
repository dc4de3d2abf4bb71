# Tools that `.ci/install` fetches live here, so they need no root.
export PATH := $(CURDIR)/.tools/bin:$(PATH)

.PHONY: build demo demo-loop test lint bench docs dist image-test

build:
	@.ci/install go
	go build -ldflags "-X main.commit=$$(git rev-parse HEAD 2>/dev/null)" -o bin/gauntlet ./cmd/gauntlet

demo: build
	@.ci/install demo
	@testdata/demo/run.sh bin/gauntlet

demo-loop: build
	@testdata/demo/loop/run.sh bin/gauntlet

# Property tests are seeded, so that a failure can be repeated.
test:
	@.ci/install test
	RAPID_SEED=1 go test -timeout 20m ./...

lint:
	@.ci/install lint
	@unformatted=$$(gofmt -l $$(git ls-files --cached --others --exclude-standard "*.go")); test -z "$$unformatted" || { echo "run gofmt -w on: $$unformatted"; exit 1; }
	go build ./...
	go vet ./...
	golangci-lint run ./...
	actionlint

bench:
	@.ci/install test
	go test -p 1 -run '^$$' -bench . -benchtime 1x -timeout 60m ./...

# Rewrites the pages that are generated from the code.
docs:
	go test ./cmd/gauntlet -run TestGeneratedDocs -update

dist:
	@.ci/install go
	@.ci/dist

image-test:
	@.ci/install image
	@.ci/image-test
