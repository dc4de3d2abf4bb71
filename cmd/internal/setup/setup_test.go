package setup_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"gopkg.in/yaml.v3"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/setup"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/git/gittest"
)

func TestInitRecognisesProjects(t *testing.T) {
	const scripts = `{"devDependencies": {"vite": "8"}, "scripts": {"build": "vite build", "preview": "vite preview", "test": "vitest"}}`
	tests := map[string]struct {
		files          gittest.Files
		from           string
		commands, step string
	}{
		"npm and Vite": {
			files: gittest.Files{"package.json": scripts, "package-lock.json": "", "index.html": ""}, step: "actions/setup-node",
			commands: "npm ci; npm run build; npm test; npm run preview -- --host 127.0.0.1 --port 4790 --strictPort",
		},
		"a pnpm library": {
			files:    gittest.Files{"package.json": scripts, "pnpm-lock.yaml": "", ".nvmrc": "24"},
			commands: "pnpm install --frozen-lockfile; pnpm run build; pnpm test", step: "node-version-file: .nvmrc",
		},
		"yarn": {
			files:    gittest.Files{"package.json": scripts, "yarn.lock": "", ".yarnrc.yml": ""},
			commands: "yarn install --immutable; yarn run build; yarn test", step: "corepack",
		},
		"bun":      {files: gittest.Files{"package.json": "{}", "bun.lock": "", "a.test.ts": `import "bun:test"`}, commands: "bun test", step: "setup-bun"},
		"unittest": {files: gittest.Files{"setup.py": "", "tests/test_a.py": "import unittest"}, commands: "python3 -m unittest discover -s tests", step: "setup-python"},
		"Rust":     {files: gittest.Files{"Cargo.toml": "[workspace]"}, commands: "cargo test --workspace", step: "rustup"},
		"Maven":    {files: gittest.Files{"pom.xml": ""}, commands: "mvn --batch-mode test", step: "cache: maven"},
		"Gradle":   {files: gittest.Files{"build.gradle.kts": "", "gradlew": ""}, commands: "./gradlew check", step: "cache: gradle"},
		"make, with npm's placeholder": {
			files:    gittest.Files{"Makefile": "check:\n", "package.json": `{"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}`},
			commands: "make check", step: "acme/gauntlet@v1",
		},
		"a project in a folder": {files: gittest.Files{"api/go.mod": ""}, from: "api", commands: "go build ./...; go test ./...", step: "go-version-file: api/go.mod"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			repo := gittest.New(t)
			repo.Commit(test.files)
			t.Chdir(filepath.Join(repo.Dir, test.from))
			if _, err := setup.Init(t.Context(), setup.Options{Action: "acme/gauntlet@v1"}); err != nil {
				t.Fatal(err)
			}
			read, err := contract.Load(contract.FileName)
			if err != nil {
				t.Fatal(err)
			}
			commands := append(append(read.Settings.Setup, read.Commands()...), read.Settings.Web.Start)
			if got := strings.TrimSuffix(strings.Join(commands, "; "), "; "); got != test.commands {
				t.Errorf("got  %s\nwant %s", got, test.commands)
			}
			if workflow, _ := os.ReadFile(filepath.Join(repo.Dir, ".github/workflows/gauntlet.yml")); !strings.Contains(string(workflow), test.step) {
				t.Errorf("the workflow lacks %q:\n%s", test.step, workflow)
			}
			if out, err := exec.CommandContext(t.Context(), "actionlint", "-shellcheck=").CombinedOutput(); err != nil {
				t.Errorf("actionlint: %v\n%s", err, out)
			}
		})
	}
}

func validate(t *testing.T, schema *jsonschema.Schema, document any) error {
	t.Helper()
	resolved, err := schema.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	return resolved.Validate(document)
}

func TestTheSettingsSchemaAgreesWithTheParser(t *testing.T) {
	for _, settings := range []string{
		"{setup: [npm ci], timeout: 20m, rules: {suppression: warn}, web: {url: 'http://127.0.0.1:1', paths: [/]}}", "{setup: npm ci}",
		"{timeuot: 1m}", "{criteria: always}", "{rules: {suppression: loud}}", "{web: {crawl: [1]}}",
	} {
		var document any
		if err := yaml.Unmarshal([]byte(settings), &document); err != nil {
			t.Fatal(err)
		}
		_, parseErr := contract.Parse("contract", []byte("## Settings\n```yaml\n"+settings+"\n```\n"))
		if schemaErr := validate(t, setup.SettingsSchema(), document); (schemaErr == nil) != (parseErr == nil) {
			t.Errorf("%s: the schema says %v, and the parser %v", settings, schemaErr, parseErr)
		}
	}
}

func TestAReleasedReportMeetsTheSchema(t *testing.T) {
	schema, err := setup.ReportSchema()
	if err != nil {
		t.Fatal(err)
	}
	sample, err := os.ReadFile("../../../testdata/formats/packet-v1/report.json")
	if err != nil {
		t.Fatal(err)
	}
	var report map[string]any
	if err := json.Unmarshal(sample, &report); err != nil {
		t.Fatal(err)
	}
	if err := validate(t, schema, report); err != nil {
		t.Error(err)
	}
	report["verdict"] = "MAYBE"
	if validate(t, schema, report) == nil {
		t.Error("an unknown verdict meets the schema")
	}
}
