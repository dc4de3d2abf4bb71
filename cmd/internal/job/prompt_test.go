package job

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/round"
)

func TestAPromptHas120To180Words(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		bar := round.Bar{File: "GAUNTLET_JOB_CONTRACT.md"}
		bar.Goal = strings.Repeat("word\n", rapid.IntRange(0, 200).Draw(t, "goal"))
		reference := strings.Repeat("word ", rapid.IntRange(0, 200).Draw(t, "bar")) + "https://example.invalid/bar"
		run := rapid.SampledFrom([]string{"gauntlet run", "gauntlet run --base=a --contract=b"}).Draw(t, "run")
		text := promptText(bar, reference, run)
		if words := len(strings.Fields(text)); words < 120 || words > 180 || !strings.Contains(text, "https://example.invalid/bar") {
			t.Errorf("%d words:\n%s", words, text)
		}
	})
}
