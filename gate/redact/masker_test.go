package redact_test

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gauntlet-gate/gauntlet/gate/redact"
)

func masking(secrets ...string) *redact.Masker {
	masker := &redact.Masker{}
	masker.Add(secrets...)
	return masker
}

func TestMasksEachForm(t *testing.T) {
	const value = `open "se/same" & co?`
	for text, want := range map[string]string{
		"a " + value + " b":               "a *** b",
		url.QueryEscape(value):            "***",
		fmt.Sprintf("%q", value):          `"***"`,
		hex.EncodeToString([]byte(value)): "***",
		"  second line\r\nfirst line":     "  ***\r\n***",
		"short, and open":                 "short, and open",
	} {
		if got := masking(value, "first line\nsecond line\n", "short").Mask(text); got != want {
			t.Errorf("Mask(%q) = %q, want %q", text, got, want)
		}
	}
	for _, user := range []string{"", "a", "ab", "abc"} {
		got := masking(value).Mask(base64.StdEncoding.EncodeToString([]byte(user + value + "\n")))
		if !strings.Contains(got, "***") || len(got) > 12 {
			t.Errorf("base64 after %q is masked as %q", user, got)
		}
	}
}

func TestNilMaskerPassesTextOn(t *testing.T) {
	var masker *redact.Masker
	masker.Add("anything")
	var out bytes.Buffer
	fmt.Fprint(masker.Writer(&out), masker.Mask("anything"))
	if out.String() != "anything" {
		t.Errorf("got %q", out.String())
	}
}

func TestStreamHoldsBackOnlyAPossibleSecret(t *testing.T) {
	var out bytes.Buffer
	fmt.Fprint(masking("zebra-crossing").Writer(&out), "at the zebra")
	if out.String() != "at the " {
		t.Errorf("got %q", out.String())
	}
}

func TestStreamEqualsWholeTextHoweverItIsSplit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		secrets := rapid.SliceOfN(rapid.StringMatching(`[ab]{6,9}`), 1, 4).Draw(t, "secrets")
		masker := masking(secrets...)
		parts := rapid.SliceOf(rapid.OneOf(rapid.SampledFrom(secrets), rapid.StringMatching(`[ab ]{0,5}`))).Draw(t, "parts")
		text := strings.Join(parts, "")
		var out bytes.Buffer
		stream := masker.Writer(&out)
		for chunk := range slices.Chunk([]byte(text), rapid.IntRange(1, 12).Draw(t, "size")) {
			fmt.Fprint(stream, string(chunk))
		}
		if err := stream.Close(); err != nil || out.String() != masker.Mask(text) {
			t.Fatalf("stream gave %q (%v), whole text %q", out.String(), err, masker.Mask(text))
		}
		if slices.ContainsFunc(secrets, func(secret string) bool { return strings.Contains(out.String(), secret) }) {
			t.Fatalf("a secret is left in %q", out.String())
		}
	})
}

func TestFromEnvironment(t *testing.T) {
	got := redact.FromEnvironment([]string{
		"NPM_TOKEN=value-one", "INPUT_GITHUB-TOKEN=value-two", "DATABASE_URL=postgres://app:" + "value-three@db/app",
		"POSTGRES_PASSWORD=postgres", "TOKEN_FILE=/run/some-file", "PWD=/home/someone", "TOKENIZERS_MODE=not-parallel",
	})
	if want := []string{"value-one", "value-two", "value-three"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func BenchmarkStream(b *testing.B) {
	masker := &redact.Masker{}
	for i := range 50 {
		masker.Add(fmt.Sprintf("value-%d-of-many", i))
	}
	chunk := bytes.Repeat([]byte("ok  \texample.test/pkg\t0.012s\n"), 2000)
	stream := masker.Writer(io.Discard)
	b.SetBytes(int64(len(chunk)))
	for b.Loop() {
		if _, err := stream.Write(chunk); err != nil {
			b.Fatal(err)
		}
	}
}

func TestTheStartOfASecretIsMaskedWhereATextIsCut(t *testing.T) {
	secret := "k3y-" + strings.Repeat("0a1b", 4)
	var masker redact.Masker
	masker.Add(secret)
	for length := 6; length <= len(secret); length++ {
		if got := masker.Mask("one… key=" + secret[:length] + "… two"); got != "one… key=***… two" {
			t.Errorf("cut after %d bytes: %q", length, got)
		}
	}
}

func TestAKeyIsMaskedWhenARunnerShortensIt(t *testing.T) {
	key := "ghp_" + "m6Q73swkT4" + "Lr8Vn2Xc5D" + "bU0bWwJacl7mU"
	var masker redact.Masker
	masker.AddKeys(key, "example-"+"configuration-1")
	shortened := "assert '" + key[:12] + "..." + key[len(key)-13:] + "' in the example-configuration"
	if got := masker.Mask(shortened); got != "assert '***...***' in the example-configuration" {
		t.Errorf("got %q", got)
	}
}
