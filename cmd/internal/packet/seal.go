package packet

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/secure-systems-lab/go-securesystemslib/dsse"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/output"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/render"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/ledger"
)

// Seal writes the packet of a complete round. Its statement covers the packet,
// the reports named and all the evidence. If it fails, no packet is left.
func Seal(folder *output.Folder, report gate.Report, history ledger.Ledger, reports []string, key Key) error {
	if err := seal(folder, report, history, reports, key); err != nil {
		return errors.Join(fmt.Errorf("cannot write the acceptance packet: %w", err), Remove(folder))
	}
	return nil
}

// Remove deletes the packet, if there is one.
func Remove(folder *output.Folder) error {
	return errors.Join(folder.Remove(EnvelopeFile), folder.Remove(DocumentFile))
}

func seal(folder *output.Folder, report gate.Report, history ledger.Ledger, reports []string, key Key) (err error) {
	if report.Provenance == nil {
		return errors.New("the report does not say which contract it was judged under")
	}
	keyID := ""
	if key.private != nil {
		if keyID, err = signer(key).KeyID(); err != nil {
			return err
		}
	}
	if err := folder.Write(DocumentFile, []byte(render.Packet(report, history, keyID))); err != nil {
		return err
	}
	evidence, err := evidenceFiles(folder.FS())
	if err != nil {
		return err
	}
	var files []resource
	for _, name := range slices.Concat([]string{DocumentFile}, reports, evidence) {
		sum, err := digestFile(folder.FS(), name)
		if err != nil {
			return err
		}
		files = append(files, resource{Name: name, Digest: sum})
	}
	envelope, err := enclose(newStatement(report, files, key), key)
	if err != nil {
		return err
	}
	encoded, err := render.JSON(envelope)
	if err != nil {
		return err
	}
	return folder.Write(EnvelopeFile, encoded)
}

func enclose(claim statement, key Key) (*dsse.Envelope, error) {
	payload, err := json.Marshal(claim)
	if err != nil {
		return nil, err
	}
	if key.private == nil {
		return &dsse.Envelope{PayloadType: payloadType, Payload: base64.StdEncoding.EncodeToString(payload), Signatures: []dsse.Signature{}}, nil
	}
	sealer, err := dsse.NewEnvelopeSigner(signer(key))
	if err != nil {
		return nil, err
	}
	// Signing with a key in memory waits on nothing.
	return sealer.SignPayload(context.Background(), payloadType, payload)
}
