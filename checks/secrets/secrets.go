// Package secrets finds credentials that a change adds, with gitleaks' rules.
package secrets

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/gauntlet-gate/gauntlet/checks/internal/phrase"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

var secretAdded = gate.Rule{
	ID: "secret-added", Check: gate.CheckSecrets, Severity: gate.P0, Default: gate.Block, Waivable: true, Configurable: true,
	Summary: "The change adds a credential, at its head or in one of its commits.",
	Reason: "Whoever can read the repository can use it, even after a later commit removes it. The base's `.gitleaks.toml` is " +
		"honoured; the change's own, and `gitleaks:allow` comments, are not.",
	Example: gate.Example{
		Path:   "deploy.sh",
		Before: "token=$GITHUB_TOKEN\n",
		After:  "token=ghp_" + strings.Repeat("x7Kq2Mv9Tb4R", 3) + "\n",
	},
	Cure: "Revoke the secret, read it from the environment, and rewrite the commits that hold it. " +
		"If it is no secret, ask a maintainer to accept the finding or to allow it in the base's `.gitleaks.toml`.",
	BlindSpots: "Secrets that are encoded, split up or of a shape that no rule knows. Binary files, archives, lock files and commit messages.",
}

// Rules lists what Check can find.
func Rules() []gate.Rule { return []gate.Rule{secretAdded} }

// Check scans what a change adds. No finding holds a secret; the second value
// lists them, so that they can be masked in all other output.
func Check(ctx context.Context, change *git.Change, settings contract.Settings) (gate.Result, []string) {
	versions, err := versionsOf(ctx, change)
	if err != nil {
		return gate.NotJudged(gate.CheckSecrets, "cannot read the change's commits: "+err.Error()), nil
	}
	versions = slices.DeleteFunc(versions, func(v version) bool { return settings.Ignores(v.path) })
	result := gate.Result{ID: gate.CheckSecrets, Status: gate.StatusPass, Summary: phrase.Count(len(versions), "changed file")}
	if len(versions) == 0 {
		return result, nil
	}
	rules, err := loadRules(change.Standing)
	if err != nil {
		return gate.NotJudged(gate.CheckSecrets, err.Error()), nil
	}
	leaks, err := findAll(ctx, change, newFinder(rules), versions)
	if err != nil {
		result.MarkNotJudged(err.Error())
	}

	var seen []string
	reported := map[[2]string]bool{}
	removed := sync.OnceValue(func() []byte { return baseText(change) })
	for i, v := range versions {
		for _, l := range leaks[i] {
			// An earlier commit's secret is news only if the head lacks it.
			if reported[[2]string{v.path, l.secret}] || v.commit != "" && slices.Contains(seen, l.secret) {
				continue
			}
			reported[[2]string{v.path, l.secret}] = true
			if l.secret != "" {
				seen = append(seen, l.secret)
			}
			if moved := l.secret != "" && bytes.Contains(removed(), []byte(l.secret)); !moved {
				result.Findings = append(result.Findings, l.finding(v))
			}
		}
	}
	return result, seen
}

func findAll(ctx context.Context, change *git.Change, f *finder, versions []version) ([][]leak, error) {
	leaks := make([][]leak, len(versions))
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, v := range versions {
		workers.Go(func() error {
			doc, err := v.read(ctx, change)
			if errors.Is(err, git.ErrTooLarge) && isMedia(v.path) {
				return nil
			} else if err != nil {
				return err
			}
			leaks[i], err = f.find(ctx, doc)
			return err
		})
	}
	err := workers.Wait()
	return leaks, err
}

// isMedia reports whether a file that is too large to read is binary by its name.
func isMedia(name string) bool {
	const extensions = ".png .jpg .jpeg .gif .webp .psd .mp3 .mp4 .mov .webm .wav .pdf .zip .gz .tgz .xz .jar .wasm .ttf .otf .glb .onnx"
	return slices.Contains(strings.Fields(extensions), strings.ToLower(path.Ext(name)))
}

// baseText joins the base's side of the changed files, where a secret that was
// only moved came from. A file that cannot be read excuses nothing.
func baseText(change *git.Change) []byte {
	const most = 64 << 20
	var all []byte
	for _, file := range change.Files {
		if text, err := readText(change.Before, file.Old.Path); err == nil && len(all) < most {
			all = append(append(all, text...), 0)
		}
	}
	return all
}

func (l leak) finding(v version) gate.Finding {
	finding := secretAdded.Finding(fmt.Sprintf("This adds what looks like a secret (%s).", l.rule))
	finding.Path, finding.Line, finding.Subject = v.path, l.line, l.rule
	if v.commit != "" {
		finding.Line = 0
		finding.Message = fmt.Sprintf("Commit %.12s added what looks like a secret (%s) on line %d. The head no longer has it, but the history does.",
			v.commit, l.rule, l.line)
	}
	// The digest ties a waiver to this one value.
	digest := sha256.Sum256([]byte(l.secret))
	finding.After = fmt.Sprintf("[hidden value, digest %x]", digest[:4])
	return finding
}
