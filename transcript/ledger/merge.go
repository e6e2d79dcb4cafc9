package ledger

import (
	"bytes"
	"cmp"
	"slices"
	"sort"
	"sync"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/parallel"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/ledger/internal/codec"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/ledger/internal/table"
)

// A draft is an entry that is being changed. Its Calls include its Repeats.
type draft struct {
	entry
	key       uint64
	changed   bool
	standings map[uint64]standing // by ID
	families  map[uint64][]int    // see [draft.family]
}

func (d *draft) load(x *index, memory *codec.Memory, key uint64) {
	d.key = key
	load(x, entryCodec, memory, key, &d.entry)
	for _, r := range d.Repeats {
		d.Calls = append(d.Calls, r.Call)
		d.setStanding(r.ID, r.Standing)
	}
	d.Forked, d.Repeats, d.changed = d.LoggedFork, nil, false
}

// A merger is the memory of one core.
type merger struct {
	codec.Memory
	families []table.Row // of the calls that are new or have changed
	news     []transcript.Call
	text     []byte
}

// add merges findings, whose calls it may keep and change, and takes in more rows. The result does not depend
// on their order, or on repeats. If record is set, it is given lines that hold all that was news.
func (x *index) add(found []finding, record func(lines []byte), more ...[]table.Row) {
	x.flush()
	order := make([]table.Row, len(found))
	for i, f := range found {
		order[i] = table.Row{Key: hash(f.Session.ID), Tag: uint64(i)}
	}
	bySession := runs(table.Sorted(order))
	drafts := make([]draft, len(bySession))
	var families [][]table.Row
	for _, m := range eachMerger(len(drafts), func(m *merger, i int) {
		drafts[i].load(x, &m.Memory, keyOf(sessionRow, bySession[i][0].Key))
		if m.merge(&drafts[i], found, bySession[i], record != nil); len(m.text) > 128<<10 {
			record(m.text)
			m.text = m.text[:0]
		}
	}) {
		if families = append(families, m.families); record != nil {
			record(m.text)
		}
	}

	familyRows, changed := x.settle(drafts, table.Sorted(families...))
	sessionRows := make([]table.Row, len(changed))
	eachMerger(len(changed), func(m *merger, i int) { sessionRows[i] = m.encode(changed[i]) })
	x.rows = slices.Concat(sessionRows, familyRows, table.Sorted(more...), make([]table.Row, 1))
	x.rows = x.rows[:len(x.rows)-1] // that was room for the progress
}

func eachMerger(count int, work func(m *merger, i int)) (used []*merger) {
	var mu sync.Mutex
	_ = parallel.Each(count, 16, func(m **merger, i int) error {
		if *m == nil {
			mu.Lock()
			*m = new(merger)
			used = append(used, *m)
			mu.Unlock()
		}
		work(*m, i)
		return nil
	})
	return used
}

// runs divides sorted rows by their keys.
func runs(rows []table.Row) (runs [][]table.Row) {
	for start, i := 0, 1; i <= len(rows); i++ {
		if i == len(rows) || rows[i].Key != rows[start].Key {
			runs, start = append(runs, rows[start:i]), i
		}
	}
	return runs
}

// merge takes the findings that the tags of picked number.
func (m *merger) merge(d *draft, found []finding, picked []table.Row, recording bool) {
	count := len(d.Calls)
	for _, row := range picked {
		count += len(found[row.Tag].Session.Calls)
	}
	var at map[uint64]int
	if first := found[picked[0].Tag].Session.Calls; count == len(first) { // it has each call once
		d.Calls = first[:0]
	} else {
		d.Calls, at = slices.Grow(d.Calls, count-len(d.Calls)), make(map[uint64]int, count)
		for i := range d.Calls {
			at[d.Calls[i].ID] = i
		}
	}

	for _, row := range picked {
		f := found[row.Tag]
		if origin := f.identity(); d.Origin == 0 {
			d.Agent, d.ID, d.Origin = f.Session.Agent, f.Session.ID, origin
		} else if origin != d.Origin && !d.Mixed {
			d.Mixed, d.changed = true, true
		}
		factsChanged := d.MergeFacts(f.Session)
		m.news = m.news[:0]
		for i := range f.Session.Calls {
			call := &f.Session.Calls[i]
			changed := d.put(call, at)
			if changed {
				m.families = append(m.families, table.Row{Key: familyKey(call), Tag: d.key})
			}
			// What another folder or an import has told must not be missing from this one's history.
			if recording && (changed || d.Mixed) {
				m.news = append(m.news, *call)
			}
		}
		if d.changed = d.changed || factsChanged; recording && (factsChanged || d.Mixed || len(m.news) > 0) {
			m.text = appendFinding(m.text, f, m.news)
		}
	}
}

func (d *draft) put(call *transcript.Call, at map[uint64]int) (changed bool) {
	if i, known := at[call.ID]; known {
		changed = d.Calls[i].Merge(call)
	} else {
		if at != nil {
			at[call.ID] = len(d.Calls)
		}
		d.Calls, changed = append(d.Calls, *call), true
	}
	d.changed = d.changed || changed
	return changed
}

func (m *merger) encode(d *draft) table.Row {
	if d.LoggedFork = d.Forked; len(d.standings) > 0 {
		d.Calls = slices.DeleteFunc(d.Calls, func(c transcript.Call) bool {
			standing := d.standings[c.ID]
			if d.Forked = d.Forked || standing == countsElsewhere; standing != counts {
				d.Repeats = append(d.Repeats, repeat{c, standing})
			}
			return standing != counts
		})
	}
	var last int64
	if len(d.Calls) > 1 {
		sort.Sort(byTime(d.Calls))
	}
	if len(d.Calls) > 0 {
		last = d.Calls[len(d.Calls)-1].Time.UnixMilli()
	}
	if d.CostState != nil {
		last = max(last, d.CostState.Time.UnixMilli())
	}
	m.text = entryCodec.Append(&m.Memory, m.text[:0], &d.entry)
	return table.Row{Key: d.key, Tag: uint64(max(last, 0)), Value: bytes.Clone(m.text)}
}

// byTime is for sort.Sort, as slices.SortFunc would copy two calls for each comparison.
type byTime []transcript.Call

func (c byTime) Len() int      { return len(c) }
func (c byTime) Swap(i, j int) { c[i], c[j] = c[j], c[i] }
func (c byTime) Less(i, j int) bool {
	return cmp.Or(c[i].Time.Compare(c[j].Time), cmp.Compare(c[i].ID, c[j].ID)) < 0
}
