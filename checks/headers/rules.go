package headers

import "github.com/gauntlet-gate/gauntlet/gate"

// Rules lists the rules of this check.
func Rules() []gate.Rule {
	return []gate.Rule{
		ruleMissing, ruleWeak, ruleFileRemoved, ruleCORS, ruleCookieFlags, ruleUnsafeEval, ruleCSPIncomplete,
		ruleHSTSSubdomains, ruleOpenerPolicy, ruleEmbedderPolicy, ruleResourcePolicy, rulePermissionsPolicy,
		ruleCrossDomainPolicies, ruleDNSPrefetch, ruleCacheControl, ruleClearSiteData, ruleDisclosure, ruleObsolete,
	}
}

var (
	ruleMissing = gate.Rule{
		ID: "header-missing", Check: gate.CheckHeaders, Severity: gate.P1, Default: gate.Block,
		Summary:    "A page lacks one of the five mandatory security headers.",
		Reason:     "Content-Security-Policy, Strict-Transport-Security, X-Frame-Options, X-Content-Type-Options and Referrer-Policy each switch on a defence in the browser, and no functional test notices when one goes.",
		Cure:       "Send the line that the finding gives. If a proxy or CDN adds the header in production, list it under `web.headers.exempt`.",
		BlindSpots: "Only the listed pages are read, and not their scripts, images or error pages. A policy in a meta tag does not count.",
	}
	ruleWeak = gate.Rule{
		ID: "header-weak", Check: gate.CheckHeaders, Severity: gate.P1, Default: gate.Block,
		Summary:    "A mandatory security header is sent, but a browser would ignore it or get too little from it.",
		Reason:     "A policy that admits any script, a short max-age or a misspelt value looks like protection and gives none.",
		Cure:       "Send the line that the finding gives. `web.headers.allow_sameorigin` accepts framing by the app's own pages.",
		BlindSpots: "A named script host is trusted, even one that serves anyone's code. Nonces are not checked for freshness.",
	}
	ruleFileRemoved = gate.Rule{
		ID: "headers-file-removed", Check: gate.CheckHeaders, Severity: gate.P1, Default: gate.Block, Waivable: true,
		Summary:    "A static site had a _headers file in the base revision and is now served without one.",
		Reason:     "The site loses all its security headers, and the audit would stop applying.",
		Cure:       "Restore the file, and see that the build copies it into the served folder. If the headers moved to the host's settings, a maintainer can accept this finding.",
		BlindSpots: "In the base, the file is looked for in the served folder and in `public` and `static` beside it.",
	}

	ruleCORS = advisory("cors-reflected-origin", gate.P1,
		"The app trusts any origin with a visitor's credentials.",
		"Any site that a signed-in visitor opens can read the page as that visitor.",
		"Compare the request's origin with a fixed list, and answer only those: `Access-Control-Allow-Origin: https://app.example.com`",
		"Two foreign origins are tried, with GET. A sloppy match on the app's own name is not found.")
	ruleCookieFlags = advisory("cookie-flags", gate.P2,
		"A cookie is set without Secure, HttpOnly or SameSite.",
		"Without them a cookie travels over plain HTTP, can be read by an injected script, or rides on another site's requests.",
		"Add the attributes: `Set-Cookie: name=…; Secure; HttpOnly; SameSite=Lax`",
		"Only cookies set on the way to a listed page are seen. A name with csrf or xsrf in it needs no HttpOnly.")
	ruleUnsafeEval = advisory("csp-unsafe-eval", gate.P2,
		"The content security policy allows 'unsafe-eval'.",
		"A string that reaches eval or new Function runs as code.",
		"Remove 'unsafe-eval': `script-src 'self'`. WebAssembly needs only 'wasm-unsafe-eval'.",
		"Whether the app calls eval is not checked.")
	ruleCSPIncomplete = advisory("csp-incomplete", gate.P3,
		"The content security policy leaves plug-ins or the base URL open.",
		"An injected base or object element can get round a strict script-src.",
		"Add `object-src 'none'; base-uri 'none'` to the policy.",
		"The directives' values are not judged.")
	ruleHSTSSubdomains = advisory("hsts-subdomains", gate.P3,
		"Strict-Transport-Security lacks includeSubDomains.",
		"A subdomain reached over plain HTTP can set cookies for the whole site.",
		"Once every subdomain has HTTPS, send `Strict-Transport-Security: max-age=31536000; includeSubDomains`",
		"A parent domain's header may already cover the host.")
	ruleOpenerPolicy = advisory("cross-origin-opener-policy", gate.P3,
		"A document has no protective Cross-Origin-Opener-Policy.",
		"A site that opens the page keeps a handle on its window.",
		"Send `Cross-Origin-Opener-Policy: same-origin`, or same-origin-allow-popups if the app signs in through a popup.",
		onlyDocuments)
	ruleEmbedderPolicy = advisory("cross-origin-embedder-policy", gate.P3,
		"A document has no protective Cross-Origin-Embedder-Policy.",
		"The page can load other sites' resources without their consent, so the browser does not isolate it.",
		"Send `Cross-Origin-Embedder-Policy: require-corp`, or credentialless, once embedded resources allow it.",
		onlyDocuments)
	ruleResourcePolicy = advisory("cross-origin-resource-policy", gate.P3,
		"A document has no protective Cross-Origin-Resource-Policy.",
		"Other sites can pull the response into their own process.",
		"Send `Cross-Origin-Resource-Policy: same-origin`",
		onlyDocuments)
	rulePermissionsPolicy = advisory("permissions-policy", gate.P3,
		"A document has no valid Permissions-Policy.",
		"Any script on the page may ask for the camera, the microphone or the location.",
		"Send `Permissions-Policy: camera=(), microphone=(), geolocation=()`",
		"Which features the policy names is not judged. "+onlyDocuments)
	ruleCrossDomainPolicies = advisory("permitted-cross-domain-policies", gate.P3,
		"A document does not send X-Permitted-Cross-Domain-Policies: none.",
		"PDF readers and old plug-ins would obey a crossdomain.xml that someone managed to upload.",
		"Send `X-Permitted-Cross-Domain-Policies: none`",
		onlyDocuments)
	ruleDNSPrefetch = offByDefault(advisory("dns-prefetch-control", gate.P3,
		"A document does not turn DNS prefetching off.",
		"Prefetching tells a resolver which hosts a page links to. The header is not standard, so the rule is off by default.",
		"Send `X-DNS-Prefetch-Control: off`",
		onlyDocuments))
	ruleCacheControl = advisory("cache-control", gate.P2,
		"A page fetched with web.sign_in may be kept by a shared cache.",
		"A proxy or CDN could show one visitor's page to the next.",
		"Send `Cache-Control: no-store` with personal pages.",
		"Every page fetched while signed in is taken to be personal.")
	ruleClearSiteData = advisory("clear-site-data", gate.P3,
		"A logout page does not send Clear-Site-Data.",
		"Cached pages and stored data outlive the session on a shared computer.",
		"Send `Clear-Site-Data: \"cache\", \"cookies\", \"storage\"` on logout.",
		"It applies only to a logout path in web.paths that answers without a redirect.")
	ruleDisclosure = advisory("header-disclosure", gate.P3,
		"A header names the app's software or its version.",
		"It tells a scanner which known flaws to try.",
		"Remove the header: `app.disable('x-powered-by')` in Express, `server_tokens off;` in nginx.",
		"Only common headers are known. A test server may differ from the production one.")
	ruleObsolete = advisory("header-obsolete", gate.P3,
		"A page sends Expect-CT, Feature-Policy, Public-Key-Pins or X-XSS-Protection: 1.",
		"Current browsers ignore these, and in old ones some do harm.",
		"Remove the header.",
		"Other retired headers are not known.")
)

const onlyDocuments = "Only HTML responses are judged."

func advisory(id string, severity gate.Severity, summary, reason, cure, blindSpots string) gate.Rule {
	return gate.Rule{
		ID: id, Check: gate.CheckHeaders, Severity: severity, Default: gate.Warn, Waivable: true, Configurable: true,
		Summary: summary, Reason: reason, Cure: cure, BlindSpots: blindSpots,
	}
}

func offByDefault(rule gate.Rule) gate.Rule {
	rule.Default = gate.Off
	return rule
}
