package gate

// Receipt records one run of one command.
type Receipt struct {
	Command string `json:"command"`
	// Setup marks a command that prepares the proofs and is not one of them.
	Setup bool `json:"setup,omitempty"`
	// Source is the contract file and line that pinned the command.
	Source   string `json:"source,omitempty"`
	Status   Status `json:"status"`
	ExitCode int    `json:"exit_code"`
	TimedOut bool   `json:"timed_out,omitempty"`
	// DurationMS is wall time in milliseconds.
	DurationMS int64  `json:"duration_ms"`
	Revision   string `json:"revision"`
	// OutputDigest is "sha256:" and the digest of the masked output.
	OutputDigest string `json:"output_digest"`
	Tail         string `json:"tail"`
	// Log is the stored output, relative to the output folder.
	Log string `json:"log,omitempty"`
}
