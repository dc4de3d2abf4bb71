package subject

import (
	"path"
	"slices"
	"strings"
)

// compareManifests tells a dependency's new version from the project's own.
func compareManifests(files []File) (bumped bool, released string) {
	own := map[string]bool{}
	for _, file := range files {
		if was, is := ownVersion(file.Path(), file.Before), ownVersion(file.Path(), file.After); was != is {
			own[was], own[is], released = true, true, is
		}
	}
	bumped = slices.ContainsFunc(files, func(file File) bool {
		return !slices.Equal(versions(file.Path(), file.Before, own), versions(file.Path(), file.After, own))
	})
	return bumped, released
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

// versions lists the tokens of a manifest that may be a dependency's version.
func versions(name string, content []byte, own map[string]bool) []string {
	var found []string
	for _, t := range tokenize(name, string(content)) {
		if strings.ContainsAny(t.text, "0123456789") && !strings.Contains(t.text, " -") && !own[t.text] {
			found = append(found, t.text)
		}
	}
	slices.Sort(found)
	return found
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
