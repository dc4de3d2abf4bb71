package setup

import (
	"cmp"
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

type packageFile struct {
	Scripts         map[string]string `json:"scripts"`
	Dependencies    map[string]string `json:"dependencies"`
	DevDependencies map[string]string `json:"devDependencies"`
	PackageManager  string            `json:"packageManager"`
}

func (p packageFile) uses(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return p.Dependencies[name]+p.DevDependencies[name] != "" })
}

func nodeStack(ctx context.Context, root folder) stack {
	var pkg packageFile
	if json.Unmarshal([]byte(root.text("package.json")), &pkg) != nil {
		return stack{}
	}
	found := packageManager(root, pkg)
	if len(pkg.Dependencies)+len(pkg.DevDependencies) == 0 && !strings.Contains(root.text("package.json"), `"workspaces"`) && !root.has("pnpm-workspace.yaml") {
		found.setup = nil
	}
	// npm's placeholder, and scripts that rewrite files or never end, prove nothing.
	unfit := regexp.MustCompile(`no test specified|--fix\b|--write\b|--watch(All)?(\s|$)|^\s*(echo\b[^&|;]*|true|exit 0)?\s*$`)
	for _, name := range []string{"build", "lint", "typecheck", "type-check", "test"} {
		switch script := pkg.Scripts[name]; {
		case unfit.MatchString(script):
		case name == "test" && found.name != "bun":
			found.proofs = append(found.proofs, outsideWatchMode(script)+found.name+" test")
		default:
			found.proofs = append(found.proofs, found.name+" run "+name)
		}
	}
	if found.name == "bun" && pkg.Scripts["test"] == "" && root.mentions(ctx, "bun:test") {
		found.proofs = append(found.proofs, "bun test")
	}
	found.app = findWebApp(ctx, root, pkg, found.name)
	return found
}

func outsideWatchMode(script string) string {
	if strings.Contains(script, "react-scripts test") {
		return "CI=true "
	}
	return ""
}

func packageManager(root folder, pkg packageFile) stack {
	node := "uses: actions/setup-node@v6\nwith:\n  node-version: lts/*"
	if file := cmp.Or(root.first(".nvmrc"), root.first(".node-version")); file != "" {
		node = "uses: actions/setup-node@v6\nwith:\n  node-version-file: " + file
	}
	declared, _, _ := strings.Cut(pkg.PackageManager, "@")
	install := func(command, frozen string, lockfiles ...string) []string {
		if root.has(lockfiles...) {
			command += " " + frozen
		}
		return []string{command}
	}
	switch {
	case declared == "pnpm" || (declared == "" && root.has("pnpm-lock.yaml")):
		step := "uses: pnpm/action-setup@v4"
		if declared == "" {
			step += "\nwith:\n  version: 10"
		}
		return stack{name: "pnpm", setup: install("pnpm install", "--frozen-lockfile", "pnpm-lock.yaml"), steps: []string{step, node}}
	case declared == "yarn" || (declared == "" && root.has("yarn.lock")):
		frozen := "--frozen-lockfile"
		if root.has(".yarnrc.yml") {
			frozen = "--immutable"
		}
		return stack{name: "yarn", setup: install("yarn install", frozen, "yarn.lock"), steps: []string{node, "run: npm install --global --force corepack"}}
	case declared == "bun" || (declared == "" && root.has("bun.lock*")):
		return stack{name: "bun", setup: install("bun install", "--frozen-lockfile", "bun.lock*"), steps: []string{"uses: oven-sh/setup-bun@v2"}}
	case root.has("package-lock.json", "npm-shrinkwrap.json"):
		return stack{name: "npm", setup: []string{"npm ci"}, steps: []string{node + "\n  cache: npm"}}
	default:
		return stack{name: "npm", setup: []string{"npm install --no-package-lock"}, steps: []string{node}}
	}
}
