package contract

// Web describes the app under test.
type Web struct {
	Start  string   `yaml:"start"`
	Static string   `yaml:"static"`
	URL    string   `yaml:"url"`
	Paths  []string `yaml:"paths" stricter:"more" default:"[/]"`
	// Browser is the path or name of the Chromium to use.
	Browser string `yaml:"browser"`
}

// HasTarget reports whether there is an app to examine.
func (w Web) HasTarget() bool {
	return w.URL != "" || w.Static != ""
}
