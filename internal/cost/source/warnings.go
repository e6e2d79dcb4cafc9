package source

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/cloudcli-kit/cloudcli-kit/transcript"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/ledger"
)

const maxProblems = 5

// CheckFolders is an error if the first agent's setting, such as CLAUDE_CONFIG_DIR, names no folder that exists.
// That must not pass for a machine with no usage.
func (s *Source) CheckFolders() error {
	var missing []error
	for _, folder := range s.Ledger.Folders {
		if folder.Agent != s.Ledger.Folders[0].Agent {
			break
		}
		err := s.checkFolder(folder)
		if err == nil {
			return nil
		}
		missing = append(missing, err)
	}
	return errors.Join(missing...)
}

func (s *Source) checkFolder(f ledger.Folder) error {
	if f.Variable == "" {
		return nil
	}
	// An agent makes the folder for its logs only with its first session.
	named := filepath.Dir(f.Path)
	if f.Agent != transcript.Claude && s.settings.Path(f.Variable, "") == f.Path {
		named = f.Path
	}
	if info, err := os.Stat(named); err != nil || !info.IsDir() {
		return fmt.Errorf("%s names %s, which is not a folder", f.Variable, named)
	}
	return nil
}

func (s *Source) missingFolders() (missing []error) {
	for _, folder := range s.Ledger.Folders {
		if err := s.checkFolder(folder); err != nil {
			missing = append(missing, err)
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
