package gate

// PassingScore is the least score from the critic that completes a run.
const PassingScore = 9.0

// Critique is the critic's judgement of a change.
type Critique struct {
	// Score is the weighted mean of Scores, from 0 to 10.
	Score      float64            `json:"score"`
	Scores     map[string]float64 `json:"scores"`
	BiggestGap string             `json:"biggest_gap"`
	// Pick is "bar" or "candidate", if the critic compared the two.
	Pick     string         `json:"pick,omitempty"`
	Identity CriticIdentity `json:"identity"`
}

// CriticIdentity records who the critic was and what it was shown.
type CriticIdentity struct {
	Command string `json:"command"`
	// Model is the critic's own word, and "" if it gave none.
	Model        string   `json:"model"`
	BuilderModel string   `json:"builder_model"`
	Shown        []string `json:"shown"`
	PromptDigest string   `json:"prompt_digest"`
	// Independence is "reduced" when the two models are the same or one is
	// unknown, and otherwise "full".
	Independence string `json:"independence"`
}

// Critique is the critic's judgement, or nil when there is none.
func (r Report) Critique() *Critique {
	for _, result := range r.Checks {
		if result.Critique != nil {
			return result.Critique
		}
	}
	return nil
}

// Score is the score of a round with these decided results: 0 if any gate
// failed, else the critic's if every gate ran, else nil. The critic is no gate.
func Score(results []Result) *float64 {
	var score *float64
	allRan := true
	for _, result := range results {
		switch {
		case result.Critique != nil:
			score = new(result.Critique.Score)
		case result.Status == StatusFail:
			return new(0.0)
		case result.Status == StatusNotJudged:
			allRan = false
		}
	}
	if !allRan {
		return nil
	}
	return score
}
