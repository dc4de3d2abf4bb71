- tool: go test
  does: test
  programs: go gotestsum ginkgo
  cap: '--{rerun-fails,flake-attempts}=0'
  floor: '-count=1'
  strict: '-race'
  lax: '-short -update -c -n'
  enable: '-tags'
  filter: '-run -skip -list -exec -vet --{focus,skip-package,label-filter}'
- tool: golangci-lint
  does: lint
  programs: golangci-lint
  firstWins: true
  files: '.golangci.{json,toml,yaml,yml}'
  file: '-c>config --config'
  scope: path text source
  cap: '**.{gocyclo,gocognit}.min-complexity=30>* **.{nestif}.min-complexity=5>* **.{cyclop}.max-complexity=10>* **.{funlen}.lines=60>* **.{funlen}.statements=40>*
    **.{dupl}.threshold=150>* **.{lll}.line-length=120>* **.goconst.min-{len,occurrences}=3 **.nakedret.max-func-lines=30 **.gosec.{severity,confidence}=low'
  floor: 'run.issues-exit-code=1 --issues-exit-code=1'
  strict: 'run.tests=true --tests=true **.errcheck.check-* **.nolintlint.require-* **.govet.enable-all'
  lax: 'issues.new --{new,only-new-issues,fast,fast-only,no-config,disable-all}'
  enable: '{linters,formatters}.enable --enable -E>enable **.govet.enable>govet **.staticcheck.checks **.revive.rules.name>revive'
  disable: 'linters.disable --disable -D>disable {issues.exclude-rules,linters.exclusions.rules}.linters>disable **.{gosec}.excludes>*
    **.{govet,gocritic}.{disable,disabled-checks}>*'
  exclude: '{run.skip-dirs,run.skip-files,issues.exclude-dirs,issues.exclude-files,linters.exclusions.paths}>exclude --{skip-dirs,skip-files,exclude-dirs,exclude-files}>exclude'
  filter: 'issues.{exclude,new-from-rev,new-from-merge-base} --{new-from-rev,new-from-merge-base,enable-only} **.{errcheck}.exclude-functions>*'
  switch: 'linters.{default,disable-all,enable-all}'
  retired: deadcode varcheck structcheck golint maligned interfacer scopelint ifshort nosnakecase exhaustivestruct
    exportloopref execinquery gomnd goerr113 tenv gosimple stylecheck typecheck megacheck vet vetshadow gas wsl
  newRules:
    established: all errcheck govet ineffassign staticcheck unused gosec G[1-5]0[1-7] revive gocritic gocyclo gocognit cyclop funlen nestif dupl lll goconst
      bodyclose errorlint nilerr noctx exhaustive unparam unconvert misspell wrapcheck nolintlint rowserrcheck sqlclosecheck prealloc gofmt goimports
  assumes:
    - {key: enable, rules: errcheck govet ineffassign staticcheck unused, unless: default=none disable-all=true}
    - {key: enable, rules: all, when: default=all enable-all=true}
- tool: Staticcheck
  does: lint
  programs: staticcheck gosec
  lax: '-no-fail'
  cap: '-{severity,confidence}=low'
  enable: '-checks'
  disable: '-exclude'
  exclude: '-exclude-dir'
- tool: Staticcheck
  does: lint
  files: 'staticcheck.conf'
  enable: 'checks'
- tool: go-test-coverage
  does: coverage
  files: '.testcoverage.{yml,yaml}'
  scope: path
  floor: 'threshold.{file,package,total} override.threshold'
  exclude: 'exclude.paths'
- tool: Cargo lints
  does: lint
  words: package workspace clippy
  programs: cargo-clippy cargo-check cargo-doc
  files: 'Cargo.toml#{,workspace.}lints'
  level: '{rust,clippy,rustdoc}.* {rust,clippy,rustdoc}.*.level>^'
  strict: 'workspace --{all-targets,all-features} --{workspace,all}>all'
  enable: '-{D,F}>deny --{deny,forbid}>deny'
  disable: '-A>allow --allow'
  filter: '--cap-lints --exclude -p --package>p'
- tool: Cargo lints
  does: lint
  words: package workspace clippy
  files: '.cargo/config.toml'
  args: '**.rustflags'
  programs: cargo-clippy
- tool: Clippy
  does: lint
  files: '{,.}clippy.toml'
  cap: 'too-many-arguments-threshold=7 too-many-lines-threshold=100 cognitive-complexity-threshold=25 type-complexity-threshold=250 *-threshold=?'
  enable: 'disallowed-{methods,types,macros}'
- tool: cargo test
  does: test
  words: package nextest
  programs: cargo-test
  files: 'nextest.toml Cargo.toml'
  cap: 'profile.@.retries=0 profile.@.retries.count=0>retries profile.@.overrides.retries=0 --retries=0'
  strict: 'lib.{test,doctest}=true test.{test,harness}=true package.autotests=true profile.{test,dev}.{debug-assertions,overflow-checks}=true
    --{all-features,include-ignored} --{workspace,all}>all'
  lax: '--{no-run,lib,bins,doc,list,ignored}'
  filter: '--{skip,exclude,test,package,filterset} -p>package -E>filterset profile.@.default-filter'
- tool: tarpaulin
  does: coverage
  programs: cargo-test
  files: '{,.}tarpaulin.toml'
  floor: '**.fail-under --fail-under --fail-under-{lines,functions,regions}'
  exclude: '**.exclude-files --exclude-files --ignore-filename-regex'
- tool: cargo-deny
  does: audit
  words: deny audit
  programs: cargo-audit
  files: '{,.}deny.toml audit.toml'
  level: '{advisories,bans,licenses,sources}.{yanked,unsound,multiple-versions,wildcards,unknown-registry,unknown-git}=warn
    {advisories,licenses}.{vulnerability,unlicensed}=deny'
  filter: 'advisories.ignore advisories.ignore.id>ignore --ignore'
  enable: '-D>deny --deny'
