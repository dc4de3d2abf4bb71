package freeze

import (
	"strings"
	"testing"

	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

// fenced is a Definition of Done of blocks, each given as "fence words: command".
func fenced(blocks ...string) string {
	text := "## Definition of Done\n"
	for _, block := range blocks {
		words, command, _ := strings.Cut(block, ": ")
		text += "```sh " + words + "\n" + command + "\n```\n"
	}
	return text
}

const (
	apiFile = "pkg/api/" + contract.FileName
	uiFile  = "pkg/ui/" + contract.FileName
)

func TestLimitsAndIncludes(t *testing.T) {
	limited := func(web string) string {
		return fenced("setup paths=web: npm ci", web+": npm test", "paths=!docs,!web: go test") + settings("setup: [prepare]")
	}
	plain := files{rootFile: limited("paths=web"), "web/a.js": "export const a = 1\n"}
	including := func(patterns string) string { return fenced("paths=*.go: lint") + settings("include: "+patterns) }
	api := done("go test") + settings("setup: [go generate]")
	monorepo := files{rootFile: including("[pkg/api, pkg/ui]"), apiFile: api, uiFile: fenced("paths=.,../api/schema: npm test")}
	const apiRuns = "+cd pkg/api; go generate | cd pkg/api; go test"

	for name, c := range map[string]struct {
		base, change files
		runs, found  string
	}{
		"docs alone":                  {plain, files{"docs/a.md": "a"}, "", ""},
		"one area":                    {plain, files{"web/b.js": "b"}, "+prepare | +npm ci | npm test", ""},
		"a deleted file":              {plain, files{"web/a.js": deleted}, "+prepare | +npm ci | npm test", ""},
		"a file moved out":            {plain, files{"web/a.js": deleted, "docs/a.js": plain["web/a.js"]}, "+prepare | +npm ci | npm test", ""},
		"no change at all":            {plain, files{}, "+prepare | +npm ci | npm test | go test", ""},
		"a new goal":                  {plain, files{rootFile: goal("More") + plain[rootFile]}, "+prepare | go test", ""},
		"wider paths":                 {plain, files{rootFile: limited("paths=web,*.md")}, "+prepare | go test | npm test", ""},
		"a job's own limit":           {plain, files{jobFile: fenced("paths=nothing: make e2e")}, "+prepare | go test | make e2e", ""},
		"a job's own setup word":      {plain, files{jobFile: fenced("setup: make e2e")}, "+prepare | go test | make e2e", ""},
		"narrower paths":              {plain, files{rootFile: limited("paths=web/src"), "web/b.js": "b"}, "+prepare | +npm ci | npm test | go test", "```sh paths=web > ```sh paths=web/src"},
		"a proof turned into setup":   {plain, files{rootFile: limited("setup paths=web")}, "+prepare | go test", "```sh paths=web > ```sh setup paths=web"},
		"marked independent":          {plain, files{rootFile: limited("independent paths=web")}, "+prepare | go test", "```sh paths=web > ```sh independent paths=web"},
		"a first limit":               {files{rootFile: fenced(": a")}, files{rootFile: fenced("paths=src: a")}, "a", "```sh > ```sh paths=src"},
		"a lone block, independent":   {files{rootFile: fenced(": a")}, files{rootFile: fenced("independent: a")}, "a", ""},
		"first adoption":              {files{"a": "a"}, files{rootFile: fenced("paths=src: a")}, "a", ""},
		"one package":                 {monorepo, files{"pkg/api/a.go": "a"}, apiRuns, ""},
		"a package that another uses": {monorepo, files{"pkg/api/schema/a": "a"}, apiRuns + " | cd pkg/ui; npm test", ""},
		"a package adds a command":    {monorepo, files{apiFile: done("go test", "go vet") + settings("setup: [go generate]")}, apiRuns + " | cd pkg/api; go vet", ""},
		"a package pins a proof":      {monorepo, files{apiFile: api + proofs("go run .")}, apiRuns + " | cd pkg/api; go run .", ""},
		"a package drops its setup":   {monorepo, files{apiFile: done("go test")}, apiRuns, "cd pkg/api; go generate >"},
		"a package loses its file":    {monorepo, files{apiFile: deleted}, apiRuns, "deleted contract >"},
		"a package narrows":           {monorepo, files{uiFile: done("npm test")}, "cd pkg/ui; npm test", "```sh paths=pkg/ui,pkg/api/schema > ```sh paths=pkg/ui"},
		"a dropped include":           {monorepo, files{rootFile: including("[pkg/ui]"), "pkg/api/a.go": "a"}, apiRuns, "pkg/api >"},
		"a wider include":             {monorepo, files{rootFile: including("[pkg/*]")}, "", ""},
		"a new package":               {monorepo, files{rootFile: including("[pkg/*]"), "pkg/a b/" + contract.FileName: done("make")}, "cd 'pkg/a b'; make", ""},
	} {
		t.Run(name, func(t *testing.T) {
			effective, result := newProject(t, c.base, c.change).resolve(Input{})
			equal(t, runs(effective), c.runs)
			equal(t, found(result), c.found)
		})
	}
}

func TestAWaivedLimitWaitsForTheMerge(t *testing.T) {
	p := newProject(t, files{rootFile: fenced(": a", ": b")}, files{rootFile: fenced("independent paths=src: a", ": b")})
	_, result := p.resolve(Input{})
	waivers := waiveAll(result)
	effective, result := p.resolve(Input{Waivers: waivers})
	equal(t, verdictOf(result, waivers), gate.VerdictConditional)
	equal(t, runs(effective), "a | b")
	equal(t, effective.Blocks[0].Independent, false)
}

func TestAnIncludeOfNothingIsRefused(t *testing.T) {
	_, _, err := newProject(t, files{rootFile: done("a")}, files{rootFile: done("a") + settings("include: [pgk/api]")}).try(Input{})
	if err == nil {
		t.Fatal("the misspelt include was accepted")
	}
	contains(t, err.Error(), `"pgk/api"`)
}

func TestWhenTheWebChecksApply(t *testing.T) {
	web := func(more string) string { return done("a") + settings("web: {static: web, "+more+"}") }
	for name, c := range map[string]struct {
		change  files
		skipped bool
		found   string
	}{
		"other files":        {files{"a.go": "a"}, true, ""},
		"its files":          {files{"web/a.html": "a"}, false, ""},
		"a trial":            {files{".gauntlet/trials/a.yaml": "a"}, false, ""},
		"a new page":         {files{rootFile: web("when: [web], paths: [/, /a]")}, false, ""},
		"a claim":            {files{jobFile: criteria("No horizontal overflow")}, false, ""},
		"the limit dropped":  {files{rootFile: web("")}, true, ""},
		"the limit narrowed": {files{rootFile: web("when: [web/src]"), "web/a.html": "a"}, false, "[web] > [web/src]"},
	} {
		t.Run(name, func(t *testing.T) {
			effective, result := newProject(t, files{rootFile: web("when: [web]")}, c.change).resolve(Input{})
			equal(t, effective.WebSkipped, c.skipped)
			equal(t, found(result), c.found)
		})
	}
}
