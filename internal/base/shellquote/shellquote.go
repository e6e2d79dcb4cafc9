// Package shellquote writes a command line that a POSIX shell reads back as the same words.
package shellquote

import "strings"

// Join quotes each word and puts spaces between them.
func Join(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return strings.Join(quoted, " ")
}
