package suite

import "testing"

func TestIsTestPath(t *testing.T) {
	for name, want := range map[string]bool{
		"cart_test.go":                      true,
		"pkg/testdata/in.json":              true,
		"api/spec/types.go":                 false,
		"src/cart.test.tsx":                 true,
		"src/__snapshots__/a.test.js.snap":  true,
		"tests/helpers.py":                  true,
		"pkg/test_tax.py":                   true,
		"conftest.py":                       true,
		"src/test/java/shop/CartTest.java":  true,
		"Shop.Tests/Support.cs":             true,
		"spec/card_spec.rb":                 true,
		"lib/cart_test.exs":                 true,
		"src/latest.js":                     false,
		"src/contest/main.py":               false,
		"src/port.rs":                       false,
		"docs/test_plan.md":                 false,
		".github/workflows/unit-test.yml":   false,
		"src/main/java/shop/Manifest.java":  false,
		"src/commonTest/kotlin/Fixtures.kt": true,
	} {
		if got := IsTestPath(name); got != want {
			t.Errorf("IsTestPath(%q) = %v, want %v", name, got, want)
		}
	}
}
