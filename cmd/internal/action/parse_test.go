package action

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

const idA, idB = "0123456789abcdef", "fedcba9876543210"

// acceptanceCases give each command as "ids|reason", or "flaw: " and its start.
var acceptanceCases = map[string][]string{
	"/gauntlet accept A flaky upstream":                    {"A|flaky upstream"},
	"Thanks!\r\n/Gauntlet  Accept A, `B`: both\r\nare old": {"A B|both are old"},
	"/gauntlet accept A one\n/gauntlet accept B two":       {"A|one", "B|two"},
	"/gauntlet accept A <reason> known":                    {"A|known"},
	"/gauntlet accept A see B":                             {"A|see " + idB},
	"/gauntlet accept A - agreed\n\nUnrelated.":            {"A|agreed"},
	"/gauntlet accept A <reason>":                          {"flaw: it gives no reason"},
	"/gauntlet accept all of them":                         {"flaw: it names no finding"},
	"/gauntlet accept 0123456789abcde too short":           {"flaw: it names no finding"},
	"```\n/gauntlet accept A example\n```":                 {"flaw: the command is inside a code block"},
	"> /gauntlet accept A quoted":                          nil,
	"> Please run\n/gauntlet accept A lazily quoted":       nil,
	"<!--\n/gauntlet accept A hidden\n-->":                 nil,
	"Nice <!--\n/gauntlet accept A hidden\n--> work":       nil,
	"Type `\n/gauntlet accept A why\n` to waive":           nil,
	"Do not /gauntlet accept A this":                       nil,
	"/gauntlet acceptable A no":                            nil,
}

var withIDs = strings.NewReplacer(" A ", " "+idA+" ", " A,", " "+idA+",", "B", idB)

func TestParseAcceptances(t *testing.T) {
	letters := strings.NewReplacer(idA, "A", idB, "B")
	for body, want := range acceptanceCases {
		var got []string
		for _, command := range parseAcceptances(withIDs.Replace(body)) {
			text := letters.Replace(strings.Join(command.ids, " ")) + "|" + command.reason
			if flaw, _, _ := strings.Cut(command.flaw, ";"); flaw != "" {
				text = "flaw: " + flaw
			}
			got = append(got, text)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%q (-want +got):\n%s", body, diff)
		}
	}
}

func FuzzParseAcceptances(f *testing.F) {
	for body := range acceptanceCases {
		f.Add(withIDs.Replace(body))
	}
	f.Fuzz(func(t *testing.T, body string) {
		for _, command := range parseAcceptances(body) {
			unwritten := slices.ContainsFunc(command.ids, func(id string) bool { return !strings.Contains(strings.ToLower(body), id) })
			if unwritten || (command.flaw == "" && (len(command.ids) == 0 || command.reason == "")) {
				t.Errorf("%q gives %+v", body, command)
			}
		}
	})
}

func TestAQuotedCommentNeverWaives(t *testing.T) {
	line := rapid.SampledFrom([]string{"/gauntlet accept " + idA + " agreed", "", "```", "text", "<!--", "-->", "- item", "    "})
	rapid.Check(t, func(t *rapid.T) {
		reply := "> " + strings.Join(rapid.SliceOf(line).Draw(t, "lines"), "\n> ") + "\n\nNo."
		if found := parseAcceptances(reply); len(found) > 0 {
			t.Fatalf("%q gives %+v", reply, found)
		}
	})
}

func TestAStampSurvivesAnyCheckName(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.String().Draw(t, "name") + " -->\n"
		want := stamp{check: name, head: "abc", started: time.Unix(1e9, 5).UTC(), relayed: rapid.Bool().Draw(t, "relayed")}
		if got := parseStamp(want.line() + "text"); got != want || strings.Count(want.line(), ">") != 1 {
			t.Fatalf("%q gives %+v", want.line(), got)
		}
	})
}

var sampleEnvironment = environment{sha: strings.Repeat("c", 40)}

func TestEventsAsGitHubSendsThem(t *testing.T) {
	for name, holds := range map[string]func(event) bool{
		onPullRequest: func(e event) bool {
			return e.pull.Number == 2 && e.head == "ec26c3e57ca3a959ca5aad62de7213c562f8c821" && !e.pull.FromFork() && e.pull.MergedAs == ""
		},
		onMergeGroup: func(e event) bool { return numberIn(queueRef, e.ref) == 104 && strings.HasPrefix(e.before, "380387f") },
		onPush: func(e event) bool {
			return e.before == "" && e.ref == "refs/heads/master" && e.defaultBranch == "master"
		},
		onDispatch: func(e event) bool { return e.pullInput == "" && e.head == sampleEnvironment.sha },
		onIssueComment: func(e event) bool {
			return e.comment.pull == 0 && e.comment.created && e.comment.Author.Is("codertocat")
		},
		onWorkflowRun: func(e event) bool { return e.run.Head.Repository == "octo-org/octo-repo" && e.run.Event == onDispatch },
	} {
		env := sampleEnvironment
		env.eventName, env.eventPath = name, filepath.Join("testdata", "events", name+".json")
		if got, err := readEvent(env); err != nil || !holds(got) {
			t.Errorf("%s gives %+v, %v", name, got, err)
		}
	}
}

func TestBadEvents(t *testing.T) {
	for _, test := range []struct{ name, payload, want string }{
		{"schedule", `{}`, "does not act on"},
		{onPullRequest, `{`, "not a pull_request payload"},
		{onPullRequest, `{}`, "lacks"},
		{onMergeGroup, `{"merge_group": {"head_sha": "--upload-pack=x", "base_sha": "main"}}`, "lacks"},
	} {
		if _, err := parseEvent(environment{eventName: test.name}, []byte(test.payload)); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s %s gives %v, want %q", test.name, test.payload, err, test.want)
		}
	}
}

func FuzzUntrustedInput(f *testing.F) {
	names, _ := filepath.Glob("testdata/events/*.json")
	for _, name := range names {
		data, _ := os.ReadFile(name)
		f.Add(strings.TrimSuffix(filepath.Base(name), ".json"), data)
	}
	f.Add("", []byte(ledgerMarker+"check=x"+markerEnd+"\n"+stateMarker+"H4sI"+markerEnd))
	f.Add("head", []byte(`{"schema": 1, "head": "head", "verdict": "PASS"}`))
	f.Fuzz(func(t *testing.T, word string, data []byte) {
		env := sampleEnvironment
		env.eventName = word
		if e, err := parseEvent(env, data); err == nil && !isCommitID(e.head) {
			t.Errorf("the event's head is %q", e.head)
		}
		if report, err := parseRelayed(data, word); err == nil && report.Head != word {
			t.Errorf("a report for %q passes as one for %q", report.Head, word)
		}
		if _, err := parseState(string(data)); err == nil && !strings.Contains(string(data), stateMarker) {
			t.Errorf("%q passes as a ledger", data)
		}
		if parseStamp(string(data)).check != "" && !strings.HasPrefix(string(data), ledgerMarker) {
			t.Errorf("%q passes as a stamp", data)
		}
	})
}

func TestParseRunAs(t *testing.T) {
	if user, err := parseRunAs("20:30", 0); err != nil || user.UID != 20 || user.GID != 30 {
		t.Errorf("got %+v, %v", user, err)
	}
	if _, err := parseRunAs("20:30", 1001); err == nil || !strings.Contains(err.Error(), "only root") {
		t.Errorf("without root: %v", err)
	}
	for _, text := range []string{"0:0", "20:0", "20", "nobody:nogroup", "-1:5", "4294967296:5"} {
		if _, err := parseRunAs(text, 0); err == nil {
			t.Errorf("%q is accepted", text)
		}
	}
}
