package gate

// Provenance is what a later reader needs to tell whether a judgement still
// holds for a checkout.
type Provenance struct {
	// Contract is the standing contract's path.
	Contract string `json:"contract"`
	// ContractDigest covers every contract file that set the bar.
	ContractDigest string `json:"contract_digest"`
	// BaseTip is the commit that the standing contract was read from.
	BaseTip string `json:"base_tip,omitempty"`
	// StandingBlob and HeadBlob are the git ids of the contract there and in the
	// change; "" where there is none.
	StandingBlob string `json:"standing_blob,omitempty"`
	HeadBlob     string `json:"head_blob,omitempty"`
	// Leftovers are the untracked paths that appeared while the commands ran.
	Leftovers []string `json:"leftovers,omitempty"`
	// Environment names the system and the processor.
	Environment string `json:"environment"`
}

// FileChange is one line of a diff's summary. A binary file counts no lines.
type FileChange struct {
	Path    string `json:"path"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
}
