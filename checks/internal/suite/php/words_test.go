package php

import (
	"testing"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

func TestWordsParse(t *testing.T) {
	for _, words := range []tree.Words{assertions, responses, functions, methods, operators, pest.Words} {
		if err := words.Validate(); err != nil {
			t.Error(err)
		}
	}
}
