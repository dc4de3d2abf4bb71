- tool: Codecov
  does: coverage
  files: '{,.}codecov.{yml,yaml}'
  floor: 'coverage.status.{project,patch}.{,@.}target>*'
  cap: 'coverage.status.{project,patch}.{,@.}threshold=0>*'
  lax: 'coverage.status.{project,patch}.{,@.}informational>*'
  strict: 'coverage.status.{project,patch}=true coverage.status.{project,patch}.{,@.}enabled=true>* coverage.status=true'
  exclude: 'ignore coverage.ignore'
- tool: Sonar
  does: lint
  programs: sonar-scanner mvn gradle
  files: 'sonar-project.properties .sonarcloud.properties pom.xml#project.properties'
  strict: 'sonar.qualitygate.wait -Dsonar.qualitygate.wait>wait'
  exclude: 'sonar.exclusions -Dsonar.exclusions>exclusions'
  include: 'sonar.sources'
  filter: 'sonar.issue.ignore.multicriteria.*.ruleKey'
- tool: Sonar coverage
  does: coverage
  words: sonar
  files: 'sonar-project.properties .sonarcloud.properties pom.xml#project.properties'
  exclude: 'sonar.coverage.exclusions'
- tool: pre-commit
  does: lint
  files: '.pre-commit-config.{yaml,yml}'
  scope: id
  exclude: 'exclude repos.hooks.exclude'
  include: 'files repos.hooks.files'
- tool: Trivy
  does: audit
  programs: trivy dependency-review-action grype
  files: '.trivyignore trivy.yaml .grype.yaml osv-scanner.toml .snyk dependency-review-config.yml'
  floor: 'exit-code --exit-code'
  cap: 'fail-on-severity=low --{fail-on-severity,fail-on,severity-cutoff}=low>fail-on-severity'
  lax: '--{ignore-unfixed,warn-only}'
  enable: 'severity --severity'
  filter: '{lines,ignore.vulnerability,IgnoredVulns.id}>ignore --allow-ghsas'
- tool: Semgrep
  does: audit
  words: semgrep codeql-action
  programs: semgrep
  files: '.semgrepignore codeql-config.{yml,yaml}'
  strict: '--error'
  exclude: '{lines,paths-ignore}>exclude --exclude'
  filter: 'query-filters.exclude.id --exclude-rule'
- tool: ShellCheck
  does: lint
  programs: shellcheck hadolint
  files: '.shellcheckrc .hadolint.{yml,yaml}'
  cap: '--{severity,failure-threshold}=style>severity -S=style>severity failure-threshold=info'
  lax: '--no-fail'
  disable: '{disable,ignored}>disable --{exclude,ignore}>disable -e>disable'
- tool: markdownlint
  does: lint
  files: '.markdownlint.{json,jsonc,yml,yaml}'
  strict: '*=true'
- tool: yamllint
  does: lint
  programs: yamllint
  files: '.yamllint .yamllint.{yml,yaml}'
  cap: 'rules.line-length.max=80'
  strict: '--strict -s>strict'
  level: 'rules.* rules.*.level>^'
- tool: SwiftLint
  does: lint
  programs: swiftlint
  files: '.swiftlint.{yml,yaml}'
  cap: '*_{length,complexity,count}{,.warning,.error}=?'
  strict: 'strict --strict'
  lax: 'lenient --lenient'
  enable: '{opt_in_rules,only_rules}'
  disable: 'disabled_rules'
  exclude: 'excluded'
- tool: clang-tidy
  does: lint
  files: '.clang-tidy'
  enable: 'Checks WarningsAsErrors'
- tool: the Dart analyzer
  does: lint
  words: dart flutter
  files: 'analysis_options.yaml'
  strict: 'analyzer.language.strict-*'
  level: 'analyzer.errors.* linter.rules.*'
  enable: 'linter.rules'
  exclude: 'analyzer.exclude'
- tool: Gitleaks
  does: audit
  files: '.gitleaksignore'
  filter: 'lines>ignore'
- tool: the C compiler
  does: lint
  programs: cc
  strict: '-{Werror,Wall,Wextra}'
- tool: the retry action
  does: test
  programs: retry-action
  cap: '--{max_attempts,attempt_limit}=1>attempts --retry=0'
- tool: the coverage action
  does: coverage
  programs: coverage-action
  floor: '--{min*,threshold*,*threshold,fail*under,fail*below,minimum*}'
- tool: Gauntlet
  does: lint
  programs: gauntlet
  strict: '--{critic,holdout-agent}'
  enable: '--only'
  filter: '--{accept,contract,base,head}'
