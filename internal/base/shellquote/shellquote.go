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

// Readable is Join for a line that a person reads: it quotes only the words that need it.
func Readable(words ...string) string {
	const harmless = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./"
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = word; word == "" || strings.Trim(word, harmless) != "" {
			quoted[i] = Join(word)
		}
	}
	return strings.Join(quoted, " ")
}
