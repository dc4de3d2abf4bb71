package job

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/render"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/round"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

// These keep a prompt, with the template, between 120 and 180 words.
const (
	goalWords = 28
	barWords  = 16
)

const template = `Goal: %s

The bar: %s

Study the real bar first, and read the frozen contract in %s. Split the work into the smallest pieces that can be judged alone. Build one piece, then hand it to a fresh critic that sees none of your reasoning. Show that critic your result and the bar as A and B, unlabelled. It picks the better one and names the single biggest gap. Close that gap, and repeat until it picks yours.

Never edit the contract, skip or weaken a test, or silence a linter. Stop and ask me after %d failed rounds, or when the gate says to escalate.

To run it here: after each repair run %s, and mend its first finding. You are done only when it reports COMPLETE.
`

// Prompt is the text to paste or, with no bar, the question to answer first.
type Prompt struct {
	Text     string   `json:"prompt,omitempty"`
	Question string   `json:"question,omitempty"`
	Kinds    []string `json:"suggestions,omitempty"`
}

// NewPrompt reads the contracts that a change is held to. reference, if not "",
// stands in for their bar.
func NewPrompt(ctx context.Context, request round.Request, reference string) (Prompt, error) {
	bar, err := round.ReadBar(ctx, request)
	if err := cmp.Or(err, bar.Missing); err != nil {
		return Prompt{}, err
	}
	if reference = cmp.Or(strings.TrimSpace(reference), bar.Bar); reference == "" {
		return Prompt{Question: "What should the work be compared with? The contract names no bar.", Kinds: kindsOfBar(bar.Settings.Web)}, nil
	}
	run := "gauntlet run"
	if request.Base != "" {
		run += " --base=" + quoted(request.Base)
	}
	if request.Contract != "" {
		run += " --contract=" + quoted(request.Contract)
	}
	return Prompt{Text: promptText(bar, reference, run)}, nil
}

func promptText(bar round.Bar, reference, run string) string {
	goal := cmp.Or(firstWords(bar.Goal, goalWords), "meet the contract's criteria.")
	return fmt.Sprintf(template, goal, firstWords(reference, barWords), render.Line(cmp.Or(bar.Job, bar.File)), bar.MaxRounds, render.Code(run))
}

func quoted(word string) string {
	if safe, err := syntax.Quote(word, syntax.LangBash); err == nil {
		return safe
	}
	return word
}

// firstWords shortens a text. A URL is what names a bar, so the first one stays.
func firstWords(text string, limit int) string {
	words := strings.Fields(render.Plain(text))
	if len(words) <= limit {
		return strings.Join(words, " ")
	}
	short := strings.Join(words[:limit-1], " ") + "…"
	if at := slices.IndexFunc(words, func(word string) bool { return strings.Contains(word, "://") }); at >= limit-1 {
		short += " " + words[at]
	}
	return short
}

func kindsOfBar(web contract.Web) []string {
	first := "A library or tool that does this well, by the URL of its source."
	if web.HasTarget() {
		first = "A live page or API that does this well, by its URL."
	}
	return []string{first, "The best code of this kind in this repository, by its path.", "A published specification or benchmark that the result can be held against."}
}

func (p Prompt) String() string {
	if p.Question == "" {
		return p.Text
	}
	return fmt.Sprintf("%s Name one real thing that a critic can open, such as:\n\n  - %s\n\nPut it under a \"Bar\" heading in the contract, or run: gauntlet prompt --bar REFERENCE\n",
		p.Question, strings.Join(p.Kinds, "\n  - "))
}
