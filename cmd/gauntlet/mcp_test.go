package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
)

const (
	readAccount = `{"goal": "read", "steps": [{"user": "alice", "request": {"path": "/account"}, "expect": {"status": 200}}]}`
	editAsBob   = `[{"user": "alice", "request": {"method": "POST", "path": "/tasks", "body": {"title": "%s"}}, "extract": {"task": "id"}},
		{"user": "bob", "request": {"method": "PATCH", "path": "/tasks/{task}", "body": {"title": "b"}}, "expect": {"status": [403, 404]}}]`
)

func TestEachRoleHasOnlyItsTools(t *testing.T) {
	t.Parallel()
	tools := map[string]string{
		"builder":   "explain read_ledger run_gate scan",
		"attacker":  "execute_plan list_trials read_iteration_records record_iteration",
		"inspector": "read_iteration_records record_iteration",
		"holdout":   "execute_plan get_trial record_holdout_result",
		"orchestrator": "assemble_final_clearance assemble_run_report execute_plan get_trial list_trials read_holdout_results " +
			"read_iteration_records record_holdout_result record_iteration start_run",
	}
	p := newAPIProject(t, "")
	for role, want := range tools {
		c := p.connect(t, "--role", role)
		listed, err := c.ListTools(t.Context(), nil)
		if err != nil {
			t.Fatal(err)
		}
		var names []string
		for _, tool := range listed.Tools {
			names = append(names, tool.Name)
		}
		if slices.Sort(names); strings.Join(names, " ") != want {
			t.Errorf("the %s has %v", role, names)
		}
		for other := range strings.FieldsSeq(tools["builder"] + " " + tools["orchestrator"]) {
			if !slices.Contains(names, other) {
				c.refuses(other, `{}`, "unknown tool")
			}
		}
	}
}

func TestRolesPlayAWholeRun(t *testing.T) {
	t.Parallel()
	for faults, want := range map[string]string{"": `"clearance":"pass"`, "owner": `"clearance":"block"`} {
		t.Run("faults="+faults, func(t *testing.T) {
			t.Parallel()
			p := newAPIProject(t, faults)
			orchestrator, holdout := p.connect(t, "--role=orchestrator"), p.connect(t, "--role=holdout", "--save-plans")
			attacker, inspector := p.connect(t, "--role=attacker"), p.connect(t, "--role=inspector")
			attacker.refuses("execute_plan", readAccount, "must call start_run")
			orchestrator.call("start_run", `{}`, `["owners"]`)
			attacker.call("list_trials", `{}`, "Probe how tasks are shared", `["alice","bob"]`, "/payments")
			for _, stage := range []string{"baseline", "boundary", "adversarial_misuse", "targeted_escalation"} {
				orchestrator.call("assemble_run_report", `{}`, `"verdict":"NOT JUDGED"`, "stage "+stage)
				attacker.call("execute_plan", readAccount, stage+"-1")
				attacker.refuses("record_iteration", `{}`, "needs 2 to 4 plans")
				attacker.call("execute_plan", readAccount, `"held":1`)
				attacker.call("record_iteration", `{}`, `"plans":2`)
				inspector.call("read_iteration_records", `{}`, stage+"-2", "charged")
				inspector.call("record_iteration", `{"findings": []}`, stage)
			}
			holdout.call("get_trial", `{}`, marker)
			holdout.call("execute_plan", `{"blocker": 1, "steps": `+fmt.Sprintf(editAsBob, marker)+`}`, `"attempt":1`)
			holdout.call("record_holdout_result", `{"blocker": 1}`, `"saved":true`)
			holdout.call("execute_plan", `{"blocker": 2}`, `"held":2`)
			attacker.refuses("execute_plan", readAccount, "holdout evaluator has begun")
			attacker.call("read_iteration_records", `{}`)
			inspector.call("read_iteration_records", `{}`)
			orchestrator.call("read_holdout_results", `{}`, `"recorded":1`)
			if got := orchestrator.call("assemble_final_clearance", `{}`); !strings.HasPrefix(got, "{"+want) {
				t.Errorf("want %s in %s", want, got)
			}
			for _, c := range []*client{attacker, inspector, orchestrator} {
				c.heardNoSecret()
			}
			if p.appAnswers() {
				t.Error("the app outlived its run")
			}
			p.shell(t, `grep -rq baseline-1 .git/gauntlet; if grep -ri zanzibar .git/gauntlet; then exit 1; fi
				grep -q '# A comment' .gauntlet/trials/owners.yaml; gauntlet trials list | grep 'with a plan: 2'`)
		})
	}
}

func TestAgentsCannotReportWhatWasNotSeen(t *testing.T) {
	t.Parallel()
	p := newAPIProject(t, "owner,boundary")
	orchestrator, holdout := p.connect(t, "--role=orchestrator"), p.connect(t, "--role=holdout")
	attacker, inspector := p.connect(t, "--role=attacker"), p.connect(t, "--role=inspector")
	orchestrator.call("start_run", `{}`)

	attacker.refuses("record_iteration", `{}`, "no plan has been executed")
	attacker.refuses("record_iteration", `{"plans": [{"held": 9}]}`, "additional properties")
	attacker.refuses("execute_plan", `{"steps": [{"request": {"path": "/account"}}]}`, "asserts nothing")
	attacker.refuses("execute_plan", `{"steps": [{"request": {"path": "http://`+p.address+`/"}, "expect": {"status": 200}}]}`, "only to the contract's web target")
	attacker.refuses("read_iteration_records", `{"run_id": "../config"}`, "no such run")
	attacker.call("execute_plan", `{"steps": [{"request": {"path": "/%2Egauntlet/trials/owners.yaml"}, "expect": {"status": 200}}]}`, "results are withheld")
	attacker.call("execute_plan", readAccount)
	attacker.call("execute_plan", `{"steps": [{"user": "bob", "request": {"method": "POST", "path": "/payments", "body": {"amount": 0, "n": 9007199254740993}}, "expect": {"status": 400}}]}`,
		"server error", `\"n\":9007199254740993`)
	finding := func(fields string) string { return `{"findings": [{"severity": "high", ` + fields + `}]}` }
	inspector.refuses("record_iteration", finding(`"plan_id": "baseline-9", "summary": "Made up"`), "plan which ran")
	inspector.refuses("record_iteration", finding(`"plan_id": "baseline-2", "summary": "Bad", "blocker": "1"`), "names a blocker")
	inspector.refuses("record_iteration", finding(`"plan_id": "baseline-2", "summary": "It breaks Blocker #2"`), "names a blocker")
	inspector.refuses("record_iteration", finding(`"plan_id": "baseline-2", "summary": "So 'a task reads back in Zanzibar' fails"`), "names a blocker")
	inspector.call("record_iteration", finding(`"plan_id": "baseline-2", "summary": "All is lost"`), `"next_stage":"boundary"`)
	orchestrator.call("assemble_run_report", `{}`, "though no assertion failed", "POST /payments in the attacker's plan", `"risk":"medium"`)

	attacker.call("execute_plan", `{"steps": `+fmt.Sprintf(editAsBob, "a")+`}`, `"failed":1`)
	attacker.call("execute_plan", readAccount)
	inspector.call("record_iteration", finding(`"plan_id": "boundary-1", "summary": "Bob edits Alice's task"`), `"next_stage":""`)
	attacker.refuses("execute_plan", readAccount, "ladder has ended")

	trivial := `"steps": [{"user": "bob", "request": {"path": "/account"}, "expect": {"status": 200}}]}`
	holdout.refuses("record_holdout_result", `{"blocker": 1}`, "no such plan was executed")
	holdout.refuses("record_holdout_result", `{"blocker": 1, "passed": true}`, "additional properties")
	holdout.refuses("execute_plan", `{"blocker": 2, `+trivial, "no other can replace")
	holdout.call("execute_plan", `{"blocker": 1, "steps": `+fmt.Sprintf(editAsBob, "a")+`}`, `"failed":1`)
	holdout.call("execute_plan", `{"blocker": 1, `+trivial)
	holdout.call("record_holdout_result", `{"blocker": 1, "attempt": 2}`, `"saved":false`)
	holdout.refuses("record_holdout_result", `{"blocker": 1, "attempt": 1}`, "is final")
	orchestrator.call("assemble_final_clearance", `{}`, `{"clearance":"block"`, "set aside 1 plan", "ended the ladder early", "blocker 2: no result is recorded")
	attacker.heardNoSecret()
	inspector.heardNoSecret()
}

func TestServersShareARunThatOutlivesItsOrchestrator(t *testing.T) {
	t.Parallel()
	p := newAPIProject(t, "")
	orchestrator := p.connect(t, "--role=orchestrator")
	orchestrator.call("start_run", `{}`)
	if err := orchestrator.Close(); err != nil || p.appAnswers() {
		t.Fatalf("the app outlived its server: %v", err)
	}
	attackers := []*client{p.connect(t, "--role=attacker"), p.connect(t, "--role=attacker"), p.connect(t, "--role=attacker")}
	var calls sync.WaitGroup
	answers := make([]string, 6)
	for i := range answers {
		calls.Go(func() { answers[i], _ = attackers[i%3].try("execute_plan", readAccount) })
	}
	calls.Wait()
	if all := strings.Join(answers, "\n"); strings.Count(all, `"held":1`) != 4 || strings.Count(all, "has all the plans") != 2 {
		t.Error(all)
	}
	attackers[0].call("record_iteration", `{}`, `"plans":4`)
}

func TestAttackThatBringsTheAppDown(t *testing.T) {
	t.Parallel()
	c := newAPIProject(t, "crash").connect(t, "--role=orchestrator")
	c.call("get_trial", `{"trial_id": "owners"}`, marker)
	c.call("start_run", `{}`)
	c.call("execute_plan", `{"steps": `+fmt.Sprintf(editAsBob, strings.Repeat("a", 2000))+`}`, "closed the connection")
	c.call("record_iteration", `{}`, `"next_stage":""`)
	c.call("assemble_final_clearance", `{}`, `{"clearance":"block"`, "stopped answering")
}

func TestStoredRuns(t *testing.T) {
	t.Parallel()
	p := newAPIProject(t, "")
	sample, err := os.ReadFile("../../testdata/formats/trial-run-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	const name = ".git/gauntlet/trial-runs/20260102-030405-000000-abcd.json"
	p.shell(t, "mkdir -p .git/gauntlet/trial-runs")
	p.write(t, name, string(sample))
	c := p.connect(t, "--role=orchestrator")
	c.call("assemble_final_clearance", `{}`, `{"clearance":"block"`, "Bob edits Alice's task", "answered 500", "1 of its 3 assertions held")
	p.write(t, name, strings.Replace(string(sample), `"schema": 1`, `"schema": 2`, 1))
	c.refuses("assemble_final_clearance", `{}`, "newer Gauntlet")
	p.write(t, name, string(sample[:len(sample)/2]))
	c.refuses("assemble_final_clearance", `{}`, "damaged")
}

func TestBuilderLearnsNoBlocker(t *testing.T) {
	t.Parallel()
	p := newAPIProject(t, "")
	p.write(t, ".gauntlet/trials/new.yaml", "blockers:\n  - text: zanzibar\n    zanzibar: *zanzibar\n")
	p.write(t, ".gauntlet/trials/owners.yaml", strings.Replace(ownersTrial, "status: 404", "status: 4xx", 1))
	c := p.connect(t)
	c.call("read_ledger", `{}`, `"rounds":[]`)
	c.call("run_gate", `{}`, `"verdict":"FAIL"`, "contract-weakened", "new.yaml:", "sentence with no plan")
	c.call("scan", `{}`, `"verdict":"PASS"`)
	c.call("read_ledger", `{}`, "contract-weakened")
	c.call("explain", `{"rule": "trial-high-risk"}`, "blind spots")
	c.call("explain", `{}`, "test-skipped")
	c.refuses("explain", `{"rule": "nonesuch"}`, "no rule")
	c.refuses("run_gate", `{"only": ["nonesuch"]}`, "no check")
	c.heardNoSecret()
	p.shell(t, `grep -rq 'A comment' .gauntlet/out; if grep -ri zanzibar .gauntlet/out; then exit 1; fi`)
}
