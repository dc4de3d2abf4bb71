package subject

import (
	"path"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
)

// role is the part that a file plays in what a test sees.
type role int

const (
	// bystander files, such as docs and CI settings, cannot alter a result.
	bystander role = iota
	code
	// data files are templates, assets, settings and the inputs of tests.
	data
	dependencies
)

var (
	manifestNames = set(`go.mod go.sum go.work package.json package-lock.json npm-shrinkwrap.json yarn.lock pnpm-lock.yaml pnpm-workspace.yaml
		bun.lock bun.lockb deno.json deno.lock pyproject.toml poetry.lock uv.lock pdm.lock Pipfile Pipfile.lock setup.py setup.cfg Cargo.toml
		Cargo.lock rust-toolchain rust-toolchain.toml pom.xml build.gradle build.gradle.kts libs.versions.toml gradle.properties Gemfile
		Gemfile.lock composer.json composer.lock packages.lock.json Directory.Packages.props global.json
		.nvmrc .node-version .python-version .ruby-version .tool-versions`)
	toolSettings    = set("eslint prettier stylelint commitlint codecov.yml mkdocs.yml renovate.json biome.json ruff.toml mypy.ini")
	proseExtensions = set(".md .mdx .markdown .rst .adoc .rdoc")
	proseNames      = set("readme changelog changes history news license licence notice authors contributors contributing codeowners todo makefile")
	proseFolders    = set("docs doc changelog.d changes newsfragments")
)

func roleOf(name string) role {
	base, extension := path.Base(name), path.Ext(name)
	top, _, _ := strings.Cut(name, "/")
	switch {
	case manifestNames[base], extension == ".csproj", extension == ".gemspec", extension == ".txt" && strings.Contains(name, "requirements"):
		return dependencies
	case suite.IsSnapshotPath(name), strings.HasPrefix(top, "."), strings.HasPrefix(base, "."), toolSettings[Stem(base)] && strings.Contains(base, ".config."), toolSettings[base]:
		return bystander
	case suite.IsCodePath(name):
		return code
	case suite.IsTestPath(name):
		return data
	case proseExtensions[extension], proseNames[strings.ToLower(strings.TrimSuffix(base, extension))], proseFolders[top]:
		return bystander
	}
	return data
}

var templateExtensions = set(".html .htm .erb .haml .slim .hbs .mustache .jinja .jinja2 .j2 .tmpl .gohtml .twig .ejs .pug .njk .liquid .cshtml .razor .jsp .ftl")

// isTemplate reports whether a file that is not read may call code by its name.
func isTemplate(name string) bool {
	return templateExtensions[path.Ext(name)] && roleOf(name) == data && !suite.IsTestPath(name) && !strings.HasPrefix(name, "doc")
}

// Stem is a file's name without its folder, extension and the marks of a test,
// in lower case. A test file and its subject often share it.
func Stem(name string) string {
	stem, _, _ := strings.Cut(path.Base(name), ".")
	for _, suffix := range []string{"_test", "_tests", "_spec", "-test", "-spec", "Tests", "Test", "Spec"} {
		stem = strings.TrimSuffix(stem, suffix)
	}
	stem = strings.TrimPrefix(stem, "test_")
	if stem == "index" || stem == "__init__" || stem == "mod" {
		stem = path.Base(path.Dir(name))
	}
	return strings.ToLower(stem)
}
