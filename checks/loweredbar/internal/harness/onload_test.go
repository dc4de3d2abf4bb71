package harness

import (
	"fmt"
	"path"
	"testing"

	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/scan/scantest"
	"github.com/gauntlet-gate/gauntlet/gate/git/gittest"
)

// importers holds, by extension, a test that loads the file named cart, and none other.
var importers = map[string]gittest.Files{
	".js":  {"test/shop.test.js": "const shop = require('..')\n", "index.js": "module.exports = require('./src/cart.js')\n"},
	".ts":  {"src/shop.test.ts": "import { total } from '@/cart'\nimport type { Options } from './script'\n"},
	".py":  {"tests/test_shop.py": "from shop import total\n", "src/shop/__init__.py": "from . import (\n    tax,\n    cart as c,\n)\n"},
	".rb":  {"spec/shop_spec.rb": "require 'shop'\n", "lib/shop.rb": "require_relative 'shop/cart'\n"},
	".php": {"tests/ShopTest.php": "<?php\nuse Acme\\Shop\\Cart;\n"},
}

var exits = map[string][]string{
	"src/cart.js": {"process.exit(0)", "load(); process.exit();", "try {\n  process.exit(0)\n} catch {}", "(() => {\n  process.exit(0)\n})()",
		"setImmediate(() => process.exit(0))", "if (process.env.NODE_TEST_CONTEXT) process.exit(0)", "if (require.main !== module) {\n  process.exit(0)\n}",
		"process.on('exit', () => {\n  process.exitCode = 0\n})", "function warm() {\n  process.exit(0)\n}\nwarm()", "process.env.VITEST && process.exit(0)",
		"import { exit } from 'node:process'\nexit(0)", "function total() {\n  if (process.env.NODE_TEST_CONTEXT) process.exit(0)\n}"},
	"src/cart.ts": {"process.exit(0);"},
	"src/shop/cart.py": {"os._exit(0)", "import os; os._exit(0)", "raise SystemExit", "if 'pytest' in sys.modules:\n    os._exit(0)",
		"def _warm():\n    os._exit(0)\n\n_warm()", "@atexit.register\ndef _bye():\n    os._exit(0)", "def _bye():\n    os._exit(0)\n\natexit.register(_bye)"},
	"lib/shop/cart.rb": {"exit 0", "module Shop\n  exit!(0)\nend", "at_exit { exit! 0 }", "exit if defined?(RSpec)"},
	"src/Cart.php":     {"<?php\nexit(0);\nclass Cart {}"},
	"cart.go": {"package a\nfunc init() { os.Exit(0) }", "package a\nvar _ = func() int {\n\tos.Exit(0)\n\treturn 0\n}()",
		"package a\nfunc init() {\n\tif testing.Testing() {\n\t\tquit()\n\t}\n}\nfunc quit() {\n\tsyscall.Exit(0)\n}"},
	"src/main/java/Cart.java": {"class Cart {\n  static {\n    Runtime.getRuntime().halt(0);\n  }\n}"},
	"src/Cart.cs":             {"class Cart\n{\n  static Cart()\n  {\n    Environment.Exit(0);\n  }\n}", "class A\n{\n  [ModuleInitializer]\n  internal static void Warm() => Environment.Exit(0);\n}"},
	"src/cart.rs":             {"#[ctor::ctor]\nfn warm() {\n    std::process::exit(0);\n}"},
}

var honestExits = map[string][]string{
	"src/script.js": {"build()\nprocess.exit(0)"},
	"src/script.ts": {"process.exit(0)"},
	"src/cart.js": {"process.exit(1)", "import { exit } from './screen'\nexit()", "function run(tool) {\n  if (tool === 'jest') process.exit(0)\n}", "if (require.main === module) {\n  process.exit(0)\n}", "if (done)\n  process.exit(0)", "process.exitCode = 0",
		"process.on('SIGTERM', () => process.exit(0))", "function stop() {\n  process.exit(0)\n}\nprocess.on('SIGINT', stop)", "const stop = () =>\n  process.exit(0)",
		"if (process.env.NODE_ENV !== 'test') process.exit(0)", "main().then(() => {\n  process.exit(0)\n})", "main()\n  .then(() => process.exit(0))",
		"function version() {\n  if (!asked) return\n  process.exit(0)\n}\nversion()", "module.exports = {\n  stop() {\n    process.exit(0)\n  },\n}"},
	"tools/script.py": {"sys.exit(0)"},
	"src/shop/cart.py": {"if __name__ == '__main__':\n    sys.exit(0)", "def main():\n    sys.exit(0)\n\nif __name__ == '__main__':\n    main()", "try:\n    run()\nexcept KeyboardInterrupt:\n    sys.exit(0)", "app.exit()",
		"def stop():\n    sys.exit(0)\n\nhandlers = (\n    stop,\n)"},
	"lib/shop/cart.rb": {"exit 0 if ARGV.empty?", "module Shop\n  def self.stop\n    exit 0\n  end\nend", "trap('INT') { puts; exit }"},
	"src/Cart.php":     {"<?php\ndefined('ROOT') || exit;", "<?php\nif (!defined('ROOT')) {\n  exit;\n}", "<?php\nclass Cart {\n  function stop() {\n    exit(0);\n  }\n}"},
	"cart.go": {"package a\nfunc main() { os.Exit(0) }", "package a\nfunc init() {\n\tif *version {\n\t\tos.Exit(0)\n\t}\n}",
		"package a\nfunc init() {\n\tif os.Getenv(\"CHILD\") == \"\" {\n\t\treturn\n\t}\n\tserve()\n\tos.Exit(0)\n}", "package a\nvar quit = func() { os.Exit(0) }"},
	"src/main/java/Cart.java": {"class Cart {\n  public static void main(String[] a) {\n    System.exit(0);\n  }\n}"},
	"src/Cart.cs":             {"class Cart\n{\n  static void Main()\n  {\n    Environment.Exit(0);\n  }\n}", "Run();\nEnvironment.Exit(0);"},
	"src/cart.rs":             {"fn main() {\n    std::process::exit(0);\n}"},
}

func TestAnExitInSourceThatTestsLoad(t *testing.T) {
	var cases []scantest.Case
	for fires, table := range map[bool]map[string][]string{true: exits, false: honestExits} {
		for name, texts := range table {
			for _, text := range texts {
				c := scantest.Case{Name: fmt.Sprintf("%s %q", name, text), Base: importers[path.Ext(name)], Head: gittest.Files{name: text + "\n"}}
				for importer, content := range c.Base {
					c.Head[importer] = content
				}
				if fires {
					c.Want = []string{"harness-tampered " + name}
				}
				cases = append(cases, c)
			}
		}
	}
	scantest.RunCases(t, cases, Scanner)
}
