package setting

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

var (
	pathStart = regexp.MustCompile(`^(\^|<rootDir>|%\w+%|\./|/|\*\*/|\*/|\.\*/?)+`)
	pathEnd   = regexp.MustCompile(`(/\*+|/\.\.\.|/?\.\*|/|\$)+$`)
	regexBits = strings.NewReplacer(`\.`, ".", `\/`, "/", ".*", "*", ".+", "*")
)

// normalPath reduces a glob or a regular expression to what tells paths apart.
// "" is every path.
func normalPath(pattern string) string {
	if strings.HasSuffix(pattern, ".*") && !strings.ContainsAny(pattern, `/\`) && len(pattern) > 2 {
		return pattern
	}
	pattern = pathEnd.ReplaceAllString(pathStart.ReplaceAllString(pattern, ""), "")
	if strings.ContainsAny(pattern, `\`) {
		pattern = regexBits.Replace(pattern)
	}
	if pattern == "." || pattern == "..." || pattern == "*" || pattern == "**" {
		return ""
	}
	return pattern
}

// Covers reports whether a pattern takes in a path, or all of another pattern.
func Covers(pattern, name string) bool {
	pattern, name = normalPath(pattern), normalPath(name)
	if pattern == "" || pattern == name {
		return true
	}
	if !strings.Contains(pattern, "/") && !strings.Contains(name, "/") && !strings.Contains(pattern, "*") {
		return strings.HasPrefix(name, pattern+".") || strings.HasPrefix(name, pattern+"::")
	}
	return doublestar.MatchUnvalidated("**/"+pattern+"{,/**}", name)
}

func coveredBy(facts []Fact, name string) bool {
	return slices.ContainsFunc(facts, func(f Fact) bool { return Covers(f.value, name) })
}

func folderNamed(names string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)(^|[/*])(` + strings.Join(strings.Fields(names), "|") + `)(/|\*|$)`)
}

var (
	notWrittenByHand = folderNamed(`node_modules bower_components _?vendor(ed)? third[-_]?party dist(-\w+)? _*generated_* [\w-]*[-_]generated
		__pycache__ \.?venv site-packages \w*\.egg(-info|s)? htmlcov storybook-static playwright-report test-results _build _site
		\.(git|hg|svn|tox|nox|next|nuxt|output|cache|turbo|yarn|idea|vscode|vercel|netlify|svelte-kit|astro|docusaurus|vitepress|angular|gradle|nyc_output|\w+_cache|direnv|env|claude|worktrees|history|temp|tmp|pnpm-store|stryker-tmp|wrangler|expo)
		testdata _*fixtures?_* __snapshots__ migrations db/migrate db/schema\.rb`)
	sideFolder = folderNamed(`build builds out output target coverage te?mp cache bin obj gen public static lib-cov reports? esm cjs umd logs? env storage
		builtin docs? website examples? samples? playground`)
	sourceFolder  = regexp.MustCompile(`^(src|lib|app|pkg|internal|tests?|spec)/`)
	generatedFile = regexp.MustCompile(`(?i)[._](min|bundle|pb|pb2|pb2_grpc|pb\.gw|gen|generated|designer|g)(\.[\w*]+)?\*?$|zz_generated|_pb2|` +
		`\.(d\.[cm]?ts|md|mdx|json|lock|ya?ml|snap|svg|png|map|txt|csv|html|log|pyc|po|ipynb)$|(^|/)(CHANGELOG|LICENSE|_version\.py)`)
	testPath = regexp.MustCompile(`(?i)(^|[/*._-])_*(tests?|specs?|e2e|conftest)_*([/*._-]|$)|(?-i:Tests?(\.\w+|\*|\]\*)?$)`)
	// testFile is narrower than testPath: a file that a runner would collect.
	testFile    = regexp.MustCompile(`(^|/)test_[^/]*\.py$|[._](test|spec)\.\w+$|Tests?\.(java|kt|cs|php)$`)
	testSupport = regexp.MustCompile(`(?i)(^|[/*._-])_*(mocks?|stories|storybook|benchmarks?|bench|testutils?|typings|__main__|setup)_*([/*._-]|$)|\.config\.`)
	browserTest = folderNamed(`(tests?-)?e2e playwright cypress`)
	codeFile    = regexp.MustCompile(`\.(go|[cm]?[jt]sx?|vue|svelte|py|rs|java|kt|cs|rb|php)$`)
)

// needsNoCheck reports whether a path is one that a tool of this kind is
// expected to leave alone, such as build output, or tests for coverage.
func needsNoCheck(does, pattern string) bool {
	name := normalPath(pattern)
	switch {
	case name == "" || strings.Contains(name, "../"):
		return false
	case notWrittenByHand.MatchString(name) || generatedFile.MatchString(name):
		return true
	case sideFolder.MatchString(name) && !sourceFolder.MatchString(name):
		return true
	}
	return does == "coverage" && (testPath.MatchString(name) || testSupport.MatchString(name))
}

// fileQuery names a list of the base's files. Each pair of commands asks for the same few.
type fileQuery struct{ dir, does, pattern string }

// matching lists the checkable files that a fact's pattern takes in.
func (c *Comparison) matching(fact Fact) []string {
	query := fileQuery{fact.dir, fact.tool.Does, fact.value}
	if _, known := c.files[query]; !known {
		c.files[query] = slices.DeleteFunc(slices.Clone(c.checkable(query.dir, query.does)), func(name string) bool { return !Covers(query.pattern, name) })
	}
	return c.files[query]
}

// checkable lists the base's files under dir that a tool would look at, relative to dir.
func (c *Comparison) checkable(dir, does string) []string {
	if isVariant(dir) {
		dir = path.Dir(dir)
	}
	files, known := c.files[fileQuery{dir: dir, does: does}]
	if known {
		return files
	}
	for _, name := range c.change.Before.Paths() {
		if !within(name, dir) || !codeFile.MatchString(name) {
			continue
		}
		name = strings.TrimPrefix(name, dir+"/")
		if (does != "test" || testFile.MatchString(name)) && !needsNoCheck(does, name) {
			files = append(files, name)
		}
	}
	c.files[fileQuery{dir: dir, does: does}] = files
	return files
}
