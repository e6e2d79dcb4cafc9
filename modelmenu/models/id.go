package models

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// families are recognised even in an id that lacks the word "claude".
var families = []string{"fable", "mythos", "opus", "sonnet", "haiku"}

// A Release is the family and version that a Claude model's id names.
type Release struct {
	Family       string // "opus"
	Major, Minor int
}

// ParseID reads a Claude model's id as Anthropic, Bedrock, Vertex and gateways
// spell it. An id with a word that it does not understand, such as "-preview",
// may have another price and is refused.
func ParseID(id string) (Release, bool) {
	name := bareName(id)
	families := families
	if i := strings.LastIndex(name, "claude"); i >= 0 {
		name, families = name[i+len("claude"):], nil
	}
	var family string
	version := make([]int, 0, 2)
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return strings.ContainsRune("-._ ", r) }) {
		switch {
		case isDigits(word) && len(word) <= 2 && len(version) < 2:
			n, _ := strconv.Atoi(word)
			version = append(version, n)
		case isDigits(word) && len(word) == len("20060102"), word == "latest", word[0] == 'v' && isDigits(word[1:]):
		case family == "" && isLetters(word) && (families == nil || slices.Contains(families, word)):
			family = word
		default:
			return Release{}, false
		}
	}
	if family == "" || len(version) == 0 {
		return Release{}, false
	}
	version = append(version, 0)
	return Release{family, version[0], version[1]}, true
}

// bareName drops the route before an id, and Vertex's date or Bedrock's revision after it.
func bareName(id string) string {
	name, _ := CutLongContext(id)
	name = strings.ToLower(name[strings.LastIndexByte(name, '/')+1:])
	name, _, _ = strings.Cut(name, "@")
	return strings.TrimSuffix(name, ":0")
}

// withoutDate drops the day by which OpenAI and Alibaba name a snapshot of a model.
func withoutDate(id string) string {
	if cut := len(id) - len("-"+time.DateOnly); cut > 0 {
		if _, err := time.Parse("-"+time.DateOnly, id[cut:]); err == nil {
			return id[:cut]
		}
	}
	return id
}

func isDigits(s string) bool  { return s != "" && strings.Trim(s, "0123456789") == "" }
func isLetters(s string) bool { return s != "" && strings.Trim(s, "abcdefghijklmnopqrstuvwxyz") == "" }

// ID is Anthropic's own id for the release, without a date.
func (r Release) ID() string {
	if r.Major < 4 {
		return "claude-" + r.version("-") + "-" + r.Family
	}
	return "claude-" + r.Family + "-" + r.version("-")
}

// Name is the release as people write it: "Opus 5.6".
func (r Release) Name() string {
	if r.Family == "" {
		return ""
	}
	return strings.ToUpper(r.Family[:1]) + r.Family[1:] + " " + r.version(".")
}

func (r Release) version(separator string) string {
	if r.Minor == 0 {
		return strconv.Itoa(r.Major)
	}
	return strconv.Itoa(r.Major) + separator + strconv.Itoa(r.Minor)
}

// Compare orders two releases by version, older first.
func (r Release) Compare(other Release) int {
	return cmp.Or(cmp.Compare(r.Major, other.Major), cmp.Compare(r.Minor, other.Minor))
}

// Canonical is the one id that all spellings of a model share. For a model
// that is not Claude, it is the lower-case id without its route.
func Canonical(id string) string {
	if release, ok := ParseID(id); ok {
		return release.ID()
	}
	return bareName(id)
}

// CutLongContext removes the "[1m]" by which Claude Code is asked for a million tokens of context.
func CutLongContext(id string) (plain string, found bool) {
	const suffix = "[1m]"
	id = strings.TrimSpace(id)
	if n := len(id) - len(suffix); n >= 0 && strings.EqualFold(id[n:], suffix) {
		return id[:n], true
	}
	return id, false
}
