package browser

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
)

func writeProgram(t *testing.T, dir, name, script string) string {
	t.Helper()
	program := filepath.Join(dir, name)
	if err := os.WriteFile(program, []byte("#!/bin/sh\n"+script+"\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	return program
}

func installedBrowser(t *testing.T) string {
	t.Helper()
	programs, err := findPrograms("")
	if err != nil {
		t.Fatal(err)
	}
	return programs[0]
}

// openTab returns a tab and the address of a page with that body.
func openTab(t *testing.T, body string) (*Tab, string) {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<!doctype html>"+body) }))
	t.Cleanup(server.Close)
	b, err := Start(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(b.Close)
	return b.NewTab(Options{Device: Device{Width: 375, Height: 667, Touch: true}}), server.URL
}

func TestTheSettingComesBeforeTheVariableAndThePath(t *testing.T) {
	dir := t.TempDir()
	set, named := writeProgram(t, dir, "set", ""), writeProgram(t, dir, "named", "")
	shell := writeProgram(t, dir, "chromium-headless-shell", "")
	writeProgram(t, dir, "chromium", "")
	t.Setenv("PATH", dir)
	for _, c := range []struct{ setting, variable, want string }{{set, named, set}, {"", named, named}, {"", "", shell}} {
		t.Setenv("CHROME_BIN", c.variable)
		if got, err := findPrograms(c.setting); err != nil || got[0] != c.want {
			t.Errorf("%+v: got %v, %v", c, got, err)
		}
	}
	t.Setenv("CHROME_BIN", "absent")
	if _, err := findPrograms(""); err == nil || !strings.Contains(err.Error(), `CHROME_BIN is "absent"`) {
		t.Errorf("got %v", err)
	}
}

func TestABrowserWithoutASandboxIsExplainedOrPassedOver(t *testing.T) {
	working, dir := installedBrowser(t), t.TempDir()
	broken := writeProgram(t, dir, programNames[0], "echo 'FATAL: No usable sandbox!' >&2; exit 1")
	if _, err := Start(t.Context(), broken); err == nil || !strings.Contains(err.Error(), sandboxVariable+"=off") {
		t.Errorf("got %v", err)
	}

	writeProgram(t, dir, programNames[1], fmt.Sprintf(`exec %q "$@"`, working))
	t.Setenv("CHROME_BIN", "")
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	b, err := Start(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	b.Close()
}

func TestTheBrowserGetsNoTokensAndIsGoneAfterClose(t *testing.T) {
	dir := t.TempDir()
	wrapper := writeProgram(t, dir, "wrapper", fmt.Sprintf(`env > %[1]q/env; echo $$ > %[1]q/pid; exec %q "$@"`, dir, installedBrowser(t)))
	t.Setenv("GITHUB_TOKEN", "hush")
	t.Setenv("MY_PATH", "hush")
	b, err := Start(t.Context(), wrapper)
	if err != nil {
		t.Fatal(err)
	}
	b.Close()

	if env, err := os.ReadFile(filepath.Join(dir, "env")); err != nil || strings.Contains(string(env), "hush") || !strings.Contains(string(env), "PATH=") {
		t.Errorf("the environment was %s (%v)", env, err)
	}
	text, _ := os.ReadFile(filepath.Join(dir, "pid"))
	if pid, err := strconv.Atoi(strings.TrimSpace(string(text))); err != nil || syscall.Kill(pid, 0) == nil {
		t.Errorf("process %s lives on (%v)", text, err)
	}
}

func TestPageTimeMovesOnlyWhenPassed(t *testing.T) {
	tab, address := openTab(t, `<script>const start = Date.now(), log = word => document.title += word + Math.round((new Date - start) / 1000) + ' ';
setTimeout(log, 0, 'soon'); setInterval(log, 20000, 'tick'); clearTimeout(setTimeout(log, 5, 'never'));
setTimeout(() => { throw new Error('no harm') }, 1); setTimeout(() => Promise.resolve('late').then(log), 30000)</script>`)
	err := tab.Visit(t.Context(), address, func(ctx context.Context, p *Page) error {
		if err := p.Load(ctx, "const title = () => document.title.replaceAll(' ', '')"); err != nil {
			return err
		}
		for _, want := range []string{"", "soon0tick20", "soon0tick20late30tick40"} {
			if got, err := Call[string](ctx, p, "title"); err != nil || got != want {
				t.Errorf("got %q, %v; want %q", got, err, want)
			}
			if err := p.Pass(ctx, 25*time.Second); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestACrashIsRetriedOnce(t *testing.T) {
	tab, address := openTab(t, "<p>Text")
	for crashes, wantErr := range map[int]error{1: nil, 2: errCrashed} {
		visits := 0
		err := tab.Visit(t.Context(), address, func(ctx context.Context, p *Page) error {
			if visits++; visits > crashes {
				return p.Pass(ctx, time.Second)
			}
			return send(ctx, p.session, page.Crash, cdp.Empty{})
		})
		if !errors.Is(err, wantErr) || visits != 2 {
			t.Errorf("%d crashes: got %v after %d visits", crashes, err, visits)
		}
	}
}

func TestAScriptThatNeverEndsSpoilsOnlyItsOwnVisit(t *testing.T) {
	tab, address := openTab(t, "<script>setTimeout(() => { for (;;); }, 2000)</script>")
	err := tab.Visit(t.Context(), address, func(ctx context.Context, p *Page) error {
		ctx, cancel := context.WithTimeout(ctx, 200*time.Millisecond)
		defer cancel()
		return p.Pass(ctx, 3*time.Second)
	})
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	if err := tab.Visit(t.Context(), address, func(ctx context.Context, p *Page) error { return p.Pass(ctx, time.Second) }); err != nil {
		t.Error(err)
	}
}

func TestALongPollIsWaitedForOnlyOnce(t *testing.T) {
	traffic := newTraffic("main")
	poll := func(id network.RequestID) {
		traffic.record(&network.EventRequestWillBeSent{
			RequestID: id, FrameID: "main", LoaderID: "page", Type: network.ResourceTypeFetch,
			Request: &network.Request{Method: http.MethodGet, URL: "http://app.test/updates?after=" + string(id)},
		})
	}
	poll("1")
	if _, idle := traffic.expire(time.Now()); idle {
		t.Error("a new request was not waited for")
	}
	if current, idle := traffic.expire(time.Now().Add(dataPatience)); !idle || len(current.missing) != 1 {
		t.Errorf("after its time: idle %t, missing %v", idle, current.missing)
	}
	poll("2")
	if _, idle := traffic.expire(time.Now()); !idle {
		t.Error("the same poll was waited for again")
	}
}
