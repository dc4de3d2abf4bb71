package secrets

import (
	"bytes"
	"net/url"
	"regexp"
	"strings"
)

var (
	webAddress = regexp.MustCompile(`https?://[^\s"'<>()\x60]+`)
	imagePath  = regexp.MustCompile(`(?i)\.(png|jpe?g|gif|svg|webp|avif|ico)$|/badges?(/|$)`)
)

// onlyFetchesAnImage reports whether a value stands nowhere but as the `token`
// of an image's address. Badges and file hosts issue these to be published. An
// `api_key` or `access_token` there opens more than the image.
func onlyFetchesAnImage(text []byte, value string) bool {
	uses := 0
	for _, written := range webAddress.FindAll(text, -1) {
		address, err := url.Parse(strings.ReplaceAll(string(written), "&amp;", "&"))
		if err == nil && (imagePath.MatchString(address.Path) || address.Host == "img.shields.io") && address.Query().Get("token") == value {
			uses++
		}
	}
	return uses > 0 && uses == bytes.Count(text, []byte(value))
}
