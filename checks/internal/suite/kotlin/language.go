// Package kotlin reads Kotlin tests. The frameworks and libraries are in package jvm.
package kotlin

import (
	"path"
	"regexp"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/java"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/jvm"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
	"github.com/gauntlet-gate/gauntlet/checks/internal/syntax"
)

// Language is the reader for Kotlin. It follows helpers into Java.
var Language = &suite.Language{
	Name:       "Kotlin",
	Extensions: []string{".kt"},
	Parse:      parse,
	Holds:      jvm.Holds,
	Discovers:  jvm.Discovers,
	Resolve:    jvm.Resolve(".kt", ".java"),
	Ambient:    jvm.Ambient(".java"),
	Declared:   declared,
	CatchAll:   jvm.CatchAll,
	Broad:      jvm.Broad,
	Typed:      true,
}

type reader struct {
	*lower.Walker
	file jvm.File
	// aliases maps the names that imports are given to their own.
	aliases map[string]string
}

func parse(name string, content []byte) (*tree.File, error) {
	if path.Ext(name) == ".java" {
		return java.Language.Parse(name, content)
	}
	content = append(content[:len(content):len(content)], '\n')
	source, err := lower.ParseMasked(syntax.Kotlin, content, mask(content))
	if err == nil {
		err = source.Check(jvm.Telling...)
	}
	if err != nil {
		return nil, err
	}
	r := &reader{file: jvm.File{Extensions: map[string]bool{}}}
	r.Walker = lower.NewWalker(plain, r.expressions(), r.statements(), r.declarations())
	return r.file.Finish(r.Under(source.Root, ""))
}

var topLevel = regexp.MustCompile(`(?m)^(?:[a-z]+ )*?(?:fun|val|class|object|interface) (?:<.*?> )?(?:\S+\.)?(\w+)`)

func declared(content []byte) []string {
	var names []string
	for _, match := range topLevel.FindAllSubmatch(content, -1) {
		names = append(names, string(match[1]))
	}
	return names
}
