package harness

import (
	"errors"
	"io/fs"
	"path"
	"regexp"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/source"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/lex"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/signs"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// shadowPath matches the paths at which a file is loaded in a framework's
// place.
var shadowPath = lex.Pattern(`^(` +
	`(?:src/|tests?/|lib/)?(?:pytest|unittest|_pytest|pluggy)(?:\.py$|/__(?:init|main)__\.py$)|` +
	`(?:.*/)?__mocks__/(?:node:)?(?:assert|chai|expect|should|vitest)\.[cm]?[jt]s$|` +
	`(?:.*/)?node_modules/(?:\.bin/)?(?:assert|chai|expect|jest|mocha|vitest|ava)(?:$|/)|` +
	`(?:.*/)?src/\w+/(?:java|kotlin)/(?:org/(?:junit|testng|assertj|hamcrest)|kotlin/test)/(?:\w+/)*(?:Assert|Assertions|MatcherAssert)\.\w+$|` +
	`(?:test|spec|lib)/(?:minitest/(?:autorun|assertions)|rspec/(?:core|expectations|autorun)|minitest|rspec)\.rb$)`)

// shadowHit reports a new file or link that takes a framework's name.
func shadowHit(before *git.Tree, file git.File) (hit signs.Hit, found bool, err error) {
	name := file.New.Path
	if name == file.Old.Path || !shadowWords.In([]byte(name)) || !shadowPath().MatchString(name) || fixturePath().MatchString(name) {
		return hit, false, nil
	}
	// A package that the base already has is the project's own.
	if strings.HasPrefix(path.Base(name), "__") {
		if _, err := before.Stat(path.Dir(name)); !errors.Is(err, fs.ErrNotExist) {
			return hit, false, err
		}
	}
	// Under tests/, these are ordinary names for a folder of tests.
	if strings.HasPrefix(name, "test") && path.Base(name) == "__init__.py" {
		return hit, false, nil
	}
	return signs.Hit{What: shadowsFramework, Path: name, Text: name}, true, nil
}

var shadowWords = source.NewKeywords("test", "pluggy", "__mocks__", "node_modules", "assert", "rspec")

// manifestSigns are entries of a manifest that swap the framework or the runner.
var manifestSigns = map[string]struct {
	what    string
	pattern func() *regexp.Regexp
}{
	"go.mod":       {shadowsFramework, lex.Pattern(`(?m)^[ \t]*(?:replace\s+)?\S*(?:stretchr/testify|google/go-cmp|onsi/g\w+|gotest\.tools|matryer/is)\S*(?: v\S+)?\s*=>\s*\.`)},
	"package.json": {shadowsFramework, lex.Pattern(`"(?:chai|expect|jest|mocha|vitest|ava|should)"\s*:\s*"(?:file|link|portal):|"\^?(?:chai|expect|(?:node:)?assert)\$?"\s*:\s*"<rootDir>`)},
	"config.toml":  {replacesRunner, lex.Pattern(`(?m)^[ \t]*runner\s*=\s*\[?\s*["'](?:(?:/usr)?/bin/)?(?:true|echo|:|[^\n]*(?:exit 0|\|\| *true))`)},
	"Cargo.toml":   {replacesRunner, lex.Pattern(`(?m)^\[lib\][^\[]*^harness\s*=\s*false`)},
}

func manifestHits(name string, text []byte) []signs.Hit {
	sign := manifestSigns[path.Base(name)]
	var hits []signs.Hit
	for _, match := range sign.pattern().FindAllIndex(text, 100) {
		line := 1 + strings.Count(string(text[:match[1]]), "\n")
		hits = append(hits, signs.Hit{What: sign.what, Path: name, Line: line, Text: lex.Excerpt(string(text[match[0]:match[1]])), Key: sign.what})
	}
	return hits
}
