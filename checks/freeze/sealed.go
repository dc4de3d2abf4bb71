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

// unseal gives its text back to each sealed promise that the contracts still hold.
func unseal(promise *contract.Frozen, steps []step, criteria []contract.Criterion) {
	for i := range promise.Commands {
		command := &promise.Commands[i]
		if command.Digest == "" {
			continue
		}
		if at := slices.IndexFunc(steps, func(s step) bool { return digestOf(s.key) == command.Digest }); at >= 0 {
			command.Text, command.Context, command.Digest = steps[at].Text, steps[at].context, ""
		}
	}
	promise.Criteria, promise.CriterionDigests = slices.Clone(promise.Criteria), slices.Clone(promise.CriterionDigests)
	for i, digest := range promise.CriterionDigests[:min(len(promise.CriterionDigests), len(promise.Criteria))] {
		for _, criterion := range criteria {
			readings := readingsOf(criterion.Text)
			if at := slices.IndexFunc(readings, func(key string) bool { return digestOf(key) == digest }); at >= 0 {
				promise.Criteria[i], promise.CriterionDigests[i] = readings[at], ""
				if at == 0 {
					promise.Criteria[i] = criterion.Text
				}
			}
		}
	}
}

// withoutCopiesOfSealed drops the criteria that only repeat a promise's masked text.
func withoutCopiesOfSealed(promise contract.Frozen, criteria []contract.Criterion) []contract.Criterion {
	return slices.DeleteFunc(slices.Clone(criteria), func(criterion contract.Criterion) bool {
		for i, digest := range promise.CriterionDigests[:min(len(promise.CriterionDigests), len(promise.Criteria))] {
			if digest != "" && slices.Contains(readingsOf(criterion.Text), criterionKey(promise.Criteria[i])) {
				return true
			}
		}
		return false
	})
}

func digestOf(key string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(key))) }
