package settings

import (
	"fmt"
	"strings"
)

// parseOptions reads KEY=value lines. Values are literal but for a leading
// $HOME or ~, so a token that holds "$" or "#" needs no quoting; dotenv libraries
// expand such a token, and quote it in their errors.
func parseOptions(text string, getenv func(string) string) (map[string]string, error) {
	options := map[string]string{}
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		key, value, found := strings.Cut(line, "=")
		key = strings.TrimSpace(strings.TrimPrefix(key, "export "))
		if !found || !isName(key) {
			return nil, fmt.Errorf("line %d is not KEY=value: correct it, or start it with #", i+1)
		}
		value, ok := unquote(value)
		if !ok {
			return nil, fmt.Errorf("line %d: put the whole value of %s in straight quotes, or none of it", i+1, key)
		}
		// A shell would have done this, so the programs that inherit a line do not.
		for _, home := range []string{"~/", "$HOME/", "${HOME}/"} {
			if rest, ok := strings.CutPrefix(value, home); ok {
				value = getenv("HOME") + "/" + rest
			}
		}
		options[strings.ToUpper(key)] = value
	}
	return options, nil
}

func isName(key string) bool {
	const nameChars = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"
	return key != "" && strings.Trim(key, nameChars) == ""
}

// unquote drops a value's quotes and its trailing comment.
func unquote(raw string) (value string, ok bool) {
	value = strings.TrimSpace(raw)
	if strings.HasPrefix(value, "“") || strings.HasPrefix(value, "‘") {
		return "", false
	}
	if strings.HasPrefix(value, `"`) || strings.HasPrefix(value, "'") {
		value, rest, closed := strings.Cut(value[1:], value[:1])
		rest = strings.TrimSpace(rest)
		return value, closed && (rest == "" || rest[0] == '#')
	}
	raw, _, _ = strings.Cut(raw, " #")
	raw, _, _ = strings.Cut(raw, "\t#")
	return strings.TrimSpace(raw), true
}
