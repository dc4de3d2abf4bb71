- tool: pytest
  does: test
  programs: pytest
  firstWins: true
  files: '{,.}pytest.ini#pytest {,.}pytest.toml#pytest pyproject.toml#tool.pytest.ini_options pyproject.toml#tool.pytest tox.ini#pytest setup.cfg#tool.pytest'
  file: '-c'
  cap: 'reruns=0 --{reruns,retries,force-flaky,max-runs}=0'
  strict: '{xfail_strict,strict_xfail}=@strict>xfail_strict {strict_markers,strict_config}=@strict strict --{strict-markers,strict-config}=@strict
    --doctest-modules --strict=@strict>strict-markers'
  lax: '--{co,collect-only,collectonly,setup-only,setup-plan,lf,last-failed,no-cov,snapshot-update,suppress-no-test-exit-code,suppress-tests-failed-exit-code,continue-on-collection-errors}'
  exclude: 'norecursedirs>ignore --{ignore,ignore-glob}>ignore'
  include: 'testpaths>paths python_files python_functions python_classes'
  filter: '-k -m --deselect --assert --override-ini -o>override-ini'
  warnings: 'filterwarnings -W>filterwarnings'
  args: 'addopts'
- tool: pytest
  does: test
  files: 'conftest.py'
  exclude: '{collect_ignore,collect_ignore_glob}>ignore'
- tool: unittest
  does: test
  programs: unittest
  filter: '-k --exclude-tag --tag'
  include: '-s>paths -p'
  warnings: '-W>filterwarnings'
- tool: coverage.py
  does: coverage
  words: coverage pytest-cov cov
  programs: coverage pytest diff-cover
  firstWins: true
  files: '.coveragerc setup.cfg#coverage tox.ini#coverage pyproject.toml#tool.coverage'
  file: '--rcfile --cov-config>rcfile'
  floor: 'report.fail_under --fail-under --cov-fail-under>fail_under'
  strict: 'run.branch --branch --cov-branch>branch --cov>measure'
  lax: 'report.ignore_errors'
  exclude: '{run,report}.omit --omit'
  include: 'run.{source,source_pkgs}>source {run,report}.include --source --include'
  filter: 'report.{exclude_lines,exclude_also,partial_branches}>exclude_lines'
- tool: mypy
  does: types
  programs: mypy
  firstWins: true
  files: '{,.}mypy.ini#mypy{,-@} pyproject.toml#tool.mypy{,.overrides} setup.cfg#mypy{,-@}'
  file: '--config-file'
  scope: module
  strict: '{disallow_any_generics,disallow_subclassing_any,disallow_untyped_calls,disallow_untyped_defs,disallow_incomplete_defs,check_untyped_defs,disallow_untyped_decorators,warn_redundant_casts,warn_unused_ignores,warn_return_any,strict_equality,no_implicit_reexport,extra_checks}=@strict
    {strict_optional,warn_no_return,no_implicit_optional}=true {strict,warn_unreachable,disallow_any_*}
    --{disallow-untyped-defs,disallow-incomplete-defs,check-untyped-defs,warn-return-any,warn-unused-ignores}=@strict --{strict,warn-unreachable}'
  lax: '{ignore_errors,allow_untyped_*,allow_redefinition,implicit_optional} --{no-strict-optional,allow-*,no-warn-*,no-check-untyped-defs,implicit-optional}'
  level: '--follow-imports=normal'
  disable: 'disable_error_code --disable-error-code'
  enable: 'enable_error_code --enable-error-code'
  exclude: 'exclude --exclude'
  include: '{files,packages}>paths -p>paths'
- tool: mypy
  does: types
  programs: mypy
  firstWins: true
  files: '{,.}mypy.ini#mypy pyproject.toml#tool.mypy setup.cfg#mypy'
  lax: 'ignore_missing_imports --ignore-missing-imports'
  level: 'follow_imports=normal'
- tool: Pyright
  does: types
  words: pyright basedpyright
  programs: pyright basedpyright
  firstWins: true
  files: 'pyrightconfig.json pyproject.toml#tool.{pyright,basedpyright}'
  level: 'typeCheckingMode=standard report*'
  strict: '--warnings'
  exclude: '{exclude,ignore}>exclude'
  include: 'include>paths'
  enable: 'strict'
- tool: ty
  does: types
  programs: ty
  firstWins: true
  files: 'ty.toml pyproject.toml#tool.ty'
  scope: include
  strict: 'terminal.error-on-warning --error-on-warning'
  lax: '--exit-zero'
  level: '{,overrides.}rules.*'
  disable: '--ignore'
  exclude: 'src.exclude --exclude'
- tool: Ruff
  does: lint
  programs: ruff
  firstWins: true
  files: '.ruff.toml ruff.toml pyproject.toml#tool.ruff'
  file: '--config'
  assumes: [{key: select, rules: E4 E7 E9 F, unless: select}]
  cap: '**.mccabe.max-complexity=10 line-length=? --line-length=? **.max-line-length=? **.pylint.max-args=5 **.pylint.max-branches=12
    **.pylint.max-returns=6 **.pylint.max-statements=50 **.pylint.max-*=?'
  lax: '--exit-zero -e>exit-zero --fix-only fix-only --add-noqa'
  enable: '{,lint.}{select,extend-select}>select --{select,extend-select}>select'
  disable: '{,lint.}{ignore,extend-ignore}>ignore {,lint.}{per-file-ignores,extend-per-file-ignores}.@>ignore --{ignore,extend-ignore}>ignore'
  exclude: '{,lint.}{exclude,extend-exclude}>exclude --{exclude,extend-exclude}>exclude'
  include: 'include'
  preset: 'extend'
  inherits: {from: Flake8, rules: 'E F E7 E9 F4 F8 F[5-79]* F82* E71[1-4] E722'}
  retired: ANN101 ANN102 ASYNC101 ASYNC102 E999 PD901 PGH001 PGH002 PLR1706 PT004 PT005 RUF011 S320 S410 TRY200 UP027 UP038
  newRules:
    established: '*[A-Z] {E,F,W,I,N,D,C9,T2}[0-9]* {B00,B01,S1,S3,S5,S6,ANN,ARG,BLE,ERA,PLR09,PLR2}* B904 RUF012'
- tool: Flake8
  does: lint
  words: flake8 pycodestyle
  programs: flake8 pycodestyle
  files: '{.flake8,setup.cfg,tox.ini}#{flake8,pycodestyle} pyproject.toml#tool.flake8'
  file: '--config'
  retired: E203 W503 W504
  assumes: [{key: select, rules: E F W, unless: select}]
  cap: 'max-complexity max-cognitive-complexity max-line-length=? --max-complexity --max-line-length=?'
  lax: 'exit-zero --exit-zero'
  enable: '{select,extend-select}>select --{select,extend-select}>select'
  disable: '{ignore,extend-ignore,per-file-ignores}>ignore --{ignore,extend-ignore,per-file-ignores}>ignore'
  exclude: '{exclude,extend-exclude}>exclude --{exclude,extend-exclude}>exclude'
- tool: Pylint
  does: lint
  programs: pylint
  firstWins: true
  files: '{,.}pylintrc pyproject.toml#tool.pylint {setup.cfg,tox.ini}#pylint*'
  floor: '**.fail-under=10 --fail-under=10'
  cap: '**.max-args=5 **.max-branches=12 **.max-locals=15 **.max-statements=50 **.max-*=?'
  lax: '**.{exit-zero,errors-only} --{exit-zero,errors-only} -E>errors-only'
  disable: '**.disable --disable -d>disable'
  enable: '**.enable **.fail-on'
  exclude: '**.{ignore,ignore-paths,ignore-patterns}>ignore --{ignore,ignore-paths,ignore-patterns}>ignore'
- tool: Bandit
  does: audit
  programs: bandit
  files: '.bandit#bandit {,.}bandit.{yml,yaml} pyproject.toml#tool.bandit'
  cap: '--{severity-level,confidence-level}=low'
  lax: '--exit-zero -{ll,lll,ii,iii}'
  disable: 'skips --skip>skips -s>skips'
  exclude: '{exclude,exclude_dirs}>exclude --exclude -x>exclude'
- tool: pip-audit
  does: audit
  programs: pip-audit safety
  filter: '--ignore-vuln --ignore -i'
  lax: '--continue-on-error --dry-run'
- tool: interrogate
  does: lint
  programs: interrogate
  files: 'pyproject.toml#tool.interrogate'
  floor: 'fail-under=80 --fail-under=80'
- tool: Sphinx
  does: lint
  programs: sphinx-build
  strict: '-W --fail-on-warning>W'
