package packet

import (
	"context"
	"crypto/ed25519"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/secure-systems-lab/go-securesystemslib/dsse"

	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// Status is the outcome of verifying a packet.
type Status string

// The statuses.
const (
	Verified Status = "verified"
	// Stale is a packet that is intact but speaks of another revision or contract.
	Stale Status = "stale"
	// Invalid is a packet whose signature or digests do not hold.
	Invalid Status = "invalid"
)

// Verification is the JSON form of `gauntlet verify`.
type Verification struct {
	Schema int    `json:"schema"`
	Status Status `json:"status"`
	// Signature is "unsigned", "trusted" (by the key that was given), "untrusted"
	// (sound, but by a key that only the packet names) or "invalid".
	Signature string       `json:"signature"`
	KeyID     string       `json:"key_id,omitempty"`
	Verdict   gate.Verdict `json:"verdict,omitempty"`
	Head      string       `json:"head,omitempty"`
	Files     int          `json:"files"`
	Problems  []string     `json:"problems"`
}

// ErrNoPacket is returned for a folder that holds no packet.
var ErrNoPacket = errors.New("there is no acceptance packet; only a complete round of `gauntlet run` writes one")

// Verify checks a folder's packet: its signature, against key if one is given,
// its digests, and that it speaks of the repository's checkout.
func Verify(ctx context.Context, folder fs.FS, key Key, repo *git.Repo, exclude string) (Verification, error) {
	data, err := fs.ReadFile(folder, EnvelopeFile)
	if errors.Is(err, fs.ErrNotExist) {
		return Verification{}, ErrNoPacket
	} else if err != nil {
		return Verification{}, err
	}
	result := Verification{Schema: gate.ReportSchema, Status: Invalid, Signature: "invalid", Problems: []string{}}
	envelope, claim, damage := open(data)
	if damage != "" {
		result.Problems = append(result.Problems, damage)
		return result, nil
	}
	result.Verdict, result.Head, result.Files = claim.Verdict, claim.Head, len(claim.Files)
	result.checkSignature(ctx, envelope, claim, key)
	if err := result.checkDigests(folder, claim); err != nil || len(result.Problems) > 0 {
		return result, err
	}

	changes, err := claim.changesIn(ctx, repo, exclude)
	result.Status, result.Problems = Verified, append(result.Problems, changes...)
	if len(changes) > 0 {
		result.Status = Stale
	}
	return result, err
}

func open(data []byte) (_ *dsse.Envelope, _ acceptance, damage string) {
	var envelope dsse.Envelope
	var claim statement
	err := json.Unmarshal(data, &envelope)
	var payload []byte
	if err == nil {
		payload, err = envelope.DecodeB64Payload()
	}
	if err == nil {
		err = json.Unmarshal(payload, &claim)
	}
	switch {
	case err != nil:
		return nil, acceptance{}, fmt.Sprintf("%s is damaged: %v", EnvelopeFile, err)
	case envelope.PayloadType != payloadType || claim.Type != statementType || claim.PredicateType != predicateType:
		return nil, acceptance{}, fmt.Sprintf("%s holds a statement of type %q, which this gauntlet does not know; it is damaged, or from a newer release", EnvelopeFile, claim.PredicateType)
	case !slices.ContainsFunc(claim.Predicate.Files, func(file resource) bool { return file.Name == DocumentFile }):
		return nil, acceptance{}, fmt.Sprintf("%s does not cover %s", EnvelopeFile, DocumentFile)
	}
	return &envelope, claim.Predicate, ""
}

func (v *Verification) checkSignature(ctx context.Context, envelope *dsse.Envelope, claim acceptance, key Key) {
	if len(envelope.Signatures) == 0 && claim.Signer == nil {
		v.Signature = "unsigned"
		if key.public != nil {
			v.Problems = append(v.Problems, "a key was given, but the packet is unsigned")
		}
		return
	}
	trust := "trusted"
	if key.public == nil {
		trust, key = "untrusted", Key{public: claim.Signer}
	}
	if len(key.public) == ed25519.PublicKeySize {
		if verifier, err := dsse.NewEnvelopeVerifier(signer(key)); err == nil {
			if accepted, err := verifier.Verify(ctx, envelope); err == nil {
				v.Signature, v.KeyID = trust, accepted[0].KeyID
				return
			}
		}
	}
	v.Problems = append(v.Problems, "the signature does not match: the statement was changed, or another key signed it")
}

func (v *Verification) checkDigests(folder fs.FS, claim acceptance) error {
	covered := map[string]bool{}
	for _, file := range claim.Files {
		covered[file.Name] = true
		switch sum, err := digestFile(folder, file.Name); {
		case err != nil:
			v.Problems = append(v.Problems, fmt.Sprintf("%s is missing or cannot be read", file.Name))
		case sum != file.Digest:
			v.Problems = append(v.Problems, fmt.Sprintf("%s was changed: its digest does not match", file.Name))
		}
	}
	evidence, err := evidenceFiles(folder)
	for _, name := range evidence {
		if !covered[name] {
			v.Problems = append(v.Problems, fmt.Sprintf("%s was added after the packet was written", name))
		}
	}
	return err
}
