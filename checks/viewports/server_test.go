package viewports

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/websocket"

	"github.com/gauntlet-gate/gauntlet/checks/internal/site"
)

const pageHead = `<!doctype html><meta charset="utf-8">` + viewportTag + `<link rel="icon" href="data:,">
<style>body { margin: 0; font: 16px/1.5 sans-serif }</style><body>`

// wideScript adds an element that is too wide for a phone.
const wideScript = `<script>function wide(id, parent = document.body) {
parent.insertAdjacentHTML('beforeend', '<div id="' + id + '" style="width:600px">Wide</div>') }</script>`

// pageHandler serves each page under its name, and what the pages ask for.
func pageHandler(pages map[string]string) *http.ServeMux {
	mux := http.NewServeMux()
	answer := func(path, kind, body string, delay time.Duration) {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			time.Sleep(delay)
			w.Header().Set("Content-Type", kind)
			w.Header().Set("Cache-Control", "no-store")
			fmt.Fprint(w, body)
		})
	}
	for name, body := range pages {
		if strings.Contains(body, "wide(") {
			body = wideScript + body
		}
		if !strings.HasPrefix(body, "<!doctype") {
			body = pageHead + body
		}
		answer("/"+name, "text/html", body, 0)
	}
	answer("/picture.svg", "image/svg+xml", `<svg xmlns="http://www.w3.org/2000/svg" width="900" height="90"/>`, 0)
	answer("/ping", "application/json", "{}", 0)
	answer("/slow", "application/json", "{}", 300*time.Millisecond)
	answer("/slow.css", "text/css", "#box { width: 600px }", 300*time.Millisecond)
	answer("/worker.js", "text/javascript", "setInterval(() => postMessage(1), 100)", 0)
	answer("/route.js", "text/javascript", "export default 1", 100*time.Millisecond)
	mux.HandleFunc("/events", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprint(w, "data: news\n\n")
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	mux.Handle("/socket", websocket.Handler(func(socket *websocket.Conn) {
		fmt.Fprint(socket, "news")
		_, _ = io.Copy(io.Discard, socket)
	}))
	return mux
}

func serve(t testing.TB, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func siteOf(t testing.TB, origin string, names ...string) *site.Site {
	t.Helper()
	var urls []string
	for _, name := range names {
		urls = append(urls, origin+"/"+name)
	}
	app, err := site.FromURLs(urls)
	if err != nil {
		t.Fatal(err)
	}
	return app
}
