package ledger

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

// indexLife is how long the index of a set of folders is kept when nothing is added to it.
const indexLife = 30 * 24 * time.Hour

// A store is one agent's part of a ledger, during one call.
type store struct {
	ledger   Ledger
	name     string
	agent    *transcript.Agent // nil for one that is known only from its record
	followed []origin          // the folders whose logs are read
	covered  []string          // their paths and names
	ifMoved  []string          // more names, which count only for a folder that is no longer there
	isGone   map[string]bool   // by path
	user     *user             // nil for folders that are known by their paths alone
	meter    *meter

	record   *record
	status   Status  // of the logs
	problems []error // of the store itself
}

// read brings the store up to date, and lets use look at it. The index is saved and the lock freed meanwhile, however long use takes.
func (s *store) read(ctx context.Context, q Query, use func(*index)) {
	if s.isUnused() {
		return
	}
	for _, afresh := range []bool{false, true} {
		s.open(ctx, false)
		x := s.refresh(ctx, q, afresh)
		var saving sync.WaitGroup
		saving.Go(func() {
			s.save(x, q.Machine)
			s.close()
		})
		use(x)
		saving.Wait()
		unsound := x.Unsound()
		if x.Close(); !unsound {
			return
		}
	}
}

// isUnused spares an agent that is not installed its files.
func (s *store) isUnused() bool {
	paths := []string{s.ledger.recordPath(s.name), s.ledger.statePath(s.name)}
	for _, folder := range s.followed {
		paths = append(paths, folder.Folder)
	}
	if s.agent == transcript.Claude {
		paths = append(paths, s.ledger.File)
	}
	return !slices.ContainsFunc(paths, func(path string) bool { return !isMissing(path) })
}

// open checks every line if it is asked to be thorough, or if something else has touched the record.
func (s *store) open(ctx context.Context, thorough bool) {
	s.record, s.status, s.problems = s.ledger.openRecord(ctx, s.name), Status{Damaged: map[string]int64{}}, nil
	if thorough || s.record.stamp() != s.record.Stamp {
		s.check()
	}
	if s.agent == transcript.Claude {
		s.migrate()
	}
}

func (s *store) close() {
	s.noteUnsaved()
	s.record.close()
}

func (s *store) noteUnsaved() {
	if err := s.record.notSaved(); err != nil && s.ledger.File != "" {
		s.problems = append(s.problems, err)
	}
}

// refresh gives the index of what q covers, with all that the record and the logs hold.
func (s *store) refresh(ctx context.Context, q Query, afresh bool) *index {
	r, x := s.record, openIndex(s.indexDir(q.Machine))
	// Without the lock, the index can be ahead of the record as it was opened.
	if afresh || x.Generation != r.Generation || x.Offset > r.size && r.unsaved == nil {
		x.Close()
	}
	isRebuilt := x.Offset == 0 && r.size > 0
	if !s.replay(ctx, x, q.Machine) {
		s.check()
		x.Close()
		s.replay(ctx, x, q.Machine)
	}
	if !q.Stored && !s.status.Incomplete && len(s.followed) > 0 && s.covers(s.followed[0], q.Machine) {
		found, rows := s.readLogs(ctx, x, q)
		if isRebuilt {
			r.appendLacking(func(record func([]byte)) { x.add(found, record, rows...) })
		} else {
			x.add(found, r.append, rows...)
		}
		r.commit()
		x.Offset = r.size
	}
	x.Generation = r.Generation
	x.flush()
	return x
}

// replay gives x the lines of the record that it lacks. It is false if some were damaged.
func (s *store) replay(ctx context.Context, x *index, machine string) bool {
	damaged, err := s.record.read(x.Offset, func(lines [][]byte, end int64) bool {
		x.add(slices.DeleteFunc(parseFindings(lines), func(f finding) bool { return f.Session == nil || !s.covers(f.origin, machine) }), nil)
		x.Offset, s.status.Incomplete = end, ctx.Err() != nil && end < s.record.size
		return !s.status.Incomplete
	})
	s.record.fail(err)
	return damaged == 0
}

// indexDir is another for each choice of folders and machine, so that no report has to join two indexes.
func (s *store) indexDir(machine string) string {
	l := s.ledger
	if l.File == "" {
		return ""
	}
	choice := slices.Concat([]string{indexLayout, l.File}, s.covered, s.ifMoved)
	if machine != "" {
		choice = append(choice, strings.ToLower(machine), l.Machine)
	}
	return filepath.Join(cmp.Or(l.Cache, filepath.Join(l.Dir(), "index")), fmt.Sprintf("index-%s-%016x", s.name, hash(choice...)))
}

func (s *store) save(x *index, machine string) {
	if s.record.unsaved != nil {
		return
	}
	dir := s.indexDir(machine)
	if _, err := os.Stat(dir); err != nil {
		others, _ := os.ReadDir(filepath.Dir(dir))
		for _, other := range others {
			if info, err := other.Info(); err == nil && strings.HasPrefix(other.Name(), "index-"+s.name+"-") && time.Since(info.ModTime()) > indexLife {
				os.RemoveAll(filepath.Join(filepath.Dir(dir), other.Name()))
			}
		}
	}
	if err := x.Save(dir); err != nil {
		s.problems = append(s.problems, fmt.Errorf("the ledger's index was not saved, so reports are slow: %w", err))
	}
}
