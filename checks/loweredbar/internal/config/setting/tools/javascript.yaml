- tool: Jest
  does: test
  programs: jest react-scripts
  files: 'jest.config.{js,ts,mjs,cjs,mts,cts,json} jest.*.{js,ts,json} {jest-setup,setupTests}.{js,ts} package.json#jest'
  scope: displayName
  file: '-c>config --config'
  cap: 'retryTimes[0]=0'
  lax: 'passWithNoTests --passWithNoTests --onlyChanged -o --onlyFailures --lastCommit --listTests --findRelatedTests
    --updateSnapshot -u>updateSnapshot updateSnapshot --showConfig'
  strict: 'errorOnDeprecated **.diagnostics=true'
  exclude: '**.{testPathIgnorePatterns,modulePathIgnorePatterns}>ignore --testPathIgnorePatterns>ignore --modulePathIgnorePatterns>ignore'
  include: '**.testMatch **.testRegex>testMatch **.roots projects --testPathPattern>paths --testPathPatterns>paths --testMatch --roots'
  filter: 'testNamePattern --testNamePattern -t>testNamePattern --changedSince --shard --selectProjects --ignoreProjects'
- tool: Jest coverage
  does: coverage
  words: jest
  programs: jest react-scripts
  files: 'jest.config.{js,ts,mjs,cjs,mts,cts,json} jest.*.{js,ts,json} package.json#jest'
  floor: 'coverageThreshold.@.{lines,branches,functions,statements}'
  strict: 'collectCoverage --coverage>collectCoverage --collectCoverage'
  exclude: 'coveragePathIgnorePatterns --coveragePathIgnorePatterns'
  include: 'collectCoverageFrom --collectCoverageFrom'
  filter: '--coverageThreshold'
- tool: Vitest
  does: test
  programs: vitest
  firstWins: true
  files: 'vitest.config.{ts,js,mts,mjs,cts,cjs}#**.test vite.config.{ts,js,mts,mjs,cts,cjs}#**.test'
  file: '-c>config --config'
  cap: 'retry=0 retry.count=0>retry --retry=0'
  lax: '{passWithNoTests,allowOnly,dangerouslyIgnoreUnhandledErrors,update} typecheck.ignoreSourceErrors
    --{passWithNoTests,allowOnly,dangerouslyIgnoreUnhandledErrors,update,changed} -u>update'
  strict: 'expect.requireAssertions typecheck.enabled>typecheck --typecheck'
  exclude: 'exclude --exclude'
  include: 'include dir --dir projects'
  filter: 'testNamePattern --testNamePattern -t>testNamePattern --project --shard'
- tool: Vitest coverage
  does: coverage
  words: vitest
  programs: vitest
  firstWins: true
  files: 'vitest.config.{ts,js,mts,mjs,cts,cjs}#**.test.coverage vite.config.{ts,js,mts,mjs,cts,cjs}#**.test.coverage'
  floor: '{lines,branches,functions,statements} thresholds.{lines,branches,functions,statements}
    thresholds.@.{lines,branches,functions,statements} --coverage.thresholds.lines>lines
    --coverage.thresholds.branches>branches --coverage.thresholds.functions>functions --coverage.thresholds.statements>statements'
  strict: 'enabled --coverage>enabled --coverage.enabled>enabled all=? thresholds.{perFile,100} {perFile,100}'
  exclude: 'exclude --coverage.exclude>exclude'
  include: 'include'
- tool: Mocha
  does: test
  programs: mocha
  firstWins: true
  files: '.mocharc.{cjs,js,yaml,yml,jsonc,json} package.json#mocha'
  cap: 'retries=0 --retries=0'
  strict: '{forbid-only,forbid-pending,check-leaks,fail-zero} --{forbid-only,forbid-pending,check-leaks,fail-zero,recursive} recursive'
  lax: '{invert,dry-run,pass-on-failing-test-suite} --{invert,dry-run,pass-on-failing-test-suite} -i>invert'
  exclude: '{ignore,exclude}>ignore --{ignore,exclude}>ignore'
  include: 'spec>paths --spec>paths'
  filter: '{grep,fgrep} --{grep,fgrep} -g>grep -f>fgrep'
- tool: nyc
  does: coverage
  words: nyc c8
  programs: nyc c8 tap
  firstWins: true
  files: '.nycrc .nycrc.{json,yaml,yml} .c8rc .c8rc.json nyc.config.{js,cjs,mjs} package.json#{nyc,c8}'
  floor: '{lines,branches,functions,statements} --{lines,branches,functions,statements}'
  strict: '{check-coverage,checkCoverage,per-file,all,100} --{check-coverage,per-file,all,100}'
  exclude: 'exclude --exclude -x>exclude'
  include: 'include --include'
- tool: AVA
  does: test
  programs: ava
  files: 'ava.config.{js,cjs,mjs} package.json#ava'
  strict: 'failWithoutAssertions=true'
  lax: '--update-snapshots -u'
  include: 'files>paths'
  filter: 'match --match -m>match'
- tool: tap
  does: test
  programs: tap
  files: '.taprc package.json#tap'
  lax: '{allow-incomplete-coverage,allow-empty-coverage,disable-coverage} --{allow-incomplete-coverage,allow-empty-coverage,disable-coverage,no-coverage,no-check-coverage,only}'
  strict: 'check-coverage=true'
  floor: '{lines,branches,functions,statements}=100'
  exclude: 'exclude'
  include: '{files,include}>paths'
  filter: '--grep -g'
- tool: the Node test runner
  does: test
  programs: node
  floor: '--test-coverage-{lines,branches,functions}'
  lax: '--test-only --test-update-snapshots'
  filter: '--test-name-pattern --test-skip-pattern'
- tool: Bun
  does: test
  programs: bun deno
  files: 'bunfig.toml#test'
  floor: 'coverageThreshold coverageThreshold.*'
  cap: 'retry=0 --retry=0'
  strict: 'coverage --coverage'
  lax: '--{only,update-snapshots,pass-with-no-tests,no-check,permit-no-files,no-run} -u'
  exclude: 'coveragePathIgnorePatterns pathIgnorePatterns --ignore'
  include: 'root'
  filter: '--test-name-pattern -t --filter'
- tool: Playwright
  does: test
  programs: playwright
  files: 'playwright.config.{ts,js,mts,mjs,cjs}'
  scope: name
  cap: '**.retries=0 --retries=0 expect.*.{maxDiffPixels,maxDiffPixelRatio}=0 expect.*.threshold=0.2'
  strict: '{forbidOnly,failOnFlakyTests} --{forbid-only,fail-on-flaky-tests}'
  lax: 'ignoreSnapshots --{ignore-snapshots,update-snapshots,pass-with-no-tests,only-changed,last-failed,list} -u'
  exclude: '**.testIgnore'
  include: 'testDir testMatch'
  enable: 'projects.name'
  filter: '{grep,grepInvert} --{grep,grep-invert,project,shard} -g>grep updateSnapshots'
- tool: Cypress
  does: test
  programs: cypress
  files: 'cypress.config.{ts,js,mjs,cjs} cypress.json'
  cap: '**.retries=0 **.retries.runMode=0>retries'
  exclude: '**.excludeSpecPattern'
  include: '*.specPattern --spec>paths'
- tool: Karma
  does: coverage
  files: 'karma.conf.{js,cjs,ts}'
  floor: '**.{check,thresholds}.@.{lines,branches,functions,statements}'
- tool: Stryker
  does: coverage
  programs: stryker
  files: '{,.}stryker.{conf,config}.{json,js,mjs,cjs} stryker-config.json#stryker-config'
  floor: 'thresholds.break --break-at'
  include: 'mutate'
  disable: 'mutator.excludedMutations'
- tool: ESLint
  does: lint
  words: eslint xo oxlint
  programs: eslint xo oxlint standard next
  firstWins: true
  files: 'eslint.config.{js,mjs,cjs,ts,mts,cts} .eslintrc.{js,cjs,yaml,yml,json} .eslintrc .oxlintrc.json package.json#{eslintConfig,xo}'
  scope: files
  file: '-c>config --config'
  retired: indent quotes semi comma-dangle quote-props arrow-parens brace-style eol-last linebreak-style no-extra-semi
    no-trailing-spaces object-curly-spacing array-bracket-spacing space-before-function-paren react/react-in-jsx-scope
    react/jsx-uses-react
  cap: '**.rules.{complexity,max-*}[1] **.rules.sonarjs/cognitive-complexity[1] **.rules.*.{max,maximum,code}>^ --max-warnings'
  level: '**.rules.{no-unused-vars,no-undef,no-empty,no-debugger,no-unreachable,no-redeclare,no-fallthrough,no-dupe-keys,no-cond-assign,no-constant-condition,no-useless-escape,no-prototype-builtins,no-case-declarations,no-unsafe-*,no-async-promise-executor,no-self-assign,no-sparse-arrays,use-isnan,valid-typeof,prefer-const,no-var,react-hooks/rules-of-hooks}=+error
    **.rules.?typescript-eslint/{no-explicit-any,no-unused-vars,ban-ts-comment,no-floating-promises,no-misused-promises,no-unsafe-*,no-require-imports,no-namespace,no-empty-object-type,no-unused-expressions,await-thenable,require-await}=+error
    **.rules.* **.reportUnusedDisableDirectives=?'
  strict: '**.noInlineConfig --report-unused-disable-directives --deny-warnings --no-inline-config'
  lax: '--quiet --no-eslintrc --no-config-lookup --pass-on-no-patterns --suppress-all'
  exclude: '{ignores,ignorePatterns}>ignores overrides.excludedFiles>ignores --ignore-pattern>ignores'
  filter: '--rule --suppress-rule'
  preset: '**.extends'
  newRules:
    major: true
    established: no-{console,eval,shadow,param-reassign,empty-*,sparse-*,useless-catch} eqeqeq curly complexity max-* security/* jsx-a11y/*
      @typescript-eslint/{no-non-null-assertion,explicit-*,restrict-*,unbound-method,no-var-requires,no-empty-function,ban-types}
      react-hooks/exhaustive-deps react/{prop-types,jsx-key,no-unescaped-entities,display-name} import/{no-unresolved,no-cycle,named}
      {jest,vitest}/{expect-expect,no-disabled-tests,no-focused-tests,valid-*,no-conditional-expect,no-identical-title}
- tool: ESLint
  does: lint
  files: 'eslint-suppressions.json'
  cap: '@.**.count=0'
  baseline: true
- tool: ESLint
  does: lint
  files: '.eslintignore#lines package.json#eslintIgnore'
  exclude: '>ignores'
- tool: standard
  does: lint
  files: 'package.json#standard'
  exclude: 'ignore'
- tool: Prettier
  does: lint
  files: '.prettierignore#lines'
  exclude: '>ignores'
- tool: Stylelint
  does: lint
  programs: stylelint
  files: '.stylelintrc .stylelintrc.{json,yml,yaml,js,cjs} stylelint.config.{js,mjs,cjs} package.json#stylelint .stylelintignore'
  scope: files
  cap: '--max-warnings'
  level: '**.rules.*'
  exclude: '{ignoreFiles,lines}>ignores --ignore-pattern>ignores'
  preset: 'extends'
- tool: Biome
  does: lint
  programs: biome
  files: 'biome.{json,jsonc}'
  scope: include includes
  cap: '**.options.{maxAllowedComplexity,maxLines}'
  strict: '**.linter.enabled=true>linter **.linter.rules.recommended=true --error-on-warnings'
  level: '**.linter.rules.{a11y,complexity,correctness,nursery,performance,security,style,suspicious}.* **.linter.rules.*.*.level>^'
  exclude: '{files,linter}.ignore'
  include: '{files,linter}.{include,includes}>include'
  filter: '--skip --only'
- tool: TypeScript
  does: types
  words: typescript tsc vue-tsc
  programs: tsc vue-tsc tsgo
  files: '{tsconfig,jsconfig}.json tsconfig[.-]*.json'
  file: '-p>project --project'
  strict: 'compilerOptions.{noImplicitAny,strictNullChecks,strictFunctionTypes,strictBindCallApply,strictPropertyInitialization,strictBuiltinIteratorReturn,noImplicitThis,useUnknownInCatchVariables,alwaysStrict}=@strict
    compilerOptions.{strict,noUnusedLocals,noUnusedParameters,noImplicitReturns,noFallthroughCasesInSwitch,noUncheckedIndexedAccess,noImplicitOverride,noPropertyAccessFromIndexSignature,exactOptionalPropertyTypes,noUncheckedSideEffectImports,checkJs,noEmitOnError}
    compilerOptions.forceConsistentCasingInFileNames=true {angular,vue}CompilerOptions.strict*
    --{noImplicitAny,strictNullChecks}=@strict --{strict,noUnusedLocals,noUnusedParameters,noImplicitReturns,noUncheckedIndexedAccess}'
  lax: 'compilerOptions.{noCheck,suppressImplicitAnyIndexErrors,suppressExcessPropertyErrors,noStrictGenericChecks,allowUnreachableCode,allowUnusedLabels} --noCheck'
  preset: 'extends'
- tool: TypeScript
  does: types
  words: typescript tsc vue-tsc
  files: 'tsconfig.json tsconfig.{app,base,check,typecheck}.json'
  exclude: 'exclude'
  include: 'include files>include'
- tool: Deno lint
  does: lint
  words: deno
  files: 'deno.{json,jsonc}#lint'
  enable: 'rules.{tags,include}'
  disable: 'rules.exclude>rules'
  exclude: 'exclude'
- tool: Next.js
  does: types
  words: next nuxt
  files: '{next,nuxt}.config.{js,mjs,ts,cjs}'
  lax: '**.typescript.ignoreBuildErrors **.eslint.ignoreDuringBuilds'
  strict: 'typescript.typeCheck'
- tool: type-coverage
  does: types
  programs: type-coverage
  files: 'package.json#typeCoverage'
  floor: 'atLeast --at-least'
- tool: Knip
  does: lint
  programs: knip
  files: '{,.}knip.{json,jsonc,ts,js} package.json#knip'
  cap: '--max-issues=0'
  lax: '--no-exit-code'
  level: 'rules.*=error'
  exclude: 'ignore'
- tool: npm audit
  does: audit
  words: audit audit-ci
  programs: npm-audit audit-ci snyk
  files: '.npmrc {,.}audit-ci.{json,jsonc} package.json#pnpm.auditConfig pnpm-workspace.yaml#auditConfig'
  cap: 'audit-level=low --{audit-level,level,severity,severity-threshold}=low>audit-level'
  lax: '--{production,prod}'
  strict: '{low,moderate,high} --{low,moderate,high}'
  filter: '{allowlist,ignoreCves,ignoreGhsas} --{omit,allowlist,ignore}'
- tool: size-limit
  does: size
  words: size-limit bundlesize bundlewatch
  files: '.size-limit.{json,js,cjs,mjs,ts} .size-limit {,.}bundle{size,watch}.config.{json,js} .bundlesizerc package.json#{size-limit,bundlesize,bundlewatch}'
  scope: path name
  cap: '**.{limit,maxSize}'
- tool: the bundle budget
  does: size
  files: 'angular.json project.json webpack.config.{js,ts,cjs,mjs} webpack.*.js'
  scope: type
  cap: '**.budgets.{maximumError,maximumWarning} performance.{maxAssetSize,maxEntrypointSize}'
  level: 'performance.hints=warning'
- tool: Lighthouse
  does: size
  files: '{,.}lighthouserc.{js,cjs,json,yml,yaml} {budget,budgets,lighthouse-budget}.json'
  scope: resourceType metric
  floor: '**.assertions.*.minScore'
  cap: '**.assertions.*.{maxNumericValue,maxLength} {resourceSizes,resourceCounts,timings}.budget'
  level: '**.assertions.*'
