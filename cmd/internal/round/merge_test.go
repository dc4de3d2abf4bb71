package round

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gauntlet-gate/gauntlet/checks"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/git/gittest"
)

// playInto plays a round into a folder, as a merge if any shards are named.
func playInto(t *testing.T, out string, request Request, shards ...string) gate.Report {
	t.Helper()
	folder, err := OpenFolder(t.Context(), request, out)
	if err != nil {
		t.Fatal(err)
	}
	defer folder.Close()
	if len(shards) > 0 {
		if request.Merge, err = FindShards(shards, folder); err != nil {
			t.Fatal(err)
		}
	}
	report, err := Local(t.Context(), request, folder)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func playShards(t *testing.T, request Request, count int) (folders []string) {
	t.Helper()
	for index := range count {
		request.Shard, folders = checks.Shard{Index: index + 1, Count: count}, append(folders, t.TempDir())
		playInto(t, folders[index], request)
	}
	return folders
}

// gist is all of a report that must not depend on the sharding.
func gist(report gate.Report) []string {
	lines := []string{fmt.Sprint(report.Verdict, report.RunState, report.Round, report.Partial, report.Criteria)}
	for _, result := range report.Checks {
		lines = append(lines, fmt.Sprint(result.ID, " ", result.Status, " ", result.Summary))
		for _, f := range result.Findings {
			lines = append(lines, fmt.Sprint(f.ID, " ", f.Where(), " ", f.Message, f.Blocking))
		}
		for _, receipt := range result.Receipts {
			lines = append(lines, fmt.Sprint(receipt.Source, " ", receipt.Command, " ", receipt.Status))
		}
	}
	return lines
}

// randomChange commits a standing contract and a change to it.
func randomChange(t *testing.T, random *rand.Rand) Request {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	commands := []string{"test -f src/a", "test -f src/a", "test -f src/a", "test -f prepared", "test -f prepared", "cd docs"}
	if random.IntN(3) > 0 {
		commands = append(commands, pick("test -f absent", "no-such-program", "true", "echo 'no tests ran in 0.01s' | grep tests"))
	}
	standing := "## Definition of Done\n"
	for range 1 + random.IntN(6) {
		standing += fmt.Sprintf("```sh %s %s\n%s\n%s\n```\n", pick("", "independent", "independent"), pick("", "", "paths=src", "paths=docs"), pick(commands...), pick(commands...))
	}
	standing += fmt.Sprintf("## Settings\n```yaml\ncriteria: %s\nsetup: [%s]\n```\n", pick("list", "require"), pick("touch prepared", "touch prepared", "touch prepared", "test -f absent"))

	repo := gittest.New(t)
	repo.Commit(gittest.Files{contract.FileName: standing, "src/a": "a", "docs/a": "a", ".gitignore": "prepared\n"})
	repo.Git("switch", "--quiet", "--create", "topic")
	change := gittest.Files{pick("src/b.js", "docs/b.js"): pick("run()\n", "run()\n", "// eslint-disable-next-line\nrun()\n")}
	if random.IntN(2) == 0 {
		change["job/"+contract.FileName] = fmt.Sprintf("## Criteria\n- `%s` passes\n## Proof commands\n```sh\n%s\n```\n", pick(commands...), pick("test -d src", "test -f absent"))
	}
	repo.Commit(change)
	return Request{Dir: repo.Dir, Base: "main", Head: "topic"}
}

func TestAnyShardingGivesTheUnshardedRound(t *testing.T) {
	for seed := range uint64(16) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 0))
			request := randomChange(t, random)
			whole := playInto(t, t.TempDir(), request)
			shards := playShards(t, request, 1+random.IntN(4))
			random.Shuffle(len(shards), func(i, j int) { shards[i], shards[j] = shards[j], shards[i] })
			t.Logf("%d shards, %s", len(shards), whole.Verdict)
			if diff := cmp.Diff(gist(whole), gist(playInto(t, t.TempDir(), request, shards...))); diff != "" {
				t.Errorf("(-whole +merged):\n%s", diff)
			}

			shards[0] = t.TempDir()
			if short := playInto(t, t.TempDir(), request, shards...); short.Verdict.Passes() || (short.Verdict == gate.VerdictFail && whole.Verdict != gate.VerdictFail) {
				t.Errorf("without one shard, %s became %s", whole.Verdict, short.Verdict)
			}
		})
	}
}

func TestAShardMustHaveDoneItsItems(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit(gittest.Files{contract.FileName: "## Proof commands\n```sh\ntest -d .\n```\n```sh independent\ntest -d ..\n```\n"})
	request := Request{Dir: repo.Dir}
	shards := playShards(t, request, 2)
	content, err := readShard(os.DirFS(shards[1]))
	if err != nil {
		t.Fatal(err)
	}
	content.Items = nil
	encoded, _ := encodeShard(content)
	if err := os.WriteFile(filepath.Join(shards[1], shardFile), encoded, 0o644); err != nil {
		t.Fatal(err)
	}
	report := playInto(t, t.TempDir(), request, shards...)
	if text := fmt.Sprint(report.Checks); report.Verdict != gate.VerdictNotJudged || !strings.Contains(text, "shard 2/2 has no result for block 2") {
		t.Errorf("the verdict is %s: %s", report.Verdict, text)
	}
}

const sampleShard = "../../../testdata/formats/shard-v1"

func TestVersion1OfTheShardFileIsStillRead(t *testing.T) {
	out, err := os.OpenRoot(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = out.Close() }()
	content, err := readShard(os.DirFS(sampleShard))
	if err != nil {
		t.Fatal(err)
	}
	g := gatherer{out: out, wanted: content.revision}
	if err := g.take(sampleShard); err != nil {
		t.Fatal(err)
	}
	part := g.Parts[0]
	if got := fmt.Sprint(part.Shard, part.Items, part.Pages, part.Examined, len(part.Sightings)); got != "2/2 [block 2 (GAUNTLET_JOB_CONTRACT.md:6) trial second pages 2/2] [/ /a.html /b.html /c.html] [/a.html /c.html] 2" {
		t.Errorf("the sample reads as %s", got)
	}
	if _, err := out.Stat(part.Sightings[0].Finding.Evidence[0]); err != nil {
		t.Error(err)
	}
}

func FuzzShardFile(f *testing.F) {
	sample, err := os.ReadFile(filepath.Join(sampleShard, shardFile))
	if err != nil {
		f.Fatal(err)
	}
	whole, _ := decodeShard(sample)
	for _, seed := range []string{string(sample), string(sample[:len(sample)/2]), `{"schema": 2}`, `{"schema": 1}`, strings.Replace(string(sample), `"fail"`, `"pass"`, 1)} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if content, err := decodeShard(data); err == nil && fmt.Sprint(content) != fmt.Sprint(whole) {
			t.Errorf("an altered file was read as %v", content)
		}
	})
}
