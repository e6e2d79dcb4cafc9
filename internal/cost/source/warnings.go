package source

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/cloudcli-kit/cloudcli-kit/transcript/ledger"
)

const (
	maxProblems = 5

	setAsideProblem = "old calls may be missing, as a ledger was damaged"
	setAsideFix     = "import a backup if you have one, and move or delete "
)

// CheckFolders is an error if CLAUDE_CONFIG_DIR names no folder that exists, which must not pass for a machine with no usage.
func (s *Source) CheckFolders() error {
	if missing := s.missingFolders(); len(missing) == len(s.Ledger.Projects) {
		return errors.Join(missing...)
	}
	return nil
}

func (s *Source) missingFolders() (missing []error) {
	if !s.named {
		return nil
	}
	for _, projects := range s.Ledger.Projects {
		if info, err := os.Stat(filepath.Dir(projects)); err != nil || !info.IsDir() {
			missing = append(missing, fmt.Errorf("CLAUDE_CONFIG_DIR names %s, which is not a folder", filepath.Dir(projects)))
		}
	}
	return missing
}

// Warnings are a few lines on all that a read's figures may lack.
func (s *Source) Warnings(status ledger.Status) (lines []string) {
	for _, problem := range s.missingFolders() {
		lines = append(lines, problem.Error())
	}
	problems := status.Problems
	// The ledger's own problems come last and matter most.
	if extra := len(problems) - maxProblems; extra > 0 {
		lines = append(lines, fmt.Sprintf("%d files or folders could not be read, besides these:", extra))
		problems = problems[extra:]
	}
	for _, problem := range problems {
		lines = append(lines, problem.Error())
	}
	for _, path := range s.Ledger.SetAside() {
		lines = append(lines, setAsideProblem+": "+setAsideFix+path)
	}
	if paths := slices.Sorted(maps.Keys(status.Damaged)); len(paths) > 0 {
		var damaged int64
		for _, path := range paths {
			damaged += status.Damaged[path]
		}
		where := paths[0]
		if len(paths) > 1 {
			where += fmt.Sprintf(" and %d more", len(paths)-1)
		}
		lines = append(lines, fmt.Sprintf("damaged lines skipped, which may have held calls: %d, in %s", damaged, where))
	}
	return lines
}
