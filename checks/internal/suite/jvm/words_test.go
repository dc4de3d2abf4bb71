package jvm

import (
	"testing"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

func TestWordsParse(t *testing.T) {
	for _, words := range []tree.Words{assertions, assumptions, methods, functions, constants, assertJ.Words, truth.Words, kotest.Words, hamcrest.Words} {
		if err := words.Validate(); err != nil {
			t.Error(err)
		}
	}
}
