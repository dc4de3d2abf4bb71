ARG BUILD_IMAGE=golang:1.26-bookworm
ARG NODE_IMAGE=node:24-bookworm-slim
ARG BUN_IMAGE=oven/bun:1.3.11-slim
ARG BASE_IMAGE=debian:bookworm-slim

FROM ${BUILD_IMAGE} AS build
WORKDIR /src
COPY go.mod go.sum ./
COPY cmd cmd
COPY checks checks
COPY gate gate
ARG RELEASE=
ARG COMMIT=
RUN go build -ldflags "-s -w -X main.release=${RELEASE} -X main.commit=${COMMIT}" -o /out/gauntlet ./cmd/gauntlet \
 && cp -R /usr/local/go /out/go \
 && rm -rf /out/go/api /out/go/doc /out/go/test \
 && find /out/go/src -name testdata -type d -prune -exec rm -rf {} +

FROM ${NODE_IMAGE} AS node
FROM ${BUN_IMAGE} AS bun

# The runner gives a container none of its toolchains, so the usual ones are here.
FROM ${BASE_IMAGE}
# Fonts decide how wide text is. Liberation has the metrics of Arial, Times and Courier.
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
      bash ca-certificates chromium-headless-shell curl fonts-liberation fonts-noto-color-emoji git make \
      python-is-python3 python3 python3-pip python3-venv tini \
 && rm -rf /var/lib/apt/lists/* /var/cache/apt/* /usr/share/doc/* /usr/share/man/* /usr/share/locale/*
COPY --from=node /usr/local/bin/node /usr/local/bin/node
COPY --from=node /usr/local/lib/node_modules/npm /usr/local/lib/node_modules/npm
COPY --from=bun /usr/local/bin/bun /usr/local/bin/bun
COPY --from=build /out/go /usr/local/go
RUN ln -s ../lib/node_modules/npm/bin/npm-cli.js /usr/local/bin/npm \
 && ln -s ../lib/node_modules/npm/bin/npx-cli.js /usr/local/bin/npx \
 && ln -s bun /usr/local/bin/bunx \
 && groupadd --gid 20000 change \
 && useradd --uid 20000 --gid 20000 --home-dir /opt/change --create-home change
COPY --from=build /out/gauntlet /usr/local/bin/gauntlet

# The gate stays root, as the runner requires, and runs the change's code as the
# user "change". What that user installs comes last in PATH, so that it cannot
# stand in for a program that the gate runs.
ENV GAUNTLET_RUN_AS=20000:20000 \
    CHROME_BIN=/usr/bin/chromium-headless-shell \
    LANG=C.UTF-8 \
    GOBIN=/opt/change/bin \
    NPM_CONFIG_PREFIX=/opt/change \
    PYTHONUSERBASE=/opt/change \
    PIP_BREAK_SYSTEM_PACKAGES=1 \
    PATH=/usr/local/go/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin:/opt/change/bin

# The runner starts a container with no init to reap orphans.
ENTRYPOINT ["/usr/bin/tini", "--", "/usr/local/bin/gauntlet"]
CMD ["action"]
