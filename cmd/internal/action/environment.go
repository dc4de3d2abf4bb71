package action

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/sethvargo/go-githubactions"

	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

// inputs are the action's inputs, with their defaults filled in.
type inputs struct {
	token, signingKey string
	contract          string
	checkName         string
	workingDirectory  string
	// pull is the number as it was typed, or "".
	pull string
	// reportPath is the downloaded report that a workflow_run job relays.
	reportPath string
	// shard is I/N as it was typed, and merge the shards' folders, one a line.
	shard, merge string
}

func readInputs() inputs {
	runner := githubactions.New()
	input := func(name string) string {
		// A shell in between can drop variables with a hyphen in their names.
		return cmp.Or(runner.GetInput(name), runner.GetInput(strings.ReplaceAll(name, "-", "_")))
	}
	return inputs{
		token:            cmp.Or(input("github-token"), os.Getenv("GITHUB_TOKEN")),
		signingKey:       cmp.Or(input("signing-key"), os.Getenv("GAUNTLET_SIGNING_KEY")),
		contract:         cmp.Or(input("contract"), contract.FileName),
		checkName:        cmp.Or(input("check-name"), "Gauntlet"),
		workingDirectory: input("working-directory"),
		pull:             input("pr"),
		reportPath:       input("report-path"),
		shard:            input("shard"),
		merge:            input("merge"),
	}
}

// environment is what the runner says about the job.
type environment struct {
	eventName, eventPath string
	repository           string
	serverURL, apiURL    string
	workspace            string
	sha, ref             string
	refProtected         bool
	actor                string
	runID                string
	// workflow is the path of this workflow's file.
	workflow string
}

func readEnvironment() (environment, error) {
	env := environment{
		eventName:    os.Getenv("GITHUB_EVENT_NAME"),
		eventPath:    os.Getenv("GITHUB_EVENT_PATH"),
		repository:   os.Getenv("GITHUB_REPOSITORY"),
		serverURL:    strings.TrimSuffix(cmp.Or(os.Getenv("GITHUB_SERVER_URL"), "https://github.com"), "/"),
		apiURL:       os.Getenv("GITHUB_API_URL"),
		workspace:    cmp.Or(os.Getenv("GITHUB_WORKSPACE"), "."),
		sha:          os.Getenv("GITHUB_SHA"),
		ref:          os.Getenv("GITHUB_REF"),
		refProtected: os.Getenv("GITHUB_REF_PROTECTED") == "true",
		actor:        os.Getenv("GITHUB_ACTOR"),
		runID:        os.Getenv("GITHUB_RUN_ID"),
	}
	if env.eventName == "" || env.eventPath == "" {
		return env, errors.New("`gauntlet action` runs in a GitHub Actions job, and GITHUB_EVENT_NAME or GITHUB_EVENT_PATH is not set; anywhere else, use `gauntlet run`")
	}
	// An Enterprise Server's token must never go to github.com by default.
	if env.apiURL == "" {
		env.apiURL = env.serverURL + "/api/v3"
		if env.serverURL == "https://github.com" {
			env.apiURL = "https://api.github.com"
		}
	}
	workflow, _, _ := strings.Cut(os.Getenv("GITHUB_WORKFLOW_REF"), "@")
	env.workflow = strings.TrimPrefix(workflow, env.repository+"/")
	return env, nil
}

// runURL is the page of this workflow run, or "".
func (e environment) runURL() string {
	if e.runID == "" {
		return ""
	}
	return fmt.Sprintf("%s/%s/actions/runs/%s", e.serverURL, e.repository, e.runID)
}

func parsePullNumber(text string) (int, error) {
	number, err := strconv.Atoi(strings.TrimPrefix(text, "#"))
	if err != nil || number < 1 {
		return 0, fmt.Errorf("the input `pr` is %.40q; give a pull request's number, such as 42", text)
	}
	return number, nil
}
