package setup

import (
	"context"
	"fmt"
	"strings"
)

// port is seldom a development server's, so the gate can run beside one.
const port = 4790

type webApp struct {
	Start, URL string
	// Unsent lists the mandatory headers that the project shows no sign of
	// sending. They start exempt, or the gate would block every change.
	Unsent []string
	// SameOrigin says that a library sends X-Frame-Options: SAMEORIGIN.
	SameOrigin bool
}

func findWebApp(ctx context.Context, root folder, pkg packageFile, manager string) *webApp {
	start := startCommand(ctx, root, pkg, manager)
	if start == "" {
		return nil
	}
	app := &webApp{Start: start, URL: fmt.Sprint("http://127.0.0.1:", port), SameOrigin: pkg.uses("helmet", "koa-helmet", "@fastify/helmet")}
	for _, header := range []string{"content-security-policy", "strict-transport-security", "x-frame-options", "x-content-type-options", "referrer-policy"} {
		if !app.SameOrigin && !root.mentions(ctx, header, "*.js", "*.ts", "*.mjs", "*.cjs", "*.mts") {
			app.Unsent = append(app.Unsent, header)
		}
	}
	return app
}

// startCommand is "" unless the project serves a page at / on a port that we can choose.
func startCommand(ctx context.Context, root folder, pkg packageFile, manager string) string {
	arguments := " "
	if manager == "npm" {
		arguments = " -- "
	}
	builds, preview, start := pkg.Scripts["build"] != "", pkg.Scripts["preview"], pkg.Scripts["start"]
	switch {
	case builds && strings.HasPrefix(preview, "vite preview") && (root.has("index.html") || pkg.uses("@sveltejs/kit")):
		return fmt.Sprintf("%s run preview%s--host 127.0.0.1 --port %d --strictPort", manager, arguments, port)
	case builds && strings.HasPrefix(preview, "astro preview"):
		return fmt.Sprintf("%s run preview%s--host 127.0.0.1 --port %d", manager, arguments, port)
	case builds && (preview == "nuxt preview" || preview == "nuxi preview"):
		return fmt.Sprintf("PORT=%d %s run preview", port, manager)
	case builds && start == "next start",
		start != "" && root.mentions(ctx, `env\.PORT`, "*.js", "*.ts", "*.mjs", "*.cjs", "bin") &&
			root.mentions(ctx, `\.get\(["']/["']|express\.static|createServer\(`, "*.js", "*.ts", "*.mjs", "*.cjs"):
		return fmt.Sprintf("PORT=%d %s run start", port, manager)
	default:
		return ""
	}
}
