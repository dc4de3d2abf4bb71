package action_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gauntlet-gate/gauntlet/gate/git/gittest"
)

const twoBlocks = "## Proof Commands\n```sh\ngrep -q open shop.txt\n```\n```sh independent\ngrep -q full till.txt\n```\n"

// runShards runs a matrix job for each exit code, and returns their artifacts.
func runShards(t *testing.T, j *job, codes ...int) (artifacts []string) {
	t.Helper()
	for i, code := range codes {
		j.env["INPUT_SHARD"] = fmt.Sprintf("%d/%d", i+1, len(codes))
		s := j.run(code)
		for _, request := range s.requests {
			if !strings.HasPrefix(request, "GET") && !strings.Contains(request, "graphql") {
				t.Errorf("a shard made the request %s", request)
			}
		}
		artifacts = append(artifacts, filepath.Dir(s.reportFile()))
	}
	delete(j.env, "INPUT_SHARD")
	return artifacts
}

func runMerge(t *testing.T, j *job, code int, artifacts ...string) *step {
	t.Helper()
	j.env["INPUT_MERGE"] = ".gauntlet/shards"
	j.prepare = func(workspace *gittest.Repo) {
		for i, artifact := range artifacts {
			must(t, os.CopyFS(filepath.Join(workspace.Dir, ".gauntlet/shards", fmt.Sprint("gauntlet-shard-", i)), os.DirFS(artifact)))
		}
	}
	return j.run(code)
}

func TestShardsMakeOneRoundAndOneCheckRun(t *testing.T) {
	t.Parallel()
	h := newHub(t, files{contractFile: twoBlocks, "till.txt": "full\n"})
	p := h.open(1)

	failing := p.push(files{"till.txt": "empty\n"})
	old := runShards(t, failing, 0, 1)
	wantText(t, "the finding", runMerge(t, failing, 1, old...).blocker().Message, "till.txt")
	if runs := h.CheckRuns(p.Head); len(runs) != 1 || runs[0].GetConclusion() != "failure" {
		t.Fatalf("the check runs are %v, want one failure", runs)
	}

	mended := p.push(files{"till.txt": "full again\n"})
	fresh := runShards(t, mended, 0, 0)
	runMerge(t, mended, 3, fresh[0], old[1])
	wantText(t, "the check run", h.checkRun(p.Head).Output.GetSummary(), "another revision", "shard 2/2 is missing")
	if got := h.checkRun(p.Head).GetConclusion(); got != "failure" {
		t.Errorf("a merge with a stale shard concluded %s", got)
	}
	if report := runMerge(t, mended, 0, fresh...).report(); report.Round != 2 || h.checkRun(p.Head).GetConclusion() != "success" {
		t.Errorf("round %d concluded %s, want round 2 and success", report.Round, h.checkRun(p.Head).GetConclusion())
	}
	wantText(t, "the ledger", p.ledger(), "| 2 |")
}

func TestAnOptionalCheckDoesNotExcuseALostShard(t *testing.T) {
	t.Parallel()
	optional := "## Settings\n```yaml\ngithub: {optional_without_secrets: [proof, headers, viewports, cross-run, trials]}\n```\n"
	j := newHub(t, files{contractFile: twoBlocks + optional}).open(1).push(files{"news.txt": "a sale\n"})
	j.env["GITHUB_ACTOR"] = "dependabot[bot]"
	wantText(t, "the log", runMerge(t, j, 3).log, "no shard")
}

func TestAShardThatCannotStartPostsNothing(t *testing.T) {
	t.Parallel()
	h := newHub(t, files{"news.txt": "none\n"})
	p := h.open(1)
	j := p.push(files{"news.txt": "a sale\n"})
	j.env["INPUT_SHARD"] = "0/2"
	wantText(t, "the log", j.run(2).log, "the input `shard`", "write I/N")
	if runs := h.CheckRuns(p.Head); len(runs) > 0 {
		t.Errorf("the shard posted %v", runs)
	}
}
