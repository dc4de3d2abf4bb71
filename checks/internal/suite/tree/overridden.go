package tree

import "strings"

const overriddenPrefix = "super."

// Overridden is the method of a base class that a class declares anew.
func Overridden(name string) *Node { return Name(overriddenPrefix + name) }

// IsOverridden reports whether a name was made by Overridden.
func IsOverridden(name string) bool { return strings.HasPrefix(name, overriddenPrefix) }
