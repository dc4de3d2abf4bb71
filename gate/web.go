package gate

// HeaderOutcome is the judgement of one mandatory header on one page.
type HeaderOutcome struct {
	URL string `json:"url"`
	// Header is the name in lower case.
	Header string `json:"header"`
	// Value is what the server sent, with repeated lines joined.
	Value string `json:"value"`
	// Status is StatusNotApplicable for a header that the contract exempts.
	Status Status `json:"status"`
	// Note says what is wrong, or which setting let the value pass.
	Note string `json:"note,omitempty"`
}

// ViewportOutcome is the judgement of one page at one width.
type ViewportOutcome struct {
	URL        string `json:"url"`
	Viewport   int    `json:"viewport"`
	Status     Status `json:"status"`
	OverflowPx int    `json:"overflow_px"`
	Selector   string `json:"selector,omitempty"`
	// Screenshot is relative to the output folder.
	Screenshot string `json:"screenshot,omitempty"`
}
