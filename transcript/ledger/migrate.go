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
	info, err := os.Stat(path)
	if err != nil {
		return
	}
	version := fmt.Sprint(info.Size(), " bytes of ", info.ModTime().UnixNano())
	if version == r.Migrated {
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
	if r.take(lines); old.Damaged && (r.unsaved != nil || s.ledger.setAside(path) != nil) {
		s.problems = append(s.problems, &DamageError{path})
	} else if r.unsaved == nil {
		r.Migrated = version
		r.writeState(r.stamp())
	}
}

// nameOf finds the [Folder.Name] for a projects directory, which format 1 knew by its real path alone.
func (s *store) nameOf(projects string, sessions []transcript.Session) string {
	for _, folder := range s.followed {
		if folder.Folder == realPath(projects) {
			return folder.Name
		}
	}
	if _, err := os.Stat(projects); !errors.Is(err, fs.ErrNotExist) {
		return ""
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
	for _, folder := range s.followed {
		files, _ := transcript.Find(folder.Folder) // the read that follows tells of problems
		if strings.HasPrefix(folder.Name, defaultName) && slices.ContainsFunc(files, func(f transcript.File) bool { return known[f.Session] }) {
			return folder.Name
		}
	}
	return ""
}
