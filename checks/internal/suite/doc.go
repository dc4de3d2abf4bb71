// Package suite holds test files as one model that knows no language.
//
// A reader, such as package golang, lowers a file to the syntax of package
// tree. Package eval runs that tree symbolically and gives the Tests and Checks
// declared here. Package delta does so for both sides of a change.
package suite
