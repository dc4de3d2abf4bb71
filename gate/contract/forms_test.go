package contract

import (
	"strings"
	"testing"
)

func fence(info, body string) string { return "´´´" + info + "\n" + body + "\n´´´\n" }

func TestCommandForms(t *testing.T) {
	const h = "## Proof commands\n\n"
	for name, c := range map[string]struct{ text, want string }{
		"continued line":            {h + fence("sh", "go test \\\n  -race \\\n  ./...\nmake"), "go test -race ./...; make"},
		"continued with quotes":     {h + fence("sh", "go test \\\n  -run 'A  B' \\\n  ./..."), "go test -run 'A  B' ./..."},
		"continued operator":        {h + fence("sh", "a &&\n  b |\n  c"), "a && b | c"},
		"operator on next line":     {h + fence("sh", "a \\\n  && b \"x\" \\\n  | c"), `a && b "x" | c`},
		"line end in quotes":        {h + fence("sh", "echo 'a \\\n b'"), "echo 'a \\\n b'"},
		"semicolons":                {h + fence("sh", "a; b;\nc &"), "a; b; c &"},
		"loop":                      {h + fence("sh", "for f in a b; do\n  t $f # each\ndone\nz"), "for f in a b; do\n  t $f # each\ndone; z"},
		"heredoc":                   {h + fence("sh", "python3 - <<'EOF'\n# kept\n$ x\nEOF\n# gone\nz"), "python3 - <<'EOF'\n# kept\n$ x\nEOF; z"},
		"heredoc in a pipe":         {h + fence("sh", "cat <<EOF | sh\nx\nEOF\n\nz"), "cat <<EOF | sh\nx\nEOF; z"},
		"hash in a word":            {h + fence("", "curl a/#b # why"), "curl a/#b"},
		"transcript":                {h + fence("console", "$ a \\\n> -b\nit's ok (1\n$ c <<E\n> d\n> E\nfine"), "a -b; c <<E\nd\nE"},
		"transcript redirection":    {h + fence("console", "$ a \\\n  > out"), "a > out"},
		"comment in transcript":     {h + fence("sh", "# first\n$ a\n# second\n$ b"), "a; b"},
		"host prompt":               {h + fence("", "me@box:~/x$ a\nok"), "a"},
		"angle prompt":              {h + fence("", "> a\n> b"), "a; b"},
		"variable is no prompt":     {h + fence("", "$GO test\nb"), "$GO test; b"},
		"tildes":                    {h + "~~~ Bash\na\n~~~", "a"},
		"indented block":            {h + "    go test ./...\n    make", "go test ./...; make"},
		"fence in an item":          {h + "1. Unit:\n   ´´´sh\n   a\n   ´´´\n2. Lint:\n   ´´´sh\n   b\n   ´´´", "a; b"},
		"fence in a quote":          {h + "> ´´´\n> a\n> ´´´", "a"},
		"fence left open at end":    {h + "´´´sh\na", "a"},
		"subheadings":               {h + "### Unit\n" + fence("", "a") + "### Lint\n" + fence("", "b") + "## Deploy\n" + fence("", "c"), "a; b"},
		"expected output":           {h + fence("", "a") + "Expected output:\n" + fence("", "ok (1") + fence("", "b"), "a; b"},
		"output subheading":         {h + fence("", "a") + "### Sample output\n" + fence("", "ok"), "a"},
		"other languages":           {h + fence("json", "{}") + fence("text", "PASS") + fence("text", "make test"), "make test"},
		"do not run":                {h + fence("", "a") + "**Do not run:**\n- ´make deploy´\n- ´make drop´\n", "a"},
		"described items":           {h + "- Unit tests: ´npm test´\n- ´npm run lint´ — style of ´src/´\n- ´mytool check´ must exit 0\n- See ´README.md´", "npm test; npm run lint; mytool check"},
		"ticked items":              {h + "- [x] ´make a´\n- [ ] ´make b´ passes and ´make c´ is clean", "make a; make b; make c"},
		"prose beside a block":      {h + fence("", "a") + "- ´go vet´ is slow here\n\nRun ´make dev´ to look around.", "a"},
		"sentence":                  {h + "Run ´make test´ and\n´make lint´ from the root.", "make test; make lint"},
		"sentence with colon":       {h + "These must all exit 0: ´make test´, ´make lint´.", "make test; make lint"},
		"by hand":                   {h + "- ´make a´\n- Check by hand with ´open x.html´\n- ´make e2e´ (optional)\n- Never run ´make drop´", "make a"},
		"struck out":                {h + "- ~~´make old´~~\n- ´make new´ <!-- ´make older´ -->", "make new"},
		"bare lines":                {h + "- go test ./... -run 'A*B*'\n- make sure that it works\n- npm test", "go test ./... -run 'A*B*'; npm test"},
		"table":                     {h + "| Check | Command | Expect |\n|-|-|-|\n| ´unit´ | ´a \\| b´ | ´exit 0´ |\n| lint | make lint | ok |", "a | b; make lint"},
		"details":                   {h + "<details>\n<summary>Show</summary>\n\n" + fence("", "a") + "\n</details>", "a"},
		"label, then a block":       {"**Proof Commands:**\n" + fence("", "a") + "**Notes:**\n" + fence("", "b"), "a"},
		"label in item, block":      {"- **Proof commands** (pinned):\n" + fence("", "a") + "- **Deploy**:\n" + fence("", "b"), "a"},
		"label with groups":         {"**Proof commands**\n\n**API:**\n" + fence("", "a") + "**Web:**\n" + fence("", "b"), "a; b"},
		"label, flat list":          {"**Proofs:**\n- **Unit:** ´make a´\n- **Lint:** ´make b´\n\n**Owner:** ´make c´", "make a; make b"},
		"several inline":            {"**Proof Commands:** ´a´, ´b´ and ´c´", "a; b; c"},
		"label over a rule":         {"**Proof Commands:** ´a´\n---\n", "a"},
		"plain label":               {"Goal: x\nProof commands:\n" + fence("", "a"), "a"},
		"label with no ticks":       {"**Proof command:** npm test", "npm test"},
		"label table":               {"| Field | Value |\n|-|-|\n| Goal | x |\n| Proof commands | ´a´ |\n| Deploy | ´b´ |", "a"},
		"numbered heading":          {"### 4. 🧪 **Proof Commands** — run from the root\n" + fence("", "a"), "a"},
		"snake case heading":        {"## proof_commands:\n" + fence("", "a"), "a"},
		"heading with no space":     {"##Proof commands\n" + fence("", "a"), "a"},
		"html heading":              {"<h2>Proof commands</h2>\n\n" + fence("", "a"), "a"},
		"vague heading":             {"## Verification\n" + fence("", "a"), "a"},
		"vague beside plain":        {"## Commands\n" + fence("", "b") + h + fence("", "a"), "a"},
		"old section":               {"## Old proof commands\n" + fence("", "b") + "## Proof commands (superseded)\n" + fence("", "c") + h + fence("", "a"), "a"},
		"section in an example":     {h + fence("", "a") + "## Example\n### Proof commands\n" + fence("", "b"), "a"},
		"heading in a block":        {"## Notes\n" + fence("md", "## Proof commands\n    b") + h + fence("", "a"), "a"},
		"title names a section":     {"# Fix the proof commands parser\n" + fence("", "b") + h + fence("", "a"), "a"},
		"title is excluded word":    {"# History\n" + h + fence("", "a"), "a"},
		"remark in the section":     {h + "**Max rounds:** 2\n\n**Note:** slow.\n" + fence("", "a"), "a"},
		"both sections":             {"## Definition of Done\n- [ ] ´make a´ passes\n- [ ] No ´TODO´ is left\n- [ ] ´CHANGELOG.md´\n- ´b´\n" + h + fence("", "b\nc"), "make a; b; c"},
		"output announced":          {h + fence("", "a") + "You should see:\n" + fence("", "all fine (1"), "a"},
		"runner output":             {h + fence("", "a") + fence("", "ok  pkg 0.1s"), "a"},
		"aside in a label":          {h + "- Build (no warnings): ´make a´", "make a"},
		"label in item, two blocks": {"- **Proofs**:\n\n" + fence("", "a") + fence("", "b"), "a; b"},
		"label after out of scope":  {"## Out of scope\n- x\n\n**Proof commands:** ´a´", "a"},
		"criteria are not run":      {"## Acceptance criteria\n- ´make b´\n  - **Proof:** ´make c´\n- **Proof:** ´make d´\n" + h + "´a´", "a"},
	} {
		t.Run(name, func(t *testing.T) {
			equal(t, strings.Join(mustParse(t, c.text).Commands(), "; "), c.want)
		})
	}
}

func TestBlocksKeepLinesAndInfoWords(t *testing.T) {
	got := mustParse(t, "## Proofs\n"+fence("sh independent paths=web/**", "# why\na \\\n b\nc")+"\n- ´cd web && d´\n- ´e´\n")
	equal(t, got.Proofs, []Block{
		{Path: "c.md", Independent: true, Paths: Paths{"web/**"}, Commands: []Command{{"a b", 4}, {"c", 6}}},
		{Path: "c.md", Commands: []Command{{"cd web && d", 9}}},
		{Path: "c.md", Commands: []Command{{"e", 10}}},
	})
}

func TestLabelsKeepTheTwoCommandSectionsApart(t *testing.T) {
	got := mustParse(t, "**Definition of Done:**\n- **Proof:** ´make a´\n\n**Proof commands:** ´b´")
	equal(t, got.Done, []Block{{Path: "c.md", Commands: []Command{{"make a", 2}}}})
	equal(t, got.Proofs, []Block{{Path: "c.md", Commands: []Command{{"b", 4}}}})
}

func TestWhatLooksLikeACommandButIsNotRunIsNoted(t *testing.T) {
	got := mustParse(t, "## Proofs\n"+fence("sh", "$ a\ngo test ./...")+"Also ´make lint´.\n"+fence("yaml", "make b")+"### Rollback\n"+fence("sh", "c"))
	equal(t, got.Commands(), []string{"a"})
	equal(t, len(got.Notes), 4)
	for _, want := range []string{"c.md:4: `go test ./...`", "c.md:6: `make lint`", "c.md:7: this block", "c.md:11: this block"} {
		if !strings.Contains(strings.Join(got.Notes, "\n"), want) {
			t.Errorf("no note has %q in %q", want, got.Notes)
		}
	}
}

func TestGoalAndBarForms(t *testing.T) {
	for text, want := range map[string][2]string{
		"## Goal\nShip *the*\n´x´.\n## Bar\n[Docs](https://a.example)":       {"Ship the `x`.", "Docs (https://a.example)"},
		"# Goal: Ship it\n## Context\nOld.\n## Quality bar — RFC 4180":       {"Ship it", "RFC 4180"},
		"**Goal**: A\n**Owner**: me\n**The Bar:** <https://a.example>":       {"A", "https://a.example"},
		"__Objective__ — A &amp; B\n\n**Bar**\nC":                            {"A & B", "C"},
		"---\ntitle: x\ngoal: A\nowner: me\n---\n## Non-goals\nB":            {"A", ""},
		"## Goal\nSpeed up List<String>.\n---\n## Progress bar\nB":           {"Speed up List<String>.", ""},
		"## :dart: Goal\n**Fix** it: now.\n## Settings page\n´´´\na: b\n´´´": {"Fix it: now.", ""},
		"> 🎯 **Goal:** A\n\n## Notes\n**Goal:** B":                           {"A", ""},
		"## Goal & scope\nA":                    {"A", ""},
		"## Goal\n**Ship it.**\n## Foo":         {"Ship it.", ""},
		"**Goal:**\n**Ship it.**\n\n**Bar:** B": {"Ship it.", "B"},
	} {
		got := mustParse(t, text)
		if [2]string{got.Goal, got.Bar} != want {
			t.Errorf("%q: got %q and %q, want %q", text, got.Goal, got.Bar, want)
		}
	}
}

func TestCriteriaForms(t *testing.T) {
	for text, want := range map[string]string{
		"All of these:\n\n- [x] A\n  wraps\n- [ ] B\n  - too\n\nThat is all.":                 "A wraps|B - too",
		"### Web\n1. A\n### API\n1) B":                                                        "A|B",
		"- Web:\n  - [ ] A\n  - [ ] B\n- **API**\n  - C":                                      "A|B|C",
		"- **Budget:** under 200 kB\n- **Goal**: A\n- **Settings:** persist\n- **Output:** B": "Budget: under 200 kB|Goal: A|Settings: persist|Output: B",
		"[ ] A\n[x] B":          "A|B",
		"AC1: A\nwraps\nAC2: B": "AC1: A wraps|AC2: B",
		"One thing\nholds.":     "One thing holds.",
		"| # | Criterion | Status |\n|-|-|-|\n| 1 | A | open |\n| 2 | B | ✅ |": "A|B",
		"- A\n- ~~B~~\n<!-- - C -->":                  "A",
		"- A\n\n**Out of scope:**\n- B":               "A",
		"- A\n- **Max iterations:** 2":                "A",
		"### History\n- A\n### Output\n- B":           "A|B",
		"### Settings\n- A\n### Performance\n- [ ] B": "A|B",
		"### Speed\nFast.\n### Size\nSmall.":          "Speed - Fast.|Size - Small.",
		"None.":                                       "",
	} {
		got := strings.Join(mustParse(t, "## Acceptance Criteria\n"+text).CriteriaTexts(), "|")
		if got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestBudgetForms(t *testing.T) {
	for text, want := range map[string]int{
		"- Max: 4 rounds\n- Stop on a plateau (2 rounds with one score)": 4,
		"2": 2, "**4**": 4, "Two rounds.": 2, "two (2) rounds": 2, "A single round.": 1, "2-4 rounds": 4, "Max: 5": 5,
		"´MAX_ITERATIONS=4´": 4, "4 (max 5)": 4, "2 rounds, 5 rounds at most": 2, "Default 3, hard max 5; this job: 4": 4,
		"Max 4 rounds (the default is 3)": 4, "Default: 2 rounds. Hard ceiling: 5 rounds.": 2, "Never more than 5 rounds; use 2.": 2,
		"30 minutes per round, 4 rounds, $20": 4, "Stop after 2 rounds without progress. Up to 4 rounds.": 4,
		"Up to 4 builder/critic rounds, until the score is 9.0": 4, "Round 1 of 4": 4, "Agreed 2026-03-01: 2 iterations": 2,
		"- Max rounds: 4\n- Rounds used: 1\n- Timeout: 20 min": 4, "2 of a possible 5 rounds": 2, "The default.": 3, "": 3,
		"Max 5 rounds; this job gets 2.": 2, "4 rounds of 10 minutes each": 4, "No more than 2 rounds.": 2, "Hard cap of 4 rounds.": 4,
		"| Limit | Value |\n|-|-|\n| Rounds | 2 |\n| Tokens | 50000 |": 2, "´´´yaml\nmax_rounds: 2\ntimeout: 10\n´´´": 2,
		"2 rounds (protocol maximum is 5 rounds)": 2, "At most 5 rounds are allowed, but we take 2 rounds": 2,
	} {
		if got, err := parse("## Iteration Budget\n" + text); err != nil || got.MaxRounds != want {
			t.Errorf("%q: got %d, %v; want %d", text, got.MaxRounds, err, want)
		}
	}
	for text, want := range map[string]int{
		"## Budget: 2 rounds": 2, "## Iteration budget (max 4)": 4, "## Iteration budget (max 5)\n2 rounds": 2, "Max rounds: 4": 4,
		"---\nmax_rounds: 2\n---\n": 2, "Agreed on 3 May. The budget is 2 rounds.": 2,
		"## Performance budget\n200": 3, "## Budget\n$500 and 2 days": 3, "## Goal\nRetry with max iterations: 9": 3,
		"## Notes\nThe solver has max_iterations = 100.": 3,
	} {
		if got, err := parse(text); err != nil || got.MaxRounds != want {
			t.Errorf("%q: got %d, %v; want %d", text, got.MaxRounds, err, want)
		}
	}
}

func TestFaultsNameTheLineAndTheCure(t *testing.T) {
	for text, want := range map[string]string{
		"## Budget\n\n6 rounds":                                          "c.md:3: the round budget is 6, but it must be from 1 to 5",
		"## Budget\nTen rounds (ceiling 5)":                              "budget is 10",
		"## Budget\n0":                                                   "budget is 0",
		"**Max rounds:** -1":                                             "budget is -1",
		"## Budget\n99999999999999999999999":                             "from 1 to 5",
		"## Budget\nUnlimited":                                           "no limit",
		"## Budget\n2 rounds\n\n4 rounds":                                "c.md:4: the round budget is ambiguous",
		"## Proofs\n" + fence("", "a\nif b; then"):                       "c.md:4: this proof command is not valid bash",
		"## Proofs\n\n- ´make \"a´":                                      "c.md:3: this proof command",
		"## Proofs\n´´´\na\n## Budget\n2":                                "c.md:2: this code block is not closed",
		"## Proofs\n´´´\na\n## B\n" + fence("yaml", "b: c"):              "c.md:2: this code block is not closed",
		"## Proofs\n<!-- old\n" + fence("", "a"):                         "c.md:2: this comment is not closed",
		"## Proofs\n<details>\n" + fence("", "a"):                        "c.md:3: this code block is part of the HTML",
		"## Proofs\n" + fence("", strings.Repeat("a\n", 40000)):          "larger than 64 KiB",
		"## Proofs\n´a´\n<<<<<<< HEAD\n´b´\n=======\n´c´\n>>>>>>> other": "c.md:3: a merge conflict",
		"## Proofs\n" + fence("", strings.Repeat("a\n", 501)):            "501 commands",
		"\x7fELF\x02\x00\x00\x00":                                        "not text",
		strings.Repeat("> ", 100) + "a":                                  "nested",
		strings.Repeat("[a](", 10000):                                    "markup",
		strings.Repeat("a", maxFileSize+1):                               "c.md: the file is larger than 1 MiB",
	} {
		_, err := parse(text)
		wantError(t, err, want)
	}
}
