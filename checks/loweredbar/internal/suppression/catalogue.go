package suppression

import (
	"maps"
	"slices"
	"sync"

	"github.com/gauntlet-gate/gauntlet/checks/internal/source"
)

// catalogue is every known directive. Where markers overlap the first one wins.
type catalogue struct {
	comments, code []form
	byHint         map[string][]form
	hints          *source.Keywords
}

var known = sync.OnceValue(func() *catalogue {
	c := &catalogue{comments: slices.Concat(webComments(), pythonComments(), otherComments(), anyLanguageComments()), code: codeForms()}
	c.byHint = map[string][]form{}
	for _, f := range slices.Concat(c.comments, c.code) {
		c.byHint[f.hint] = append(c.byHint[f.hint], f)
	}
	c.hints = source.NewKeywords(slices.Collect(maps.Keys(c.byHint))...)
	return c
})

func webComments() []form {
	const linter, counter = `(?:es|ox|style|sol|template-)(?:lint|hint)`, `(?:istanbul|[cv]8|node:coverage|deno-coverage)`
	return []form{
		comment("ESLint", lint, oneLine, "int-disable", linter+`-disable-(?:next-|previous-)?line`, bare),
		comment("ESLint", lint, region, "int-disable", linter+`-disable`, bare),
		comment("ESLint", lint, closing, "int-enable", linter+`-enable`, bare),
		comment("ESLint", lint, wholeFile, "eslint", `eslint\s[^*]*?["']?([\w@/-]+)["']?\s*:\s*\[?\s*["']?(?:off|warn|0|1)\b`, unnamed),
		comment("TSLint", lint, oneLine, "tslint:", `tslint:\s*disable-(?:next-)?line`, spaced),
		comment("TSLint", lint, region, "tslint:", `tslint:\s*disable`, spaced),
		comment("TSLint", lint, closing, "tslint:", `tslint:\s*enable`, spaced),
		comment("JSHint", lint, byPlace, "jshint", `jshint\s+ignore:\s*(?:line|start)`, unnamed),
		comment("JSHint", lint, closing, "jshint", `jshint\s+ignore:\s*end`, unnamed),
		comment("Biome", lint, wholeFile, "biome-ignore", `biome-ignore-all\s+(lint[\w/]*)`, unnamed),
		comment("Biome", lint, region, "biome-ignore", `biome-ignore-start\s+(lint[\w/]*)`, unnamed),
		comment("Biome", lint, closing, "biome-ignore", `biome-ignore-end\s+(lint[\w/]*)`, unnamed),
		comment("Biome", lint, oneLine, "biome-ignore", `biome-ignore\s+(lint[\w/]*)`, unnamed),
		comment("deno lint", lint, wholeFile, "lint-ignore", `deno-lint-ignore-file`, bare|spaced),
		comment("deno lint", lint, oneLine, "lint-ignore", `deno-lint-ignore`, bare|spaced),
		comment("Svelte", lint, oneLine, "svelte-ignore", `svelte-ignore`, bare|spaced),
		comment("TypeScript", types, wholeFile, "@ts-", `@ts-nocheck`, unnamed),
		comment("TypeScript", types, oneLine, "@ts-", `@ts-(?:ignore|expect-error)`, 0),
		comment("Vue", types, oneLine, "@vue-", `@vue-(?:ignore|expect-error|skip)`, unnamed),
		comment("Glint", types, wholeFile, "@glint-", `@glint-nocheck`, unnamed),
		comment("Glint", types, oneLine, "@glint-", `@glint-(?:ignore|expect-error)`, unnamed),
		comment("ast-grep", lint, oneLine, "ast-grep-ignore", `ast-grep-ignore`, 0),
		comment("Flow", types, oneLine, "$flow", `\$Flow(?:FixMe|Ignore|ExpectedError|Issue)`, 0),
		comment("Flow", types, wholeFile, "@noflow", `@noflow`, unnamed),
		comment("coverage", coverage, wholeFile, "ignore file", counter+`\s+ignore\s+file`, unnamed),
		comment("coverage", coverage, wholeFile, "ignore-file", `(?:deno-coverage-|coverage:\s*)ignore-file`, unnamed),
		comment("coverage", coverage, region, "8 ignore", `[cv]8\s+ignore\s+start`, unnamed),
		comment("coverage", coverage, region, "istanbul", `istanbul\s+ignore\s+start`, unnamed),
		comment("coverage", coverage, closing, "istanbul", `istanbul\s+ignore\s+(?:stop|end)`, unnamed),
		comment("coverage", coverage, closing, "8 ignore", counter+`\s+ignore\s+(?:stop|end)`, unnamed),
		comment("coverage", coverage, oneLine, "8 ignore", `[cv]8\s+ignore\s+(?:next|if|else|file)(?:\s+(?P<lines>\d+))?`, unnamed),
		comment("coverage", coverage, declaration, "istanbul", `istanbul\s+ignore\s+(?:next|if|else|file)`, unnamed),
		comment("coverage", coverage, oneLine, "node:coverage", `node:coverage\s+ignore\s+next(?:\s+(?P<lines>\d+))?`, unnamed),
		comment("coverage", coverage, region, "node:coverage", `node:coverage\s+disable`, unnamed),
		comment("coverage", coverage, closing, "node:coverage", `node:coverage\s+enable`, unnamed),
		comment("Stryker", mutation, oneLine, "stryker", `Stryker\s+disable\s+(?:next-line|once)`, bare),
		comment("Stryker", mutation, region, "stryker", `Stryker\s+disable`, bare),
		comment("Stryker", mutation, closing, "stryker", `Stryker\s+restore`, bare),
	}
}

func pythonComments() []form {
	return []form{
		comment("noqa", lint, wholeFile, "noqa", `(?:flake8|ruff)\s*[:=]\s*noqa`, 0),
		comment("noqa", lint, oneLine, "noqa", `noqa`, trailing),
		comment("noqa", lint, region, "ruff:", `ruff:\s*disable`, 0),
		comment("noqa", lint, closing, "ruff:", `ruff:\s*enable`, 0),
		comment("noqa", lint, oneLine, "ruff:", `ruff:\s*ignore`, 0),
		comment("Pylint", lint, wholeFile, "pylint", `pylint\s*:\s*(?:skip-file|disable-all)`, unnamed),
		comment("Pylint", lint, oneLine, "pylint", `pylint\s*:\s*disable-next`, 0),
		comment("Pylint", lint, byPlace, "pylint", `pylint\s*:\s*disable(?:-msg)?`, 0),
		comment("Pylint", lint, closing, "pylint", `pylint\s*:\s*enable`, 0),
		comment("mypy", types, byPlace, "ignore", `type:\s*ignore`, trailing),
		comment("mypy", types, wholeFile, "mypy:", `mypy:\s*disable[-_]error[-_]code`, 0),
		comment("mypy", types, wholeFile, "mypy:", `mypy:.*?\b(ignore[-_][\w-]+|allow[-_][\w-]+|no[-_](?:check|warn|strict|disallow)[\w-]*|[\w-]+\s*=\s*false)`, unnamed),
		comment("Pyright", types, oneLine, "pyright:", `pyright:\s*ignore`, 0),
		comment("Pyright", types, wholeFile, "pyright:", `pyright:.*?\b(basic|\w+\s*=\s*(?:false|none|warning|information))`, unnamed),
		comment("Pyre", types, wholeFile, "pyre-", `pyre-(?:ignore-all-errors|unsafe)`, 0),
		comment("Pyre", types, oneLine, "pyre-", `pyre-(?:ignore|fixme)`, 0),
		comment("Pyrefly", types, oneLine, "pyrefly:", `pyrefly:\s*ignore(?:-errors)?`, 0),
		comment("ty", types, oneLine, "ty: ignore", `ty:\s*ignore`, 0),
		comment("pytype", types, byPlace, "pytype:", `pytype:\s*(?:disable|skip-file)`, 0),
		comment("pytype", types, closing, "pytype:", `pytype:\s*enable`, 0),
		comment("coverage", coverage, declaration, "pragma", `pragma[:\s]?\s*no\s*(?:cover|branch)`, unnamed|trailing),
		comment("mutmut", mutation, oneLine, "pragma", `pragma:\s*no mutate`, unnamed),
	}
}

func otherComments() []form {
	return []form{
		comment("nolint", lint, region, "nolint", `NOLINTBEGIN|nolint start`, anywhere),
		comment("nolint", lint, closing, "nolint", `NOLINTEND|nolint end`, anywhere),
		comment("nolint", lint, oneLine, "nolint", `(?-i:NOLINT(?:NEXTLINE)?)`, anywhere),
		comment("nolint", lint, declaration, "nolint", `nolint`, 0),
		comment("staticcheck", lint, wholeFile, "lint:file-ignore", `lint:file-ignore`, bare),
		comment("staticcheck", lint, oneLine, "lint:ignore", `lint:ignore`, bare),
		comment("revive", lint, oneLine, "revive:", `revive:disable-(?:next-)?line`, 0),
		comment("revive", lint, region, "revive:", `revive:disable`, 0),
		comment("revive", lint, closing, "revive:", `revive:enable`, 0),
		comment("exhaustive", lint, oneLine, "exhaust", `exhaust(?:ive|ruct):ignore`, unnamed),
		comment("gocyclo", lint, oneLine, "cyclo:", `gocyclo:ignore`, unnamed),
		comment("race detector", security, oneLine, "go:no", `go:no(?:race|checkptr)`, unnamed),
		comment("coverage", coverage, oneLine, "coverage-ignore", `(?:deno-)?coverage-ignore(?:-start)?`, unnamed),
		comment("coverage", coverage, oneLine, "coverage:ignore", `coverage:ignore(?:-line|-start)?`, unnamed),
		comment("RuboCop", lint, byPlace, "rubocop", `rubocop\s*:\s*(?:disable|todo)`, bare),
		comment("RuboCop", lint, closing, "rubocop", `rubocop\s*:\s*enable`, bare),
		comment("RuboCop", lint, byPlace, "standard:", `standard:(?:disable|todo)`, bare),
		comment("RuboCop", lint, closing, "standard:", `standard:enable`, bare),
		comment("Reek", lint, oneLine, ":reek:", `:reek`, 0),
		comment("Sorbet", types, wholeFile, "typed:", `typed:\s*(false|ignore)`, unnamed|label),
		comment("Steep", types, oneLine, "steep:", `steep:ignore(?::start)?`, bare),
		comment("coverage", coverage, toggle, ":nocov:", `:nocov:`, unnamed),
		comment("coverage", coverage, byPlace, "simplecov:", `simplecov:disable`, unnamed),
		comment("coverage", coverage, closing, "simplecov:", `simplecov:enable`, unnamed),
		comment("PHP_CodeSniffer", lint, wholeFile, "phpcs:", `@?phpcs:ignoreFile`, unnamed),
		comment("PHP_CodeSniffer", lint, oneLine, "phpcs:", `@?phpcs:ignore`, bare),
		comment("PHP_CodeSniffer", lint, region, "phpcs:", `@?phpcs:disable`, bare),
		comment("PHP_CodeSniffer", lint, closing, "phpcs:", `@?phpcs:enable`, bare),
		comment("PHP_CodeSniffer", lint, oneLine, "@codingStandards", `@codingStandardsIgnore(?:Line|Start|File)`, unnamed),
		comment("PHPStan", types, oneLine, "@phpstan-ignore", `@phpstan-ignore-(?:next-)?line`, unnamed|anywhere),
		comment("PHPStan", types, oneLine, "@phpstan-ignore", `@phpstan-ignore`, bare|anywhere),
		comment("Psalm", types, declaration, "@psalm-suppress", `@psalm-suppress`, bare|anywhere),
		comment("Phan", types, oneLine, "@phan-", `@phan-(?:file-)?suppress(?:-(?:next|current)-line)?`, bare),
		comment("PHPMD", lint, declaration, "@SuppressWarnings", `@SuppressWarnings(?:\(["']?(PHPMD[\w.]*))`, unnamed),
		comment("coverage", coverage, region, "@codeCoverageIgnore", `@codeCoverageIgnoreStart`, unnamed),
		comment("coverage", coverage, closing, "@codeCoverageIgnore", `@codeCoverageIgnoreEnd`, unnamed),
		comment("coverage", coverage, declaration, "@codeCoverageIgnore", `@codeCoverageIgnore`, unnamed),
		comment("Infection", mutation, declaration, "@infection-", `@infection-ignore-all`, unnamed),
		comment("Checkstyle", lint, region, "checkstyle", `CHECKSTYLE[:. ]\s*OFF`, 0),
		comment("Checkstyle", lint, closing, "checkstyle", `CHECKSTYLE[:. ]\s*ON`, 0),
		comment("Checkstyle", lint, oneLine, "checkstyle", `SUPPRESS CHECKSTYLE`, bare),
		comment("PMD", lint, oneLine, "nopmd", `NOPMD`, unnamed|anywhere|trailing),
		comment("ktlint", lint, byPlace, "ktlint-", `ktlint-disable`, bare|spaced),
		comment("ktlint", lint, closing, "ktlint-", `ktlint-enable`, bare|spaced),
		comment("Scala lint", lint, byPlace, "scala", `scala(?:style|fix):(?:off|ignore|ok)`, bare),
		comment("Scala lint", lint, closing, "scala", `scala(?:style|fix):on`, bare),
		comment("coverage", coverage, region, "$COVERAGE-", `\$COVERAGE-OFF\$`, unnamed),
		comment("coverage", coverage, closing, "$COVERAGE-", `\$COVERAGE-ON\$`, unnamed),
		comment("ReSharper", lint, oneLine, "resharper", `ReSharper disable once`, bare),
		comment("ReSharper", lint, region, "resharper", `ReSharper disable`, bare),
		comment("ReSharper", lint, closing, "resharper", `ReSharper restore`, bare),
		comment("SwiftLint", lint, oneLine, "swiftlint:", `swiftlint:disable:(?:next|this|previous)`, bare|spaced),
		comment("SwiftLint", lint, region, "swiftlint:", `swiftlint:disable`, bare|spaced),
		comment("SwiftLint", lint, closing, "swiftlint:", `swiftlint:enable`, bare|spaced),
		comment("Dart analyzer", lint, wholeFile, "ignore_for_file", `ignore_for_file`, 0),
		comment("Dart analyzer", lint, oneLine, "// ignore:", `(?-i:ignore:\s*([a-z]+_[a-z_]+))`, unnamed),
		comment("Credo", lint, wholeFile, "credo:", `credo:disable-for-this-file`, bare),
		comment("Credo", lint, oneLine, "credo:", `credo:disable-for-[\w:-]+`, bare),
		comment("coverage", coverage, oneLine, "coveralls-ignore", `coveralls-ignore-(?:next-line|start)`, unnamed),
		comment("Luacheck", lint, oneLine, "luacheck:", `luacheck:\s*(?:push\s+)?ignore`, bare),
		comment("Lua language server", types, oneLine, "@diagnostic", `@diagnostic\s+disable(?:-next-line|-line)?`, 0),
		comment("Perl::Critic", lint, byPlace, "no critic", `no critic`, 0),
		comment("HLint", lint, oneLine, "hlint", `HLINT\s+ignore`, bare),
		comment("GHC", lint, wholeFile, "OPTIONS_GHC", `OPTIONS_GHC.*?(-Wno-[\w-]+|-fno-warn-[\w-]+|-w\b)`, unnamed),
		comment("Cppcheck", lint, oneLine, "cppcheck-suppress", `cppcheck-suppress(?:-file|-begin|-macro)?`, bare),
		comment("ShellCheck", lint, declaration, "shellcheck", `shellcheck\s+(?:\w+=\S+\s+)*disable`, 0),
		comment("hadolint", lint, wholeFile, "hadolint", `hadolint\s+global\s+ignore`, 0),
		comment("hadolint", lint, oneLine, "hadolint", `hadolint\s+ignore`, 0),
		comment("yamllint", lint, oneLine, "yamllint", `yamllint\s+disable-line`, bare|spaced),
		comment("yamllint", lint, region, "yamllint", `yamllint\s+disable(?:-file)?`, bare|spaced),
		comment("yamllint", lint, closing, "yamllint", `yamllint\s+enable`, bare|spaced),
		comment("TFLint", lint, oneLine, "tflint-ignore", `tflint-ignore(?:-file)?`, 0),
		comment("buf", lint, oneLine, "buf:lint", `buf:lint:ignore`, bare),
	}
}

func anyLanguageComments() []form {
	return []form{
		comment("nosec", security, oneLine, "nosec", `#?nosec`, 0),
		comment("nosec", security, oneLine, "gosec:", `gosec:disable`, 0),
		comment("Semgrep", security, oneLine, "nosem", `nosem(?:grep)?`, anywhere),
		comment("Sonar", lint, oneLine, "nosonar", `NOSONAR`, anywhere|trailing),
		comment("CodeQL", security, oneLine, "codeql", `codeql\s*\[([^\]]+)\]`, unnamed),
		comment("CodeQL", security, oneLine, "lgtm", `lgtm\s*\[([^\]]+)\]`, unnamed),
		comment("DeepSource", lint, oneLine, "skipcq", `skipcq`, 0),
		comment("Snyk", security, oneLine, "deepcode", `(?:file\s+)?deepcode\s+ignore`, bare),
		comment("Checkov", security, oneLine, ":skip", `(?:checkov|bridgecrew):skip`, 0),
		comment("Trivy", security, oneLine, ":ignore", `(?:tfsec|trivy):ignore`, 0),
		comment("KICS", security, oneLine, "kics-scan", `kics-scan\s+(?:ignore(?:-line|-block)?|disable)`, 0),
		comment("zizmor", security, oneLine, "zizmor:", `zizmor:\s*ignore`, 0),
		comment("secret scan", security, oneLine, "gitleaks:allow", `gitleaks:allow`, unnamed|anywhere|trailing),
		comment("secret scan", security, oneLine, ":ignore", `trufflehog:ignore`, unnamed|anywhere|trailing),
		comment("secret scan", security, oneLine, "pragma", `pragma:\s*(?:allow|white)list\s+(?:nextline\s+)?secret`, unnamed),
		comment("JetBrains", lint, oneLine, "noinspection", `@?noinspection`, bare),
		comment("coverage", coverage, oneLine, "_EXCL_", `(?:LCOV|GCOVR?|GRCOV)_EXCL_(?:BR_)?LINE`, unnamed|anywhere|trailing),
		comment("coverage", coverage, region, "_EXCL_", `(?:LCOV|GCOVR?|GRCOV)_EXCL_(?:BR_)?START`, unnamed|anywhere),
		comment("coverage", coverage, closing, "_EXCL_", `(?:LCOV|GCOVR?|GRCOV)_EXCL_(?:BR_)?STOP`, unnamed|anywhere),
		comment("coverage", coverage, closing, "nocov", `nocov end`, unnamed),
		comment("coverage", coverage, byPlace, "nocov", `nocov(?:er| start)?`, unnamed),
		comment("generated-file", lint, wholeFile, "generated", `Code generated .*DO NOT EDIT|<auto-?generated|@generated`, unnamed|label),
	}
}

// codeForms are attributes, annotations and pragmas. Their rules are the
// arguments in the bracket that ends the marker, or else the rest of the line.
func codeForms() []form {
	const rustLevel = `\s*\[\s*(?:cfg_attr\s*\([^\]]*?,\s*)?(?:allow|expect)\s*\(`
	const annotation = `@(?:\w+[.:])*`
	const attribute = `[\[,:]\s*(?:\w+\.)*`
	return []form{
		code("Rust", lint, wholeFile, "#![", `#!`+rustLevel, 0),
		code("Rust", lint, declaration, "allow", `#`+rustLevel, 0),
		code("Rust", lint, declaration, "#[expect", `#`+rustLevel, 0),
		code("Rust", lint, declaration, "cfg_attr", `#`+rustLevel, 0),
		code("coverage", coverage, declaration, "coverage", `#!?\[[^\]]*?\b(?:coverage\s*\(\s*off|no_coverage|not\s*\(\s*coverage\b)`, unnamed),
		code("coverage", coverage, declaration, "tarpaulin", `#!?\[[^\]]*?(?:not\s*\(\s*tarpaulin(?:_include)?|tarpaulin(?:::|,\s*)skip)`, unnamed),
		code("cargo-mutants", mutation, declaration, "mutants::skip", `#!?\[[^\]]*?mutants::skip`, unnamed),
		code("compiler", lint, wholeFile, "@file:", `@file:\s*\[?\s*(?:\w+\.)*Suppress(?:Warnings)?\s*\(`, 0),
		code("compiler", lint, declaration, "Suppress", annotation+`Suppress(?:Warnings|FBWarnings|Lint)?\s*\(`, 0),
		code("compiler", lint, declaration, "SuppressFBWarnings", annotation+`SuppressFBWarnings\s*\n`, unnamed),
		code("compiler", lint, declaration, "@nowarn", `@nowarn\b`, unnamed),
		code("coverage", coverage, declaration, "Generated", annotation+`Generated\b`, unnamed|label),
		code("coverage", coverage, declaration, "@ExcludeFrom", `@ExcludeFrom\w*(?:Jacoco|Coverage|Generated)\w*`, unnamed),
		code("coverage", coverage, declaration, "CoverageIgnore", `(?:@|#\[\s*[\w\\]*?)(?:Code)?CoverageIgnore\b`, unnamed),
		code("PIT", mutation, declaration, "DoNotMutate", annotation+`DoNotMutate\b`, unnamed),
		code("analyzer", lint, declaration, "SuppressMessage", attribute+`(?:Unconditional)?SuppressMessage(?:Attribute)?\s*\(`, 0),
		code("coverage", coverage, declaration, "ExcludeFromCodeCoverage", attribute+`ExcludeFromCodeCoverage(?:Attribute)?\b`, unnamed),
		code("compiler", lint, region, "pragma", `#[ \t]*pragma[ \t]+(?:warning[ \t(]+(?:disable|suppress)[ \t:]*|(?:GCC|clang)[ \t]+diagnostic[ \t]+ignored)`, 0),
		code("compiler", lint, closing, "pragma", `#[ \t]*pragma[ \t]+(?:warning[ \t(]+(?:restore|default|pop)[ \t:]*|(?:GCC|clang)[ \t]+diagnostic[ \t]+pop)`, 0),
		code("nullable", types, region, "nullable disable", `#[ \t]*nullable[ \t]+disable`, unnamed),
		code("nullable", types, closing, "#nullable", `#[ \t]*nullable[ \t]+(?:enable|restore)`, unnamed),
		code("compiler", lint, wholeFile, "#nowarn", `#nowarn\b`, 0),
		code("sanitizer", security, declaration, "no_sanitize", `(?:__attribute__\s*\(\(|\[\[\w+::)\s*no_sanitize\w*`, unnamed),
		code("mypy", types, declaration, "no_type_check", annotation+`no_type_check\b`, unnamed),
		code("Dialyzer", types, declaration, "dialyzer", `(?m)^[ \t]*[@-]dialyzer\b`, unnamed),
		code("clj-kondo", lint, oneLine, ":clj-kondo/ignore", `#_\{?:clj-kondo/ignore`, unnamed),
	}
}
