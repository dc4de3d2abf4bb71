- tool: RuboCop
  does: lint
  programs: rubocop standardrb
  files: '.rubocop.{yml,yaml} .rubocop_todo.yml'
  cap: '{Metrics/MethodLength}.Max=10>* {Metrics/AbcSize}.Max=17>* {Metrics/ClassLength,Metrics/ModuleLength}.Max=100>* {Metrics/BlockLength}.Max=25>*
    {Metrics/CyclomaticComplexity}.Max=7>* {Metrics/PerceivedComplexity}.Max=8>* {Metrics/ParameterLists}.Max=5>* {Layout/LineLength}.Max=120>* *.Max=?
    --fail-level=refactor'
  lax: 'AllCops.DisabledByDefault --lint -l --auto-gen-config'
  level: '*.Enabled *.Severity=? AllCops.NewCops=?'
  exclude: '*.Exclude'
  filter: '*.{AllowedMethods,AllowedPatterns,IgnoredMethods} --{only,except}'
  preset: 'inherit_from'
  file: '-c>config --config'
  newRules:
    switch: NewCops=enable
    'off': NewCops=disable DisabledByDefault=true
    optIn: Bundler/Gem{Comment,Version} Layout/{ClassStructure,First*LineBreak,Multiline*LineBreaks,RedundantLineBreak} Lint/{ConstantResolution,HeredocMethodCallPosition,NumberConversion}
      Style/{AutoResourceCleanup,CollectionMethods,ConstantVisibility,Copyright,DateTime,DisableCopsWithinSourceCodeDirective,DocumentationMethod,ImplicitRuntimeError,MethodCallWithArgsParentheses,MissingElse,OptionHash,RequireOrder,ReturnNil,Send,StringHashKeys}
      Rails/{DefaultScope,OrderById,RequireDependency,SaveBang,ReversibleMigrationMethodDefinition}
    established: AllCops Metrics Lint Style Layout Naming Security RSpec Rails Metrics/* Security/{Eval,JSONLoad,MarshalLoad,Open,YAMLLoad} Naming/{*Name,*Number}
      Layout/{LineLength,Indentation*,Trailing*} Lint/{Debugger,DuplicateMethods,RescueException,Shadow*,SuppressedException,UnreachableCode,Unused*,UselessAssignment,Void}
      Style/{ClassVars,Documentation,FrozenStringLiteralComment,GlobalVars,GuardClause,IfUnlessModifier,MutableConstant,Rescue*,StringLiterals}
      RSpec/{AnyInstance,ExampleLength,Focus,MultipleExpectations,NestedGroups,VerifiedDoubles} Rails/{OutputSafety,SkipsModelValidations,TimeZone}
- tool: Standard
  does: lint
  files: '.standard.yml .standard_todo.yml'
  exclude: 'ignore'
  disable: 'ignore.@'
- tool: SimpleCov
  does: coverage
  files: '.simplecov {spec,test,rails,coverage}_helper.rb helper.rb simplecov*.rb'
  floor: '**.{minimum_coverage,minimum_coverage_by_file} **.minimum_coverage.line>minimum_coverage **.{minimum_coverage,minimum_coverage_by_file}.{line,branch}>*'
  cap: '**.maximum_coverage_drop **.maximum_coverage_drop.{line,branch}>*'
  enable: '**.enable_coverage'
  exclude: '**.add_filter'
- tool: RSpec
  does: test
  programs: rspec rails
  files: '.rspec {spec,rails}_helper.rb'
  cap: '**.default_retry_count=1'
  floor: '--failure-exit-code=1 **.failure_exit_code=1'
  strict: '**.{verify_partial_doubles,fail_if_no_examples}'
  lax: '--{dry-run,only-failures} **.dry_run'
  exclude: '--exclude-pattern **.exclude_pattern'
  include: '--pattern -P>pattern'
  filter: '--{tag,example,name,exclude} -t>tag -e>example -n>name **.filter_run_excluding **.filter_run_excluding.*'
  args: 'lines'
- tool: Rake
  does: test
  words: rake task
  files: 'Rakefile *.rake'
  strict: '**.fail_on_error=true'
  exclude: '*Task.{exclude_pattern,exclude}'
  include: '*TestTask.{pattern,test_files,test_globs}>pattern *RakeTask.pattern'
  args: '*Task.{rspec_opts,options}'
  programs: rspec
- tool: Sorbet
  does: types
  programs: srb
  files: 'sorbet/config'
  exclude: '--ignore'
  disable: '--suppress-error-code'
  args: 'lines'
- tool: Brakeman
  does: audit
  words: brakeman bundler-audit
  programs: brakeman bundler-audit
  files: '.bundler-audit.yml'
  cap: '-w=1 --confidence-level=1>w'
  lax: '--no-exit-on-{warn,error}'
  filter: 'ignore --{ignore,except,skip-files} -x'
- tool: PHPUnit
  does: test
  programs: phpunit pest paratest
  firstWins: true
  files: 'phpunit.xml#phpunit phpunit.{xml.dist,dist.xml}#phpunit'
  floor: '--min'
  strict: 'beStrictAboutTestsThatDoNotTestAnything=true {failOn*,beStrictAbout*,requireCoverageMetadata} --fail-on-*'
  lax: '--list-tests'
  exclude: '**.testsuite.exclude --exclude-filter'
  include: '**.testsuite.{directory,file}>paths'
  filter: 'groups.{exclude,include}.group --{filter,group,exclude-group,testsuite,exclude-testsuite}'
- tool: PHPUnit coverage
  does: coverage
  words: phpunit
  files: 'phpunit.xml#phpunit phpunit.{xml.dist,dist.xml}#phpunit'
  exclude: '{source,coverage,filter.whitelist}.exclude.{directory,file}>exclude'
  include: '{source.include,coverage.include,filter.whitelist}.{directory,file}>include'
- tool: PHPStan
  does: types
  programs: phpstan
  firstWins: true
  files: 'phpstan.neon phpstan.{neon.dist,dist.neon}'
  floor: 'parameters.level --level -l>level'
  strict: 'parameters.{reportUnmatchedIgnoredErrors,checkMissing*,checkGeneric*}=true parameters.check*'
  lax: '--generate-baseline'
  exclude: 'parameters.{excludePaths,excludePaths.analyse,excludePaths.analyseAndScan,excludes_analyse}>exclude'
  include: 'parameters.paths'
  filter: 'parameters.ignoreErrors parameters.ignoreErrors.{message,identifier}>ignoreErrors'
  preset: 'includes>extends'
- tool: PHPStan
  does: types
  files: '*baseline*.neon'
  baseline: true
  scope: path
  cap: 'parameters.ignoreErrors.count=0'
- tool: Psalm
  does: types
  files: 'psalm.xml{,.dist}#psalm'
  cap: 'errorLevel=2'
  level: 'issueHandlers.*.errorLevel=error>^ issueHandlers.*.errorLevel.type=error>^'
  exclude: 'projectFiles.ignoreFiles.{directory,file}.name>ignoreFiles'
  include: 'projectFiles.{directory,file}.name>projectFiles'
- tool: Psalm
  does: types
  files: 'psalm-baseline.xml#files'
  scope: src
  filter: 'file.*.code'
- tool: Infection
  does: coverage
  programs: infection
  files: 'infection.{json,json5,json.dist}'
  floor: '{minMsi,minCoveredMsi} --{min-msi,min-covered-msi}'
  exclude: 'source.excludes'
