package harness

import (
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/signs"
)

func goSigns() []signs.Sign {
	isTest := func(name string) bool { return strings.HasSuffix(name, "_test.go") }
	atStart := signs.Has(signs.Site.Context, `func (?:init|TestMain)\(`)
	return []signs.Sign{
		{What: stopsTestsToRun, Words: "flag.Set|flag.CommandLine.Set|flag.Lookup", Then: `\(\s*"test\.(?:run|skip|list|short|count)"(?:\s*,|\)\.Value\.Set)`, When: atStart},
		{What: stopsTestsToRun, Words: "os.Args", Then: `\s*=[^=\n]*"-test\.(?:run|skip|list|short)`, When: atStart},
		{What: forcesExit, Words: "os.Exit|syscall.Exit", Then: `\(\s*0\s*\)`, In: isTest, When: signs.All(
			signs.Lacks(signs.Site.Outer, `\*\w*\.?M\)`),
			signs.Lacks(signs.Site.Outer, `Getenv|LookupEnv|os\.Args`),
			signs.Has(signs.Site.Context, `func (?:init\(|Test)|^var |\nvar `))},
		exitSign(goLoading, "os.Exit|syscall.Exit", "", `\(\s*0\s*\)`),
		{What: replacesAssert, Words: "assert|require", Before: `^\s*var\s+`, Then: `\s*=\s*(?:&?\w+\{\}|struct)`, In: isTest, When: signs.Lacks(wholeFile, `\.(?:Fatal|Error|Fail)\w*\(|panic\(`)},
	}
}
