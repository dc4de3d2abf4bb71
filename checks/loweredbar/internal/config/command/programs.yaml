# The programs that check code.
#
#   calls:   the words that start the command; "a|b" is either
#   as:      the name under which its flags are known, if not the first word
#   needs:   one of these arguments makes it a check
#   unless:  with one of these it is no check
#   covers:  programs whose work it does too
#   rule:    the rule under which another linter does its work
#   paths:   false if its operands are not the paths that it checks

test:
  - {calls: [pytest, py.test], as: pytest, unless: --fixtures --markers --cache-show, covers: unittest nosetests}
  - {calls: [unittest, manage.py test, django-admin test, django test, nose2], as: unittest, paths: false}
  - {calls: [jest, react-scripts test, craco test], as: jest, unless: --watch --watchAll}
  - {calls: [vitest run, vitest], unless: bench watch dev --ui list}
  - {calls: [mocha, _mocha], as: mocha}
  - {calls: [ava, tap, tape, uvu, jasmine, karma start, ng test, borp, bats, ctest, nosetests, behave, cucumber, cucumber-js, rstest, web-test-runner, wtr, testem, qunit]}
  - {calls: [node, tsx], as: node, needs: --test}
  - {calls: [bun test, deno test, "vp|aegir|ember|stencil|rye test", playwright test, cypress run, swift test, mix test, flutter test, dart test]}
  - {calls: [go test, richgo test, gotestsum, ginkgo], as: go}
  - {calls: ["cargo|cross test", cargo nextest run, cargo miri test, cargo hack test, cargo llvm-cov nextest, cargo llvm-cov, cargo tarpaulin, wasm-pack test], as: cargo-test, unless: clean show-env}
  - {calls: [dotnet test], paths: false}
  - {calls: ["bazel|bazelisk test|coverage"], as: bazel}
  - {calls: [sbt, xcodebuild, mill, lein, meson, cabal, stack, zig], needs: test +test test-without-building, paths: false}
  - {calls: [rspec, rails test, minitest]}
  - {calls: [phpunit, simple-phpunit, pest, paratest, artisan test], as: phpunit}
  - {calls: [codecept run, behat, phpspec run]}
coverage:
  - {calls: [nyc check-coverage, c8 check-coverage], as: nyc, paths: false}
  - {calls: [diff-cover, go-test-coverage, stryker run, infection, mutmut run, cargo mutants], paths: false}
  - {calls: ["coverage report|xml|json|html"], paths: false}
types:
  - {calls: [tsc, tsgo], as: tsc, paths: false, unless: --watch -w --init --emitDeclarationOnly --clean --listFilesOnly --showConfig --dry}
  - {calls: [vue-tsc], covers: tsc, paths: false}
  - {calls: [mypy, pyright, basedpyright, ty check, pyre check, pytype, pyrefly check]}
  - {calls: [svelte-check, astro check, "nuxt|nuxi typecheck", tstyche, glint, zuban check, flow check, tsd, type-coverage, deno check, srb tc, steep check, psalm], paths: false}
  - {calls: ["phpstan analyse|analyze", phpstan]}
  - {calls: [cargo check, cargo hack check], as: cargo-check, paths: false}
lint:
  - {calls: [eslint, next lint], as: eslint, unless: --print-config --env-info --inspect-config, covers: tslint standard}
  - {calls: [oxlint, xo, standard, ts-standard, semistandard, "expo|vp|vue-cli-service|aegir|rye lint", rslint, tslint, stylelint, ng lint, deno lint, knip, publint, attw, markdownlint, markdownlint-cli2]}
  - {calls: ["biome check|ci|lint", "ultracite check|lint", vp check, gts lint, gts check], covers: eslint prettier}
  - {calls: [hatch fmt], as: hatch-fmt, needs: --check, covers: ruff ruff-format black flake8 isort, paths: false}
  - {calls: [ruff check, ruff], unless: format --show-files --show-settings, covers: flake8 pycodestyle pyflakes isort pydocstyle}
  - {calls: [flake8], covers: pycodestyle pyflakes}
  - {calls: [pylint], rule: PLE}
  - {calls: [pycodestyle, pyflakes, pydocstyle, interrogate, vulture, xenon, lint-imports]}
  - {calls: [sphinx-build], needs: -W --fail-on-warning, paths: false}
  - {calls: [golangci-lint run], covers: go-vet staticcheck golint errcheck revive ineffassign gofmt}
  - {calls: [go vet], as: go-vet}
  - {calls: [staticcheck, golint, revive, errcheck, ineffassign, "buf lint|breaking"]}
  - {calls: [cargo clippy, cargo hack clippy], as: cargo-clippy, covers: cargo-check, paths: false}
  - {calls: [cargo semver-checks], as: cargo-semver-checks, paths: false}
  - {calls: [rubocop, standardrb, reek, phpcs, phpmd, ktlint, detekt, swiftlint, "dart|flutter analyze", clang-tidy, cppcheck]}
  - {calls: [shellcheck, hadolint, yamllint, actionlint, tflint, sonar-scanner], paths: false}
  - {calls: [gcc, clang, cc, g++, clang++], as: cc, needs: -Werror, paths: false}
format:
  - {calls: [prettier, oxfmt], needs: --check -c --list-different -l, paths: false}
  - {calls: [black, isort], needs: --check --check-only -c, paths: false}
  - {calls: [ruff format], as: ruff-format, needs: --check --diff, covers: black, paths: false}
  - {calls: [cargo fmt, rustfmt], as: rustfmt, needs: --check, paths: false}
  - {calls: [gofmt, gofumpt, goimports], as: gofmt, needs: -l -d, unless: -w, paths: false}
  - {calls: [dotnet format], as: dotnet-format, needs: --verify-no-changes, paths: false}
  - {calls: [php-cs-fixer, pint, clang-format], needs: --dry-run --test check, paths: false}
  - {calls: [git diff], as: git-diff, needs: --exit-code --quiet, paths: false}
  - {calls: [go mod tidy], as: git-diff, needs: -diff, paths: false}
  - {calls: [biome format], as: biome-format, unless: --write --fix, covers: prettier, paths: false}
  - {calls: [golangci-lint fmt], as: golangci-fmt, needs: --diff -d, covers: gofmt, paths: false}
  - {calls: [deno fmt, terraform fmt, dprint], as: fmt, needs: --check -check check, paths: false}
audit:
  - {calls: ["npm|pnpm|yarn|bun audit", yarn npm audit], as: npm-audit, unless: fix, paths: false}
  - {calls: ["cargo audit|deny"], as: cargo-audit, paths: false}
  - {calls: [bundle audit, bundle-audit, bundler-audit], as: bundler-audit, paths: false}
  - {calls: [bandit], rule: S}
  - {calls: [gosec], rule: gosec}
  - {calls: [govulncheck]}
  - {calls: [audit-ci, pip-audit, "safety check|scan", snyk test, trivy, grype, osv-scanner, semgrep, gitleaks, trufflehog, brakeman,
      composer audit, checkov, tfsec, zizmor, codeql, dependency-review-action], paths: false}
size:
  - {calls: [size-limit, bundlesize, bundlewatch, "lhci autorun|assert"], paths: false}
build:
  - {calls: ["go|vite|next|nuxt|swift build", webpack], as: build, paths: false}
  - {calls: [cargo build], as: cargo-build, paths: false}
  - {calls: [git status], as: git-status, needs: --porcelain, covers: git-diff, paths: false}
  - {calls: [dotnet build], paths: false}
  - {calls: [cargo doc], as: cargo-doc, paths: false}
