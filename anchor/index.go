package anchor

import (
	"bytes"
	"strings"
)

// commonBytes are the most frequent in minified JavaScript, commonest first.
const commonBytes = `et,rn"a(o)is .=lc:dup{}mhfg-0;1bxyv`

// index is [bytes.Index], led by the needle's rarest byte. That one stops at
// each occurrence of the first byte, which for a word is every few bytes.
func index(src []byte, needle string) int {
	lead, rarest := 0, -1
	for i := range len(needle) {
		rarity := strings.IndexByte(commonBytes, needle[i])
		if rarity < 0 {
			lead = i
			break
		}
		if rarity > rarest {
			lead, rarest = i, rarity
		}
	}
	tail := []byte(needle[lead:])
	for at := 0; at+len(needle) <= len(src); at++ {
		skipped := bytes.Index(src[at+lead:], tail)
		if skipped < 0 {
			break
		}
		if at += skipped; string(src[at:at+lead]) == needle[:lead] {
			return at
		}
	}
	return -1
}
