package config

import (
	"testing"

	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/scan/scantest"
)

func TestCases(t *testing.T) { scantest.Run(t, "testdata", Scanner) }
