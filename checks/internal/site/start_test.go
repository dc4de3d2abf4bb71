package site

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

// TestMain doubles as an app for web.start to run.
func TestMain(m *testing.M) {
	if address := os.Getenv("SITE_TEST_LISTEN"); address != "" {
		fmt.Println("listening")
		fmt.Println(http.ListenAndServe(address, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/crash" {
				fmt.Println("out of memory")
				os.Exit(9)
			}
		})))
		os.Exit(1)
	}
	os.Exit(m.Run())
}

func freeAddress(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	return listener.Addr().String()
}

func slowApp(t *testing.T) contract.Web {
	t.Helper()
	address := freeAddress(t)
	return contract.Web{URL: "http://" + address, Start: fmt.Sprintf("sleep 0.2; SITE_TEST_LISTEN=%s %q", address, os.Args[0])}
}

func TestStartWaitsAndStopFreesThePort(t *testing.T) {
	out := t.TempDir()
	s := start(t, Config{Web: slowApp(t), OutDir: out})
	if page, err := s.Visit(t.Context(), s.Pages()[0], nil); err != nil || page.Status != http.StatusOK {
		t.Fatalf("page = %+v, %v", page, err)
	}
	s.Stop()
	if s.dial(t.Context()) == nil {
		t.Error("the app still listens after Stop")
	}
	if log, err := os.ReadFile(filepath.Join(out, "evidence", "web.log")); !strings.Contains(string(log), "listening") {
		t.Errorf("log = %q, %v", log, err)
	}
}

func TestALaterCrashIsNamedWithItsLog(t *testing.T) {
	s := start(t, Config{Web: slowApp(t)})
	_, err := s.Visit(t.Context(), s.Origin()+"/crash", nil)
	wantError(t, err, "could not be fetched")
	<-s.process.Done()
	_, err = s.Visit(t.Context(), s.Origin(), nil)
	wantError(t, err, "exited with code 9", "out of memory")
}

func TestAServerInTheBackgroundIsWaitedForAndSaid(t *testing.T) {
	web := slowApp(t)
	web.Start += " &"
	s := start(t, Config{Web: web})
	<-s.process.Done()
	if notes := s.Notes(); len(notes) != 1 || !strings.Contains(notes[0], "background") {
		t.Errorf("notes = %q", notes)
	}
}

func TestAWithheldLogShowsNothingLater(t *testing.T) {
	out := t.TempDir()
	s := start(t, Config{Web: slowApp(t), OutDir: out})
	if err := s.WithholdLog(); err != nil {
		t.Fatal(err)
	}
	_, err := s.Visit(t.Context(), s.Origin()+"/crash", nil)
	wantError(t, err, "could not be fetched")
	<-s.process.Done()
	log, err := os.ReadFile(filepath.Join(out, "evidence", "web.log"))
	for _, text := range []string{string(log), s.Crash().Error()} {
		if err != nil || strings.Contains(text, "out of memory") || !strings.Contains(text, withheldNote) {
			t.Errorf("%q, %v", text, err)
		}
	}
}

func TestStartFailures(t *testing.T) {
	taken := listen(t, func(http.ResponseWriter, *http.Request) {})
	free := "http://" + freeAddress(t)
	for name, c := range map[string]struct {
		web  contract.Web
		want []string
	}{
		"dies":        {contract.Web{URL: free, Start: "echo no database >&2; exit 3", StartTimeout: time.Hour}, []string{"code 3", "no database"}},
		"silent":      {contract.Web{URL: free, Start: "sleep 600", StartTimeout: 200 * time.Millisecond}, []string{"did not answer", "web.start_timeout"}},
		"port taken":  {contract.Web{URL: taken, Start: "sleep 600"}, []string{"another process already listens"}},
		"not running": {contract.Web{URL: free, StartTimeout: 100 * time.Millisecond}, []string{"nothing answers", "web.start"}},
		"no target":   {contract.Web{Start: "sleep 600"}, []string{"web.url"}},
		"not built":   {contract.Web{Static: "dist"}, []string{"dist", "build it"}},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := Start(t.Context(), Config{Web: c.web, Dir: t.TempDir()})
			wantError(t, err, c.want...)
		})
	}
}
