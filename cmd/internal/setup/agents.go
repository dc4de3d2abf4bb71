package setup

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/render"
	"github.com/gauntlet-gate/gauntlet/gate"
)

// agents says where each coding agent looks for skills and hooks.
var agents = map[string]struct {
	skills, hooks, event string
	// timeout is half an hour, in the agent's own unit.
	timeout int
}{
	"claude": {".claude/skills", ".claude/settings.json", "Stop", 1800},
	"codex":  {".agents/skills", ".codex/hooks.json", "Stop", 1800},
	"gemini": {".gemini/skills", ".gemini/settings.json", "AfterAgent", 1800_000},
}

const hookSettings = `{
  "hooks": {
    %q: [{"hooks": [{"type": "command", "command": "gauntlet hook", "timeout": %d}]}]
  }
}
`

func agentFiles(name string) ([]file, error) {
	agent, known := agents[name]
	if !known {
		return nil, fmt.Errorf("--agent is %q; choose from %s", name, strings.Join(slices.Sorted(maps.Keys(agents)), ", "))
	}
	skill, err := templates.ReadFile("templates/SKILL.md")
	hooks := fmt.Sprintf(hookSettings, agent.event, agent.timeout)
	return []file{
		{path: agent.skills + "/gauntlet/SKILL.md", content: string(skill)},
		{path: agent.hooks, content: hooks, ifKept: "To run the gate when the agent stops, merge this into " + agent.hooks + ": " + render.Line(hooks)},
	}, err
}

// HookReply is what a stop hook prints. The zero value lets the agent stop.
type HookReply struct {
	Decision string `json:"decision,omitempty"`
	Reason   string `json:"reason,omitempty"`
	// Message is shown to the user.
	Message string `json:"systemMessage,omitempty"`
}

// ReplyToStop sends an agent back to work on a failing change. It lets the agent
// stop once a stop condition holds, or when it was sent back and changed nothing,
// so that the hook cannot hold it for ever.
func ReplyToStop(report gate.Report, sentBack, changed bool) HookReply {
	switch {
	case report.Verdict.Passes():
		return HookReply{}
	case sentBack && (!changed || report.RunState != gate.StateActive), report.Verdict != gate.VerdictFail:
		return HookReply{Message: "Gauntlet: " + render.Headline(report) + ". " + render.Line(render.NextAction(report))}
	default:
		return HookReply{Decision: "block", Reason: "Gauntlet fails this change. Mend the cause, and do not lower the bar.\n\n" + render.Terminal{}.Text(report)}
	}
}
