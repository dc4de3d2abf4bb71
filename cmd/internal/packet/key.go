package packet

import (
	"context"
	"crypto"
	"crypto/ed25519"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/secure-systems-lab/go-securesystemslib/dsse"
	"golang.org/x/crypto/ssh"
)

// KeyVariable holds the signing key, or the name of its file.
const KeyVariable = "GAUNTLET_SIGNING_KEY"

// Key is an Ed25519 key. The zero value is no key.
type Key struct {
	public  ed25519.PublicKey
	private ed25519.PrivateKey
}

var errKeyFormat = errors.New("it is not an unencrypted Ed25519 key in PEM or OpenSSH form; make one with `openssl genpkey -algorithm ed25519`")

// LoadKey reads a public or private key, given as text or as a file's name. The
// empty string is no key. An error never repeats its argument, which may be a
// mangled secret.
func LoadKey(source string) (Key, error) {
	if source == "" {
		return Key{}, nil
	}
	text := []byte(source)
	if !strings.Contains(source, "-----BEGIN") && !strings.HasPrefix(source, ssh.KeyAlgoED25519+" ") {
		var err error
		if text, err = os.ReadFile(source); err != nil {
			return Key{}, fmt.Errorf("the key is neither PEM text nor a file that can be read (%w)", errors.Unwrap(err))
		}
	}
	switch key := parseKey(text).(type) {
	case ed25519.PublicKey:
		return Key{public: key}, nil
	case ed25519.PrivateKey:
		return Key{key.Public().(ed25519.PublicKey), key}, nil
	case *ed25519.PrivateKey:
		return Key{key.Public().(ed25519.PublicKey), *key}, nil
	default:
		return Key{}, fmt.Errorf("cannot use the key: %w", errKeyFormat)
	}
}

// LoadSigningKey is LoadKey for a key that must be able to sign.
func LoadSigningKey(source string) (Key, error) {
	key, err := LoadKey(source)
	if key.public != nil && key.private == nil {
		return Key{}, errors.New("the signing key is a public key; give the private one")
	}
	return key, err
}

// parseKey returns a key of any kind, or nil.
func parseKey(text []byte) crypto.PublicKey {
	if private, err := ssh.ParseRawPrivateKey(text); err == nil {
		return private
	}
	if block, _ := pem.Decode(text); block != nil {
		public, _ := x509.ParsePKIXPublicKey(block.Bytes)
		return public
	}
	if listed, _, _, _, err := ssh.ParseAuthorizedKey(text); err == nil {
		if public, ok := listed.(ssh.CryptoPublicKey); ok {
			return public.CryptoPublicKey()
		}
	}
	return nil
}

// signer adapts a Key to package dsse.
type signer Key

func (s signer) Public() crypto.PublicKey { return s.public }

func (s signer) KeyID() (string, error) { return dsse.SHA256KeyID(s.public) }

func (s signer) Sign(_ context.Context, data []byte) ([]byte, error) {
	return ed25519.Sign(s.private, data), nil
}

func (s signer) Verify(_ context.Context, data, signature []byte) error {
	if !ed25519.Verify(s.public, data, signature) {
		return errors.New("the signature does not match")
	}
	return nil
}
