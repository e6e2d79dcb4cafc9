package ledger

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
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
		from := origin{Folder: projects, Name: s.nameOf(projects, old.Sessions)}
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

// nameOf finds the [Folder.Name] for one of the projects directories, which format 1 knew by their real paths alone.
func (s *store) nameOf(projects string, all map[string][]transcript.Session) string {
	if projects == format1.UnknownDirectory {
		return defaultName
	}
	if s.user == nil {
		return ""
	}
	name := cmp.Or(s.user.nameOf(projects), s.nameInOldHome(projects))
	if !isMissing(projects) || strings.HasPrefix(name, defaultName) || slices.Contains(s.covered, projects) {
		return name
	}
	// It may have been what a default folder's link led to.
	known := map[string]bool{}
	for _, session := range all[projects] {
		known[session.ID] = true
	}
	for i, root := range s.user.defaults {
		files, _ := transcript.Find(root.Path) // a read of that folder tells of its problems
		isLink := realPath(root.Path) != filepath.Join(realPath(s.user.home), strings.TrimPrefix(root.Path, s.user.home))
		if slices.ContainsFunc(files, func(f transcript.File) bool { return known[f.Session] }) || isLink && isOnlyOneMissing(projects, all) {
			return defaultNamed(i)
		}
	}
	return name
}

// nameInOldHome is for a directory outside the home. It was in the home before that was
// renamed or copied if the home has the same folder, and the ledger came from there or it has gone.
func (s *store) nameInOldHome(projects string) string {
	ledger := strings.TrimPrefix(s.ledger.File, s.user.home)
	for i := 1; strings.Count(projects[i:], "/") >= 2; i++ {
		oldHome, now := projects[:i], s.user.home+projects[i:]
		if projects[i] != '/' || !isMissing(projects) && isMissing(oldHome+ledger) {
			continue
		}
		if name := s.user.nameOf(now); strings.HasPrefix(name, defaultName) || !isMissing(filepath.Dir(now)) {
			return name
		}
	}
	return ""
}

func isOnlyOneMissing(projects string, all map[string][]transcript.Session) bool {
	return !slices.ContainsFunc(slices.Collect(maps.Keys(all)), func(other string) bool { return other != projects && isMissing(other) })
}

// versionOf is empty if there is no such file.
func versionOf(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), " bytes of ", info.ModTime().UnixNano())
}
