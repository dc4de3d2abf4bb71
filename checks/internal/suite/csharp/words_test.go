package csharp

import (
	"testing"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

func TestWordsParse(t *testing.T) {
	for _, words := range []tree.Words{assertions, skipping, methods, functions, constants, should.Words, constraints.Words} {
		if err := words.Validate(); err != nil {
			t.Error(err)
		}
	}
}
