package checks

import (
	"context"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/browser"
	"github.com/gauntlet-gate/gauntlet/checks/internal/script"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

// Program is a program that a contract expects to find on PATH.
type Program struct {
	Name string
	// AfterSetup says that setup runs first, and so may install it.
	AfterSetup bool
}

// Programs lists the programs that a contract's commands call by name.
func Programs(read contract.Contract) []Program {
	var programs []Program
	for i, command := range slices.Concat(read.Settings.Setup, read.Commands(), []string{read.Settings.Web.Start}) {
		for _, name := range script.Programs(command) {
			if !strings.Contains(name, "/") && !slices.ContainsFunc(programs, func(p Program) bool { return p.Name == name }) {
				programs = append(programs, Program{Name: name, AfterSetup: i > 0 && len(read.Settings.Setup) > 0})
			}
		}
	}
	return programs
}

// TryBrowser starts and stops the browser that the viewport check would use.
func TryBrowser(ctx context.Context, web contract.Web) error {
	chromium, err := browser.Start(ctx, web.Browser)
	if err == nil {
		chromium.Close()
	}
	return err
}
