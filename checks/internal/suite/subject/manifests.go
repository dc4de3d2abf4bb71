package subject

import (
	"path"
	"slices"
	"strings"
)

// linters check or format code, and take no part in running it.
var linters = set(`eslint prettier stylelint biome oxlint commitlint husky lint-staged ruff black isort flake8 pylint mypy pyright pre-commit bandit
	rubocop phpstan psalm php-cs-fixer detekt ktlint`)

// compareManifests tells a dependency's new version from the project's own, and from a linter's.
func (c *Change) compareManifests(files []File) {
	own := map[string]bool{}
	for _, file := range files {
		if was, is := ownVersion(file.Path(), file.Before), ownVersion(file.Path(), file.After); was != is {
			own[was], own[is], c.released = true, true, is
		}
	}
	var locked bool
	for _, file := range files {
		before, after := versions(file.Path(), file.Before, own), versions(file.Path(), file.After, own)
		isLock := strings.Contains(path.Base(file.Path()), "lock")
		for tool := range after {
			if tool != "" && !isLock && !slices.Equal(before[tool], after[tool]) {
				c.tools = append(c.tools, tool)
			}
		}
		if !slices.Equal(before[""], after[""]) {
			locked, c.opaque = locked || isLock, c.opaque || !isLock
		}
	}
	// A linter brings its own dependencies into the lock file.
	c.opaque = c.opaque || locked && len(c.tools) == 0
}

func ownVersion(name string, content []byte) string {
	if !slices.Contains([]string{"package.json", "composer.json", "pyproject.toml", "Cargo.toml", "setup.py"}, path.Base(name)) {
		return ""
	}
	tokens := tokenize(name, string(content))
	for i, t := range tokens[:max(0, len(tokens)-2)] {
		if t.text == "version" && t.indent >= 0 && tokens[i+2].kind == quoted {
			return tokens[i+2].text
		}
	}
	return ""
}

// versions lists the tokens of a manifest that may be a version, under the
// linter that each belongs to, or else under "".
func versions(name string, content []byte, own map[string]bool) map[string][]string {
	found := map[string][]string{}
	tool := ""
	for _, t := range tokenize(name, string(content)) {
		if t.indent >= 0 || t.afterComma && !startsWithVersion(t.text) {
			tool = ""
		}
		if words := strings.FieldsFunc(t.text, func(r rune) bool { return strings.ContainsRune("@/=<>~[ ", r) }); len(words) > 0 {
			last := words[len(words)-1]
			for _, word := range []string{words[0], strings.Split(words[0], "-")[0], last} {
				if linters[word] {
					tool = word
				}
			}
		}
		if strings.ContainsAny(t.text, "0123456789") && !strings.Contains(t.text, " -") && !own[t.text] {
			found[tool] = append(found[tool], t.text)
		}
	}
	for _, list := range found {
		slices.Sort(list)
	}
	return found
}

func startsWithVersion(text string) bool {
	return text != "" && strings.ContainsAny(text[:1], "0123456789~^<>=")
}

// showsVersion reports whether a test is about the version that a change releases.
func (c *Change) showsVersion(uses *Uses) bool {
	if c.released == "" {
		return false
	}
	for literal := range uses.Literals {
		if strings.Contains(literal, c.released) {
			return true
		}
	}
	return strings.Contains(strings.ToLower(uses.Title), "version")
}
