// Package java reads Java tests. The frameworks and libraries are in package jvm.
package java

import (
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/jvm"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
	"github.com/gauntlet-gate/gauntlet/checks/internal/syntax"
)

// Language is the reader for Java.
var Language = &suite.Language{
	Name:       "Java",
	Extensions: []string{".java"},
	Parse:      parse,
	Holds:      jvm.Holds,
	Discovers:  jvm.Discovers,
	Resolve:    jvm.Resolve(".java"),
	Ambient:    jvm.Ambient(".java"),
	CatchAll:   jvm.CatchAll,
	Broad:      jvm.Broad,
	Accessors:  true,
	Typed:      true,
}

type reader struct {
	*lower.Walker
	file jvm.File
}

func parse(_ string, content []byte) (*tree.File, error) {
	source, err := lower.Parse(syntax.Java, content)
	if err == nil {
		err = source.Check(jvm.Telling...)
	}
	if err != nil {
		return nil, err
	}
	r := &reader{}
	r.Walker = lower.NewWalker(plain, r.expressions(), r.declarations())
	return r.file.Finish(r.Under(source.Root, ""))
}
