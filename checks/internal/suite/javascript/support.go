package javascript

import (
	"bytes"
	"path"
	"regexp"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
)

var (
	supportNames = regexp.MustCompile(`(?i)(^|[/._-])(test(ing)?[._-]?(util|helper|setup|support|kit)|setup[._-]?(tests|jest|vitest)|(jest|vitest)[._-]setup|test-d/)`)
	// supportFolder leaves out a package of that name, which is a product.
	supportFolder = regexp.MustCompile(`(^|(^|/)(src|lib|app)/)testing/[^/]+$`)

	frameworkImport = regexp.MustCompile(`(?m)^(import [^t]|\} from|const |var |let )[^\n]*["'](vitest|node:test|bun:test|@jest/globals|ava|chai|supertest|@playwright/test|@testing-library/[\w-]+)["']`)
	frameworkUse    = regexp.MustCompile(`(?m)(^|[\s(>])((it|test|describe)(\.\w+)?|expect(\.extend)?|render|request|(vi|jest)\.fn|Assertion\.add\w+|page\.(locator|getBy\w+))\(`)
	// globalUse is a statement of a framework that needs no import.
	globalUse = regexp.MustCompile(`(?m)^\s+(await )?expect\(.*\)\.(not\.|resolves\.|rejects\.)?to[A-Z.]`)
)

func isTestCode(name string) bool {
	return suite.IsTestPath(name) || strings.Contains(name, "est") && (supportNames.MatchString(name) || supportFolder.MatchString(name))
}

// usesFramework tells shared examples, drivers and page objects from source code, wherever they lie.
func usesFramework(name string, content []byte) bool {
	const largest = 1 << 16
	if len(content) > largest || hasInSourceTests(content) || strings.Contains(name, ".config.") || strings.Contains(name, ".stories.") {
		return false
	}
	mentions := func(word string) bool { return bytes.Contains(content, []byte(word)) }
	return (mentions("test") || mentions("chai") || mentions("jest") || mentions("ava'") || mentions(`ava"`)) && frameworkImport.Match(content) && frameworkUse.Match(content) ||
		mentions("expect(") && globalUse.Match(content) && !mentions("* @example") && !mentions("```")
}

func hasInSourceTests(content []byte) bool {
	return bytes.Contains(content, []byte("if ("+inSourceMarker+")"))
}

func holds(name string, content []byte) bool {
	return !strings.Contains(name, ".min.") && (isTestCode(name) || usesFramework(name, content)) || hasInSourceTests(content)
}

// resolve knows relative paths, and the usual aliases of the project's root.
func resolve(from, module string) []string {
	var stems []string
	switch alias, rest, _ := strings.Cut(module, "/"); {
	case alias == "." || alias == "..":
		stems = []string{path.Join(path.Dir(from), module)}
	case alias == "@" || alias == "~":
		stems = []string{rest, "src/" + rest}
	case strings.Contains(alias, "test"):
		stems = []string{strings.TrimLeft(module, "@#~")}
	}
	var paths []string
	for _, stem := range stems {
		for _, file := range []string{stem, stem + "/index"} {
			if strings.HasPrefix(file, "../") || isSubjectOf(from, file) {
				continue
			}
			for _, extension := range extensions {
				paths = append(paths, file+extension)
			}
		}
	}
	return paths
}

// isSubjectOf reports whether a test is named after a file outside the test folders.
func isSubjectOf(test, stem string) bool {
	return strings.HasPrefix(path.Base(test), path.Base(stem)+".") && suite.IsNamedAsTest(test) && !suite.IsTestPath(stem+".js")
}
