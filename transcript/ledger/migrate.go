package ledger

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/cloudcli-kit/cloudcli-kit/transcript"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/ledger/internal/format1"
)

// migrate takes in a ledger of format 1, and again whenever an older program has added to it. The file itself is never changed.
func (s *store) migrate() {
	r, path := s.record, s.ledger.File
	version := versionOf(path)
	if version == "" || version == r.Migrated {
		return
	}
	data, err := os.ReadFile(path)
	if err != nil {
		s.problems = append(s.problems, fmt.Errorf("old calls are missing, as the older ledger cannot be read: %w", err))
		return
	}

	old := format1.ReadLedger(data)
	var lines []byte
	for _, projects := range slices.Sorted(maps.Keys(old.Sessions)) {
		sessions := old.Sessions[projects]
		from := origin{Folder: projects, Name: s.nameOf(projects, sessions)}
		for i := range sessions {
			lines = appendSession(lines, from, &sessions[i])
		}
	}
	if r.take(lines); versionOf(path) != version {
		return // it was being written to, so it may only seem damaged
	}
	if old.Damaged && (r.unsaved != nil || s.ledger.setAside(path) != nil) {
		s.problems = append(s.problems, &DamageError{path})
	} else if r.unsaved == nil {
		r.Migrated = version
		r.writeState(r.stamp())
	}
}

// nameOf finds the [Folder.Name] for a projects directory, which format 1 knew by its real path alone.
func (s *store) nameOf(projects string, sessions []transcript.Session) string {
	if s.user == nil {
		return ""
	}
	name := s.user.nameOf(projects)
	if _, err := os.Stat(projects); !errors.Is(err, fs.ErrNotExist) || strings.HasPrefix(name, defaultName) || slices.Contains(s.covered, projects) {
		return name
	}
	// It has moved, or its home has.
	for i, ending := range []string{"/.claude/projects", "/.config/claude/projects"} {
		if strings.HasSuffix(projects, ending) {
			return defaultNamed(i)
		}
	}
	known := map[string]bool{}
	for _, session := range sessions {
		known[session.ID] = true
	}
	for i, root := range s.user.defaults {
		files, _ := transcript.Find(root.Path) // a read of that folder tells of its problems
		if slices.ContainsFunc(files, func(f transcript.File) bool { return known[f.Session] }) {
			return defaultNamed(i)
		}
	}
	return name
}

// versionOf is empty if there is no such file.
func versionOf(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), " bytes of ", info.ModTime().UnixNano())
}
