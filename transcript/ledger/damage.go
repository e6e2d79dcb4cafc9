package ledger

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const asideMark = ".damaged-"

// A DamageError is among the Problems of every read for as long as a damaged file is kept at Path.
// The read that found the damage may have had nobody to tell, and its calls may be missing from every total since.
type DamageError struct{ Path string }

func (e *DamageError) Error() string {
	return "old calls may be missing, as a ledger was damaged: import a backup if you have one, and move or delete " + e.Path
}

// SetAside lists the damaged files that are kept beside File.
func (l Ledger) SetAside() (paths []string) {
	if l.File == "" {
		return nil
	}
	dir := filepath.Dir(l.File)
	entries, _ := os.ReadDir(dir) // with no directory there are none
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), filepath.Base(l.File)+asideMark) {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

// setAside gives a file a second name, so a crash before it is replaced loses nothing.
func (l Ledger) setAside(path string) error {
	return os.Link(path, l.File+asideMark+time.Now().Format("20060102-150405.000000-")+filepath.Base(path))
}

// check reads the whole record. If that is damaged, it is set aside and replaced by its sound lines.
func (s *store) check() {
	r := s.record
	damaged, err := r.read(0, func([][]byte, int64) bool { return true })
	isDamaged, isUntouched := damaged > 0 || r.size < r.Stamp.Size, r.stamp() == r.Stamp
	if r.fail(err); isDamaged || !isUntouched {
		r.Generation = rand.Uint64()
	}
	if isDamaged && r.unsaved == nil {
		r.Migrated = "" // it may fill the gaps
		r.fail(s.ledger.setAside(r.path))
	} else if isDamaged && r.file != nil {
		s.problems = append(s.problems, &DamageError{r.path})
	}
	last := []byte{'\n'}
	_, _ = r.file.ReadAt(last, r.size-1) // an empty record has none
	if r.unsaved == nil && (isDamaged || last[0] != '\n') {
		r.rewrite(func(lines [][]byte) [][]byte { return lines })
	}
	r.commit()
}
