package setup

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/round"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// Health is how one thing that the gate needs stands.
type Health string

// The healths. Only a problem makes `gauntlet doctor` fail.
const (
	OK      Health = "ok"
	Warning Health = "warning"
	Problem Health = "problem"
)

// Diagnosis is one thing that was checked.
type Diagnosis struct {
	Subject string `json:"subject"`
	Status  Health `json:"status"`
	// Message says what was seen and, unless all is well, the cure.
	Message string `json:"message"`
}

// Diagnose checks what the gate needs for the project in the current folder.
func Diagnose(ctx context.Context) []Diagnosis {
	repo, err := git.Open(ctx, ".")
	if err != nil {
		return []Diagnosis{{"git", Problem, err.Error()}, diagnoseBrowser(ctx, contract.Web{})}
	}
	found := []Diagnosis{diagnoseGit(ctx, repo)}
	root, err := round.Root(ctx, round.Request{Dir: "."})
	var read contract.Contract
	if err == nil {
		read, err = contract.Load(filepath.Join(root, contract.FileName))
	}
	if err == nil {
		err = read.CheckRules(checks.Rules())
	}
	if err != nil {
		found = append(found, Diagnosis{"contract", Problem, err.Error()})
	} else {
		found = append(found, Diagnosis{"contract", OK, "commands: " + strings.Join(read.Commands(), "; ")})
		found = append(found, diagnosePrograms(read)...)
	}
	found = append(found, diagnoseBrowser(ctx, read.Settings.Web))
	return append(found, diagnoseWorkflows(repo.Root())...)
}

// oldestGit is the minor version of git 2 that has every option that the gate uses.
const oldestGit = 33

func diagnoseGit(ctx context.Context, repo *git.Repo) Diagnosis {
	version, _ := repo.Run(ctx, "version") // Open has shown that git runs.
	if match := regexp.MustCompile(`version 2\.(\d+)`).FindStringSubmatch(version); match != nil {
		if minor, _ := strconv.Atoi(match[1]); minor < oldestGit {
			return Diagnosis{"git", Problem, fmt.Sprintf("%s is too old; install 2.%d or later", version, oldestGit)}
		}
	}
	change, err := repo.Compare(ctx, "", "")
	if err != nil {
		return Diagnosis{"git", Problem, err.Error()}
	}
	change.Close()
	return Diagnosis{"git", OK, version}
}

func diagnosePrograms(read contract.Contract) []Diagnosis {
	var found []Diagnosis
	for _, program := range checks.Programs(read) {
		switch {
		case installed(program.Name):
			found = append(found, Diagnosis{"program", OK, program.Name})
		case program.AfterSetup:
			found = append(found, Diagnosis{"program", Warning, program.Name + " is not on PATH; install it, unless the contract's setup does"})
		default:
			found = append(found, Diagnosis{"program", Problem, program.Name + " is not on PATH; install it, or correct the contract"})
		}
	}
	return found
}

func diagnoseBrowser(ctx context.Context, web contract.Web) Diagnosis {
	switch err := checks.TryBrowser(ctx, web); {
	case err == nil:
		return Diagnosis{"browser", OK, "Chromium starts"}
	case web.HasTarget():
		return Diagnosis{"browser", Problem, err.Error()}
	default:
		return Diagnosis{"browser", Warning, "only the viewport check needs one: " + err.Error()}
	}
}
