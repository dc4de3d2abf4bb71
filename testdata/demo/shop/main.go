// Shop serves the page of a small tea shop.
package main

import (
	_ "embed"
	"html/template"
	"log"
	"net/http"
	"os"
)

//go:embed index.html
var page string

func main() {
	cart := Cart{{Name: "Sencha", Cents: 850, Count: 2}, {Name: "Assam", Cents: 675, Count: 1}}
	view := template.Must(template.New("page").Parse(page))
	http.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		secure(w.Header())
		if err := view.Execute(w, cart); err != nil {
			log.Print(err)
		}
	})
	log.Fatal(http.ListenAndServe("127.0.0.1:"+os.Args[1], nil))
}

func secure(header http.Header) {
	header.Set("Content-Security-Policy", "default-src 'self'; base-uri 'none'; style-src 'unsafe-inline'")
	header.Set("Strict-Transport-Security", "max-age=31536000; includeSubDomains")
	header.Set("X-Frame-Options", "DENY")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	header.Set("Cross-Origin-Embedder-Policy", "require-corp")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Permissions-Policy", "camera=(), geolocation=(), microphone=()")
	header.Set("X-Permitted-Cross-Domain-Policies", "none")
	header.Set("Cache-Control", "no-store")
}
