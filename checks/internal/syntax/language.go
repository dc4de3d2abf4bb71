// Package syntax parses source files with tree-sitter. It is the one place that
// knows which grammar reads which file.
package syntax

import (
	"path"
	"strings"
	"unsafe"

	kotlin "github.com/tree-sitter-grammars/tree-sitter-kotlin/bindings/go"
	csharp "github.com/tree-sitter/tree-sitter-c-sharp/bindings/go"
	java "github.com/tree-sitter/tree-sitter-java/bindings/go"
	javascript "github.com/tree-sitter/tree-sitter-javascript/bindings/go"
	php "github.com/tree-sitter/tree-sitter-php/bindings/go"
	python "github.com/tree-sitter/tree-sitter-python/bindings/go"
	ruby "github.com/tree-sitter/tree-sitter-ruby/bindings/go"
	rust "github.com/tree-sitter/tree-sitter-rust/bindings/go"
	typescript "github.com/tree-sitter/tree-sitter-typescript/bindings/go"
)

// Language is a programming language; "" is one that is not known.
type Language string

// The languages. Go has no grammar here, as go/parser reads it better.
const (
	Go         Language = "Go"
	JavaScript Language = "JavaScript"
	TypeScript Language = "TypeScript"
	TSX        Language = "TSX"
	Python     Language = "Python"
	Rust       Language = "Rust"
	Java       Language = "Java"
	Kotlin     Language = "Kotlin"
	CSharp     Language = "C#"
	Ruby       Language = "Ruby"
	PHP        Language = "PHP"
)

// LanguageOf tells a file's language from its name.
func LanguageOf(name string) Language {
	switch strings.ToLower(path.Ext(name)) {
	case ".go":
		return Go
	case ".js", ".jsx", ".mjs", ".cjs":
		return JavaScript
	case ".ts", ".mts", ".cts":
		return TypeScript
	case ".tsx":
		return TSX
	case ".py", ".pyi", ".pyw":
		return Python
	case ".rs":
		return Rust
	case ".java":
		return Java
	case ".kt", ".kts":
		return Kotlin
	case ".cs", ".csx":
		return CSharp
	case ".rb", ".rake", ".gemspec", ".ru":
		return Ruby
	case ".php", ".phtml":
		return PHP
	}
	switch path.Base(name) {
	case "Rakefile", "Gemfile", "Guardfile", ".simplecov":
		return Ruby
	}
	return ""
}

// IsJS reports whether the language is JavaScript or a form of TypeScript.
func (l Language) IsJS() bool { return l == JavaScript || l == TypeScript || l == TSX }

// grammar points at static tables, which the system reads in on first use.
func (l Language) grammar() unsafe.Pointer {
	switch l {
	case JavaScript:
		return javascript.Language()
	case TypeScript:
		return typescript.LanguageTypescript()
	case TSX:
		return typescript.LanguageTSX()
	case Python:
		return python.Language()
	case Rust:
		return rust.Language()
	case Java:
		return java.Language()
	case Kotlin:
		return kotlin.Language()
	case CSharp:
		return csharp.Language()
	case Ruby:
		return ruby.Language()
	case PHP:
		return php.LanguagePHP()
	default:
		return nil
	}
}
