package probe

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"mime"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/gauntlet-gate/gauntlet/checks/trials/internal/plan"
)

var pathParameter = regexp.MustCompile(`\{[^{}/]+\}`)

// API is an OpenAPI 3 document. A nil API documents nothing.
type API struct {
	// operations has those with the fewest path parameters first.
	operations []*operation
}

type operation struct {
	*openapi3.Operation
	method string
	// route is the path as the document writes it, and prefix the server's.
	route, prefix string
	paths         *regexp.Regexp
	parameters    openapi3.Parameters
	needsIdentity bool
}

func (op *operation) name() string { return op.method + " " + op.route }

// LoadAPI parses a document. read supplies it, and the files that it refers to,
// by their slash-separated paths. Nothing is fetched from another host. mount
// is the path of web.url, which overrides that of the document's server.
func LoadAPI(ctx context.Context, name, mount string, read func(name string) ([]byte, error)) (*API, error) {
	loader := openapi3.NewLoader()
	loader.Context = ctx
	loader.ReadFromURIFunc = func(_ *openapi3.Loader, location *url.URL) ([]byte, error) {
		if location.Scheme != "" || location.Host != "" {
			return nil, errors.New("references to other hosts are not followed; bundle them into the document")
		}
		return read(location.Path)
	}
	document, err := loader.LoadFromURI(&url.URL{Path: name})
	if err != nil {
		return nil, err
	}
	if !strings.HasPrefix(document.OpenAPI, "3.") || document.Paths.Len() == 0 {
		return nil, errors.New("it is not an OpenAPI 3 document with paths; convert a Swagger 2 document first")
	}
	serverPath, _ := document.Servers.BasePath() // A server that cannot be read adds no prefix.
	prefix := cmp.Or(strings.TrimSuffix(mount, "/"), strings.TrimSuffix(serverPath, "/"))

	api := &API{}
	for route, item := range document.Paths.Map() {
		literals := pathParameter.Split(route, -1)
		for i, literal := range literals {
			literals[i] = regexp.QuoteMeta(literal)
		}
		paths, err := regexp.Compile("^(" + regexp.QuoteMeta(prefix) + ")?" + strings.Join(literals, "[^/]+") + "$")
		if err != nil || item == nil || !strings.HasPrefix(route, "/") {
			return nil, fmt.Errorf("%q is not a path with operations", route)
		}
		for method, declared := range item.Operations() {
			api.operations = append(api.operations, &operation{
				Operation: declared, method: method, route: route, prefix: prefix, paths: paths,
				parameters:    slices.Concat(item.Parameters, declared.Parameters),
				needsIdentity: needsIdentity(document, declared),
			})
		}
	}
	slices.SortFunc(api.operations, func(a, b *operation) int {
		return cmp.Or(strings.Count(a.route, "{")-strings.Count(b.route, "{"), cmp.Compare(a.route, b.route), cmp.Compare(a.method, b.method))
	})
	return api, nil
}

// needsIdentity leaves out a key in the query, which a probe with no identity
// would still send.
func needsIdentity(document *openapi3.T, declared *openapi3.Operation) bool {
	choices := document.Security
	if declared.Security != nil {
		choices = *declared.Security
	}
	return len(choices) > 0 && !slices.ContainsFunc(choices, func(choice openapi3.SecurityRequirement) bool {
		for name := range choice {
			if document.Components == nil {
				break
			}
			if scheme := document.Components.SecuritySchemes[name]; scheme != nil && scheme.Value != nil && scheme.Value.In == openapi3.ParameterInQuery {
				return true
			}
		}
		return len(choice) == 0
	})
}

func (api *API) find(method, path string) *operation {
	if api == nil {
		return nil
	}
	for _, op := range api.operations {
		if op.method == method && op.paths.MatchString(path) {
			return op
		}
	}
	return nil
}

// breach says how a reply breaks its schema, or is "".
func (op *operation) breach(reply plan.Reply) string {
	if op.Responses == nil || op.method == http.MethodHead || reply.Status == http.StatusNoContent {
		return ""
	}
	response := op.Responses.Status(reply.Status)
	if response == nil && reply.Status >= http.StatusBadRequest {
		response = op.Responses.Default()
	}
	if response == nil || response.Value == nil {
		return ""
	}
	sentType, _, _ := mime.ParseMediaType(reply.Header.Get("Content-Type"))
	content := response.Value.Content
	// A framework answers some bad requests in its own way, before the app sees them.
	if !isJSONType(sentType) && (!reply.Succeeded() || content.Get(sentType) != nil) {
		return ""
	}
	schema := jsonSchema(content, sentType)
	if schema == nil {
		return ""
	}
	var body plan.Value
	if err := json.Unmarshal(reply.Body, &body); err != nil {
		if !json.Valid(reply.Body) {
			return "the body is not JSON"
		}
		return "" // It holds a number too large to check.
	}
	err := schema.VisitJSON(body, openapi3.VisitAsResponse())
	if fault, ok := errors.AsType[*openapi3.SchemaError](err); ok {
		return "/" + strings.Join(fault.JSONPointer(), "/") + ": " + cmp.Or(fault.Reason, "it fails "+fault.SchemaField)
	} else if err != nil {
		return "it does not match"
	}
	return ""
}

func isJSONType(mediaType string) bool {
	mediaType, _, _ = strings.Cut(mediaType, ";")
	return strings.HasSuffix(mediaType, "/json") || strings.HasSuffix(mediaType, "+json")
}

func jsonSchema(content openapi3.Content, preferred string) *openapi3.Schema {
	for _, mediaType := range append([]string{preferred}, slices.Sorted(maps.Keys(content))...) {
		if media := content[mediaType]; media != nil && media.Schema != nil && isJSONType(mediaType) {
			return media.Schema.Value
		}
	}
	return nil
}
