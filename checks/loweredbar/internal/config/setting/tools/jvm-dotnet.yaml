- tool: Maven
  does: test
  words: project
  programs: mvn
  files: 'pom.xml#project'
  retired: report report-aggregate apply
  cap: '**.{,surefire.}rerunFailingTestsCount=0 -D{surefire,failsafe}.rerunFailingTestsCount=0>rerunFailingTestsCount'
  lax: '{build.**,properties}.{skipTests,skipITs,testFailureIgnore,skipExec} properties.{maven.test,maven.test.failure,jacoco,checkstyle,spotbugs,pmd,enforcer,spotless}.{skip,ignore}>*
    build.**.plugin.{maven-surefire-plugin,maven-failsafe-plugin,jacoco-maven-plugin,maven-checkstyle-plugin,spotbugs-maven-plugin,maven-pmd-plugin,maven-enforcer-plugin,dependency-check-maven}.**.skip>*
    -D{skipTests,skipITs,*.skip,maven.test.failure.ignore,testFailureIgnore} -fn --fail-never'
  strict: 'build.**.{failOnViolation,haltOnFailure,failOnError}=true build.**.{failsOnError,failOnWarning,failIfNoTests} -DfailIfNoTests=?'
  enable: 'build.**.compilerArgs.arg build.**.plugin.{jacoco-maven-plugin,maven-checkstyle-plugin,spotbugs-maven-plugin,maven-pmd-plugin,maven-failsafe-plugin,maven-enforcer-plugin,spotless-maven-plugin,dependency-check-maven}.**.goal>*
    -P>profiles --activate-profiles>profiles'
  exclude: 'build.**.plugin.maven-{surefire,failsafe}-plugin.**.excludes.exclude'
  include: 'build.**.plugin.maven-{surefire,failsafe}-plugin.**.includes.include'
  filter: 'build.**.{excludedGroups,groups} -D{test,groups,excludedGroups} -pl --projects>pl'
- tool: Maven
  does: test
  words: project
  programs: mvn
  files: '.mvn/maven.config'
  args: 'lines'
- tool: JaCoCo
  sideBySide: true
  does: coverage
  words: jacoco-maven-plugin pitest-maven
  files: 'pom.xml#project.**.plugin.{jacoco-maven-plugin,pitest-maven}'
  scope: element counter
  floor: '**.limit.minimum **.{mutationThreshold,coverageThreshold}'
  cap: '**.limit.maximum'
  exclude: '**.excludes.exclude'
- tool: Maven lint
  does: lint
  words: project
  files: 'pom.xml#project'
  cap: '**.maxAllowedViolations=0 **.failBuildOnCVSS **.violationSeverity=error **.spotbugs-maven-plugin.**.threshold=medium'
  exclude: '**.maven-{checkstyle,pmd}-plugin.**.{excludes,exclude}>exclude'
- tool: Gradle
  sideBySide: true
  does: test
  words: plugins dependencies test
  programs: gradle
  files: '*.gradle *.gradle.kts'
  cap: '**.retry.{maxRetries,maxFailures}=0 **.{maxWarnings} **.{maxErrors,maxIssues}=0 **.failBuildOnCVSS'
  lax: '**.{ignoreFailures,isIgnoreFailures}>ignoreFailures --dry-run -m>dry-run'
  strict: '**.{allWarningsAsErrors,warningsAsErrors} **.{abortOnError,isFailOnViolation,failOnViolation,enableAssertions}=true
    **.{test,check,detekt,checkstyleMain,jacocoTestCoverageVerification,koverVerify}.{enabled,isEnabled,onlyIf}=true>*'
  exclude: '**.{test,customTest}.exclude'
  include: '**.test.include'
  enable: '**.compilerArgs **.{check,test}.{dependsOn,finalizedBy}>tasks'
  disable: '**.{lint,lintOptions}.disable'
  filter: '**.{excludeTestsMatching,includeTestsMatching,excludeTags,includeTags,excludeCategories,excludeGroups} --tests -x --exclude-task>x'
- tool: Gradle
  sideBySide: true
  does: test
  words: plugins dependencies test
  programs: gradle
  files: 'gradle.properties'
  floor: '*min*cov*=? *{coverage,jacoco,kover}*{min,threshold,target}*=?'
  cap: '*max{Warnings,Issues,Errors}=? *test*retr{y,ies}*=0'
  strict: '*{warningsAsErrors,werror}'
  lax: '*{ignoreFailures,ignoreTestFailures,skipTests} -P{ignoreFailures,ignoreTestFailures,skipTests}'
  level: 'org.gradle.dependency.verification=strict'
  enable: 'org.gradle.warning.mode>warning-mode --warning-mode'
- tool: JaCoCo
  sideBySide: true
  does: coverage
  words: jacoco kover
  files: '*.gradle *.gradle.kts'
  scope: element counter
  floor: '**.limit.minimum **.{minBound,minValue}>minimum **.{mutationThreshold,coverageThreshold}'
  cap: '**.limit.maximum'
  exclude: '**.{violationRules.rule,jacoco}.excludes **.excludes.{classes,packages}>excludes **.jacocoTest*.**.{exclude,excludes}>excludes'
- tool: Checkstyle
  does: lint
  files: '*checkstyle*.xml'
  cap: '**.module.*.property.max.value'
  level: '**.module.*.property.severity.value=error'
  enable: '**.module.name'
  filter: 'suppressions.suppress.{files,checks}'
- tool: PMD
  does: lint
  words: pmd spotbugs phpcs
  files: '*{pmd,ruleset,spotbugs,findbugs}*.xml {,.}phpcs.xml{,.dist} phpmd.xml{,.dist}'
  cap: '**.property.{*Limit,reportLevel,*ReportLevel,*omplexity,maximum}.value'
  enable: 'ruleset.rule.ref'
  disable: 'ruleset.rule.exclude.name FindBugsFilter.**.Bug.{pattern,code}>name'
  exclude: 'ruleset.**.exclude-pattern FindBugsFilter.**.{Class,Package}.name>exclude-pattern'
  include: 'ruleset.file'
- tool: detekt
  does: lint
  files: '*detekt*.{yml,yaml}'
  cap: 'build.maxIssues=0 *.*.{threshold,threshold*,allowed*,max,maxLineLength,functionThreshold,constructorThreshold}=?'
  strict: 'config.warningsAsErrors'
  level: '*.active *.*.active'
  exclude: '*.*.excludes'
- tool: detekt
  does: lint
  files: '*baseline*.xml#SmellBaseline'
  filter: '{CurrentIssues,ManuallySuppressedIssues}.ID'
- tool: MSBuild
  does: lint
  words: Project
  programs: dotnet
  files: '*.csproj Directory.Build.{props,targets}'
  floor: '**.WarningLevel=4'
  strict: '**.{TreatWarningsAsErrors,EnforceCodeStyleInBuild,CodeAnalysisTreatWarningsAsErrors} **.{EnableNETAnalyzers,RunAnalyzers,RunAnalyzersDuringBuild,NuGetAudit,IsTestProject}=true
    -warnaserror>TreatWarningsAsErrors {-,/}p:TreatWarningsAsErrors>TreatWarningsAsErrors'
  level: '**.Nullable=disable **.AnalysisMode=default'
  disable: '**.{NoWarn,WarningsNotAsErrors}'
  enable: '**.WarningsAsErrors'
  filter: '--filter'
  lax: '--list-tests'
- tool: Coverlet
  does: coverage
  words: coverlet
  programs: dotnet
  files: '*.csproj Directory.Build.{props,targets} *.runsettings'
  floor: '**.Threshold {-,/}p:Threshold>Threshold --threshold'
  exclude: '**.{PropertyGroup,Configuration}.{Exclude,ExcludeByFile} {-,/}p:Exclude>Exclude'
  filter: '**.{TestCaseFilter,VSTestTestCaseFilter}'
- tool: EditorConfig
  does: lint
  words: Project ktlint
  files: '.editorconfig *.globalconfig'
  level: '{,@.}dotnet_{diagnostic,analyzer_diagnostic}.*.severity {,@.}dotnet_analyzer_diagnostic.severity'
  strict: '@.ktlint*=true'
