package litellm

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/httpclient"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/humanize"
)

// ErrNotLiteLLM marks an address that answers, but not as a LiteLLM proxy does.
var ErrNotLiteLLM = errors.New("not a LiteLLM proxy")

// ErrNoDatabase marks a LiteLLM proxy that runs without a database, and so has no figures.
var ErrNoDatabase = errors.New("the proxy has no database, so it tracks no spend")

// ErrUnreachable marks an address that gave no answer to go by: whether it is a LiteLLM proxy is unknown.
var ErrUnreachable = errors.New("the proxy cannot be reached")

// An OverBudgetError is a proxy that answers nothing more until a budget resets or is raised.
type OverBudgetError struct {
	// Owner is such as "team platform" or "organization acme", and empty when the budget is the caller's own.
	Owner string   `json:"owner,omitempty"`
	Spend *float64 `json:"spend"` // the counter; nil if the proxy gave no figures
	Cap   *float64 `json:"cap"`
}

func (e *OverBudgetError) Error() string {
	text := "you are over budget"
	if e.Owner != "" {
		text = e.Owner + " is over budget"
	}
	if e.Spend != nil && e.Cap != nil {
		text += ": " + humanize.USD(*e.Spend) + " spent against a cap of " + humanize.USD(*e.Cap)
	}
	return text + "; the proxy reports nothing more until the budget resets or is raised"
}

// A replyError is an answer that holds no figures.
type replyError struct {
	text      string
	status    int
	transient bool
	litellm   bool // the body has LiteLLM's own shape
	cause     error
}

func (e *replyError) Error() string { return e.text }

func (e *replyError) Unwrap() error { return e.cause }

// isRefusal tells "you may not see this" from a failure that a later report might not have.
func isRefusal(err error) bool {
	reply, ok := errors.AsType[*replyError](err)
	return ok && !reply.transient && reply.status >= http.StatusBadRequest
}

var databaseDown = regexp.MustCompile(`(?i)all connection attempts failed|can't reach database server|not connected to the query engine`)

// A virtual key gets the first wording, and the master key the second.
var noDatabase = regexp.MustCompile(`No connected db|Database not connected\. Connect a database`)

// transient reads the body, as a database outage arrives as a 401, a spent
// budget as a 429, and the lack of a database as a 500.
func transient(status int, body []byte) bool {
	if overBudget(body) || noDatabase.Match(body) {
		return false
	}
	return httpclient.TransientStatus(status) || databaseDown.Match(body)
}

func overBudget(body []byte) bool {
	return gjson.GetBytes(body, "error.type").Str == "budget_exceeded"
}

func (s *spendReader) unreadable(route string) error {
	return &replyError{text: fmt.Sprintf("%s answered %s with something other than LiteLLM's JSON", s.host, route)}
}

func (s *spendReader) explain(route string, reply httpclient.Reply) error {
	body := gjson.ParseBytes(reply.Body)
	message := cmp.Or(body.Get("error.message").Str, body.Get("detail").Str, body.Get("detail.error").Str, body.Get("detail.0.msg").Str)
	if overBudget(reply.Body) {
		return parseOverBudget(s.scrub(message))
	}
	known := advice(body.Get("error.type").Str, message)
	reason := cmp.Or(known, httpclient.Excerpt(s.scrub(message)), http.StatusText(reply.Status))
	err := &replyError{
		text:      fmt.Sprintf("%s answered %s with HTTP %d: %s", s.host, route, reply.Status, reason),
		status:    reply.Status,
		transient: transient(reply.Status, reply.Body),
		litellm:   known != "" || body.Get("error.param").Exists() && body.Get("error.code").String() == strconv.Itoa(reply.Status),
	}
	if noDatabase.MatchString(message) {
		err.cause = ErrNoDatabase
	}
	return err
}

// advice replaces the proxy's words where they mislead, or quote the key.
func advice(kind, message string) string {
	switch {
	case databaseDown.MatchString(message):
		return "the proxy cannot reach its database; the key is not at fault"
	case kind == "token_not_found_in_db":
		return "the key is unknown: it is mistyped, deleted or regenerated"
	case kind == "expired_key":
		return "the key has expired: get a new one"
	case noDatabase.MatchString(message):
		return ErrNoDatabase.Error()
	case strings.Contains(message, "Key is blocked"):
		return "the key is blocked: ask the proxy's admin"
	case strings.Contains(message, "Virtual Key expected"):
		return `the token is not a virtual key, which starts with "sk-"`
	case strings.Contains(message, "not allowed to call this route"):
		return "this type of key is not allowed to call this route: use a key of the default type"
	}
	return ""
}

var (
	budgetFigures = regexp.MustCompile(`(?:Current cost: |Spend=)\$?([\d.]*\d(?:e[-+]?\d+)?),? (?:Max budget: |Budget=)\$?([\d.]*\d(?:e[-+]?\d+)?)`)
	budgetOwner   = regexp.MustCompile(`(?:exceeded!|ExceededBudget:) (Team|Organization|Project|Tag)=(\S+)`)
)

func parseOverBudget(message string) *OverBudgetError {
	over := &OverBudgetError{}
	if match := budgetOwner.FindStringSubmatch(message); match != nil {
		over.Owner = strings.ToLower(match[1]) + " " + match[2]
	}
	if match := budgetFigures.FindStringSubmatch(message); match != nil {
		over.Spend, over.Cap = amount(gjson.Parse(match[1])), amount(gjson.Parse(match[2]))
	}
	return over
}

var keyLike = regexp.MustCompile(`[[:xdigit:]]{64}|\bsk-(?:\.\.\.[\w-]+|[\w-]{16,})`)

// scrub takes keys and their hashes out of the proxy's free text.
func (s *spendReader) scrub(text string) string {
	if s.token != "" {
		text = strings.ReplaceAll(text, s.token, "[hidden]")
	}
	if len(text) < 64 && !strings.Contains(text, "sk-") {
		return text // nearly every alias, and there is one for each key of each day
	}
	return keyLike.ReplaceAllString(text, "[hidden]")
}
