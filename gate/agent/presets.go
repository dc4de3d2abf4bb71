package agent

// presets give each program's way to read a prompt from standard input and
// print only its last message, with and without leave to edit files. An export
// is a new folder, which Gemini CLI must be told to trust.
var presets = map[string]struct{ reads, edits string }{
	"claude": {
		reads: "claude --print --no-session-persistence --strict-mcp-config --tools Read,Glob,Grep",
		edits: "claude --print --no-session-persistence --permission-mode acceptEdits",
	},
	"codex": {
		reads: "codex exec --skip-git-repo-check --ephemeral --color never --sandbox read-only -",
		edits: "codex exec --skip-git-repo-check --ephemeral --color never --sandbox workspace-write -",
	},
	"gemini": {
		reads: "gemini --skip-trust --approval-mode plan --prompt 'Follow the instructions above.'",
		edits: "gemini --skip-trust --approval-mode auto_edit --prompt 'Follow the instructions above.'",
	},
}

// Script is the shell command that runs the agent.
func (a Agent) Script() string {
	preset, ok := presets[a.Command]
	switch {
	case !ok:
		return a.Command
	case a.Edits:
		return preset.edits
	default:
		return preset.reads
	}
}
