// Package suite holds test files as one model that knows no language.
package suite
