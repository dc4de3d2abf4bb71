// Package php reads PHP tests: PHPUnit and Pest.
package php

import (
	"path"
	"regexp"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/fluent"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
	"github.com/gauntlet-gate/gauntlet/checks/internal/syntax"
)

// Language is the reader for PHP.
var Language = &suite.Language{
	Name:       "PHP",
	Extensions: []string{".php"},
	Parse:      parse,
	Resolve:    resolve,
	Ambient:    ambient,
	CatchAll:   []string{"Throwable", "Exception", "AssertionFailedError", "ExpectationFailedException"},
}

// resolve tries each tail of a class's name as a path, under each folder of tests above a file.
func resolve(from, class string) []string {
	var files []string
	parts := strings.Split(class, `\`)
	for dir := path.Dir(from); dir != "." && suite.IsTestPath(dir+"/x"); dir = path.Dir(dir) {
		for first := 1; first < len(parts); first++ {
			files = append(files, path.Join(dir, path.Join(parts[first:]...))+".php")
		}
	}
	return files
}

// ambient finds a class of the same namespace, and Pest's shared functions.
func ambient(from, name string) []string {
	switch {
	case strings.HasPrefix(name, "$"), strings.HasPrefix(name, field):
		return nil
	case name != "" && name[0] >= 'A' && name[0] <= 'Z':
		return []string{path.Join(path.Dir(from), name+".php")}
	}
	root, _, _ := strings.Cut(from, "tests/")
	return []string{root + "tests/Pest.php", root + "tests/Helpers.php", root + "tests/Datasets.php"}
}

// field starts the name of a property of the test class.
const field = "->"

type reader struct {
	*lower.Walker
	declared map[string]bool
	// usualName says that PHPUnit picks up the file with its default settings.
	usualName bool
}

var usualName = regexp.MustCompile(`Test\.php$`)

func parse(name string, content []byte) (*tree.File, error) {
	source, err := lower.Parse(syntax.PHP, content)
	if err == nil {
		err = source.Check("assert", "expect", "function test", "markTest")
	}
	if err != nil {
		return nil, err
	}
	r := &reader{usualName: usualName.MatchString(path.Base(name))}
	r.Walker = lower.NewWalker(plain, r.expressions(), r.statements(), r.declarations())
	file := tree.Block(r.Under(source.Root, "")...)
	lower.DeclareLocals(file, func(name string) bool { return strings.HasPrefix(name, "$") })
	r.declared = fluent.Declared(file.Kids)
	body, err := fluent.Rewrite(file.Kids, r.step)
	if err != nil {
		return nil, err
	}
	return &tree.File{Body: body}, nil
}
