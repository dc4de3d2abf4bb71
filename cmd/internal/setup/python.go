package setup

import (
	"cmp"
	"context"
	"os/exec"
	"strings"
)

const setupPython = "uses: actions/setup-python@v6\nwith:\n  python-version: 3.x"

func pythonStack(ctx context.Context, root folder) stack {
	if !root.has("pyproject.toml", "setup.py", "setup.cfg", "requirements*.txt", "pytest.ini", "tox.ini", "manage.py", "test_*.py", "tests/test_*.py") {
		return stack{}
	}
	found := stack{name: "Python"}
	python := "python3"
	switch {
	case root.has("uv.lock") && installed("uv"):
		python, found.setup, found.steps = "uv run python", []string{"uv sync --frozen"}, []string{"uses: astral-sh/setup-uv@v7"}
	case root.has("poetry.lock") && installed("poetry"):
		python, found.setup, found.steps = "poetry run python", []string{"poetry install"}, []string{setupPython, "run: pipx install poetry"}
	default:
		// The contract installs nothing, since it would do so into whatever
		// environment the developer has active.
		found.steps = []string{setupPython, "run: " + pipInstall(root)}
	}
	if test := pythonTests(ctx, root, python); test != "" {
		found.proofs = []string{test}
	}
	return found
}

func pythonTests(ctx context.Context, root folder, python string) string {
	managed := python != "python3"
	prefix := ""
	if root.has("src/*") && !managed {
		prefix = "PYTHONPATH=src "
	}
	config := root.text("pyproject.toml", "setup.cfg", "tox.ini", "requirements.txt", "requirements-dev.txt")
	wantsPytest := root.has("pytest.ini", "conftest.py") || strings.Contains(config, "pytest") ||
		root.mentions(ctx, `^(import pytest|from pytest|(async )?def test_)`, "*test*.py")
	switch {
	case wantsPytest && !managed && !root.succeeds(ctx, python, "-I", "-c", "import pytest") && installed("pytest"):
		// Unlike `python -m`, the program does not put the project on the path.
		return cmp.Or(prefix, "PYTHONPATH=. ") + "pytest"
	case wantsPytest:
		return prefix + python + " -m pytest"
	case root.has("manage.py"):
		return python + " manage.py test"
	case !root.mentions(ctx, "unittest", "*test*.py"):
		return ""
	case root.has("tests/test*.py") && !root.has("tests/__init__.py"):
		return prefix + python + " -m unittest discover -s tests"
	default:
		return prefix + python + " -m unittest discover"
	}
}

func pipInstall(root folder) string {
	command := "pip install pytest"
	for _, name := range []string{"requirements.txt", "requirements-dev.txt", "requirements-test.txt"} {
		if root.has(name) {
			command += " -r " + name
		}
	}
	if project := root.text("pyproject.toml"); root.has("setup.py") || strings.Contains(project, "[project]") || strings.Contains(project, "[build-system]") {
		// pip only warns of an extra that the project lacks.
		command += " -e '.[test,tests,dev]'"
	}
	return command
}

func installed(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}
