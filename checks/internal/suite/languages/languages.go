// Package languages lists the readers.
package languages

import (
	"path"
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/csharp"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/golang"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/java"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/javascript"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/kotlin"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/php"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/python"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/ruby"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/rust"
)

// all is the one list of readers. A reader loads its grammar on first use.
var all = []*suite.Language{
	golang.Language,
	javascript.Language,
	python.Language,
	java.Language,
	kotlin.Language,
	rust.Language,
	csharp.Language,
	ruby.Language,
	php.Language,
}

// For returns the reader of a file, or nil if there is none.
func For(name string) *suite.Language {
	extension := path.Ext(name)
	for _, language := range all {
		if slices.Contains(language.Extensions, extension) {
			return language
		}
	}
	return nil
}
