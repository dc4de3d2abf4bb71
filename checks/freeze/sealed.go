package freeze

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

// Seal makes promises fit for a ledger, which is published. One that holds a
// secret is kept masked, with a digest by which a later round knows it again.
func Seal(promises []contract.Frozen, mask func(string) string) []contract.Frozen {
	promises = slices.Clone(promises)
	for i := range promises {
		promise := &promises[i]
		steps := frozenSteps(*promise)
		promise.Commands, promise.Criteria = slices.Clone(promise.Commands), slices.Clone(promise.Criteria)
		for j := range promise.Commands {
			sealCommand(&promise.Commands[j], steps[j], mask)
		}
		digests := make([]string, len(promise.Criteria))
		copy(digests, promise.CriterionDigests)
		for j, text := range promise.Criteria {
			if masked := mask(text); masked != text && digests[j] == "" {
				promise.Criteria[j], digests[j] = masked, digestOf(criterionKey(text))
			}
		}
		if promise.CriterionDigests = nil; slices.ContainsFunc(digests, func(digest string) bool { return digest != "" }) {
			promise.CriterionDigests = digests
		}
	}
	return promises
}

func sealCommand(command *contract.FrozenCommand, as step, mask func(string) string) {
	text, context := mask(command.Text), slices.Clone(command.Context)
	for i, statement := range context {
		context[i] = mask(statement)
	}
	if command.Digest == "" && (text != command.Text || !slices.Equal(context, command.Context)) {
		command.Text, command.Context, command.Digest = text, context, digestOf(as.key)
	}
}

// unseal gives its text back to each sealed command that the contracts still hold.
func unseal(promise *contract.Frozen, steps []step) {
	for i := range promise.Commands {
		command := &promise.Commands[i]
		if command.Digest == "" {
			continue
		}
		if at := slices.IndexFunc(steps, func(s step) bool { return digestOf(s.key) == command.Digest }); at >= 0 {
			command.Text, command.Context, command.Digest = steps[at].Text, steps[at].context, ""
		}
	}
}

// openCriteria prepares a promise's criteria for comparing with the current ones. A
// sealed one that still holds reads as it does now; one that does not is named by its digest
// too, and nothing that repeats its masked text stands for it.
func openCriteria(promise contract.Frozen, current []contract.Criterion) (contract.Frozen, []contract.Criterion) {
	var texts []string
	current = slices.Clone(current)
	for i, text := range promise.Criteria {
		if i >= len(promise.CriterionDigests) || promise.CriterionDigests[i] == "" {
			texts = append(texts, text)
			continue
		}
		digest := promise.CriterionDigests[i]
		at := slices.IndexFunc(current, func(criterion contract.Criterion) bool {
			return slices.ContainsFunc(readingsOf(criterion.Text), func(key string) bool { return digestOf(key) == digest })
		})
		if at >= 0 {
			texts = append(texts, current[at].Text)
			continue
		}
		named := text + digestNote(digest)
		texts = append(texts, named)
		current = slices.DeleteFunc(current, func(criterion contract.Criterion) bool {
			return slices.Contains(readingsOf(criterion.Text), criterionKey(named))
		})
	}
	promise.Criteria = texts
	return promise, current
}

// digestNote tells apart promises that are masked alike, so that each needs its own waiver.
func digestNote(digest string) string {
	if digest == "" {
		return ""
	}
	return fmt.Sprintf(" [digest %.8s]", digest)
}

func digestOf(key string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(key))) }
