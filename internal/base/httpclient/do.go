package httpclient

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
)

const maxPostReply = 1 << 20

// ErrTimeout marks a request that got no answer in time. The server may still have acted on it.
var ErrTimeout = errors.New("timed out")

// ErrRedirect marks a reply that points elsewhere.
var ErrRedirect = errors.New("the server answered with a redirect, which is not followed")

// A Reply is a whole response.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte
}

// OK reports a 2xx status.
func (r Reply) OK() bool { return r.Status/100 == 2 }

// Do sends req and reads a body of at most limit bytes. A redirect is an
// error; any other status is the caller's to judge.
func Do(client *http.Client, req *http.Request, limit int64) (Reply, error) {
	resp, err := client.Do(req)
	if err != nil {
		return Reply{}, withoutURL(err, req.URL)
	}
	defer resp.Body.Close()
	if resp.StatusCode/100 == 3 {
		return Reply{}, fmt.Errorf("%w (HTTP %d): check the address", ErrRedirect, resp.StatusCode)
	}
	body, err := io.ReadAll(io.LimitReader(resp.Body, limit+1))
	if err != nil {
		return Reply{}, withoutURL(err, req.URL)
	}
	if int64(len(body)) > limit {
		return Reply{}, fmt.Errorf("the reply is over the limit of %d KiB", limit>>10)
	}
	return Reply{resp.StatusCode, resp.Header, body}, nil
}

// PostJSON posts value to a URL that is a secret. The secret is also taken
// out of the reply, as error pages like to quote the path.
func PostJSON(ctx context.Context, client *http.Client, secretURL string, value any) (Reply, error) {
	target, err := ParseURL(secretURL)
	if err != nil {
		return Reply{}, err
	}
	body, err := json.Marshal(value)
	if err != nil {
		return Reply{}, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, target.String(), bytes.NewReader(body))
	if err != nil {
		return Reply{}, withoutURL(err, target)
	}
	req.Header.Set("Content-Type", "application/json")
	reply, err := Do(client, req, maxPostReply)
	reply.Body = []byte(redactURL(string(reply.Body), target))
	return reply, err
}

// ParseURL reads an http or https URL. Its error does not quote the URL.
func ParseURL(raw string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimSpace(raw))
	if err != nil || u.Hostname() == "" || u.Scheme != "https" && u.Scheme != "http" {
		return nil, errors.New("the address is not a URL: it must start with https:// or http://")
	}
	return u, nil
}

// Excerpt shortens a server's text to one line that fits in an error.
func Excerpt(text string) string {
	const maxRunes = 300
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > maxRunes {
		return string(runes[:maxRunes]) + "…"
	}
	return string(runes)
}

func withoutURL(err error, u *url.URL) error {
	if timeout, ok := err.(interface{ Timeout() bool }); ok && timeout.Timeout() {
		return ErrTimeout
	}
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err
	}
	// A malformed reply is quoted in the error, and can quote the request in turn.
	if text := redactURL(err.Error(), u); text != err.Error() {
		return errors.New(text)
	}
	return err
}

// redactURL hides u's path and query, whole or in pieces. Short pieces are
// left: they are words such as "hooks", and would match inside any text.
func redactURL(text string, u *url.URL) string {
	const shortestSecret = 9
	secrets := []string{u.String(), u.RequestURI(), u.Path}
	secrets = append(secrets, strings.FieldsFunc(u.RequestURI(), func(r rune) bool { return strings.ContainsRune("/?&=:", r) })...)
	for _, secret := range secrets {
		if len(secret) >= shortestSecret {
			text = strings.ReplaceAll(text, secret, "[hidden]")
		}
	}
	return text
}
