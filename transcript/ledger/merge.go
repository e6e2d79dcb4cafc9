package ledger

import (
	"cmp"
	"slices"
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

// open starts again from an encoded entry, or from none, in the memory that d has.
func (d *draft) open(memory *codec.Memory, key uint64, value []byte) {
	*d = draft{key: key, entry: entry{Session: transcript.Session{Calls: d.Calls[:0]}}}
	if value != nil {
		entryCodec.Decode(memory, value, &d.entry)
	}
	for _, r := range d.Repeats {
		d.Calls = append(d.Calls, r.Call)
		d.setStanding(r.ID, r.Standing)
	}
	d.Forked, d.Repeats, d.changed = d.LoggedFork, nil, false
}

// A merger is the memory of one core, which it reuses from session to session.
type merger struct {
	encoder
	draft
	at       map[uint64]int // the place in Calls, by ID
	news     []*transcript.Call
	families []table.Row // of the calls that are new or have changed
	lines    []byte
	order    []place
	sorted   []transcript.Call
}

// add merges findings, and takes in more rows. The result does not depend on their order,
// or on repeats. If record is set, it is given lines that hold all that was news.
func (x *index) add(found []finding, record func(lines []byte), more ...[]table.Row) {
	x.flush()
	order, calls := make([]table.Row, len(found)), 0
	for i, f := range found {
		order[i], calls = table.Row{Key: hash(f.Session.ID), Tag: uint64(i)}, calls+len(f.Session.Calls)
	}
	bySession := runs(table.Sorted(order))
	// Sessions are taken as they were found, not by key, which would jump about in memory.
	begins := make([]int32, len(found)) // for a session's first finding, its place in bySession, from 1
	for i, picked := range bySession {
		begins[picked[0].Tag] = int32(i + 1)
	}
	begins = slices.DeleteFunc(begins, func(place int32) bool { return place == 0 })
	sessions := make([]table.Row, len(bySession))
	var families [][]table.Row
	for _, m := range eachMerger(len(sessions), func(m *merger, turn int) {
		i := begins[turn] - 1
		key := keyOf(sessionRow, bySession[i][0].Key)
		stored, _ := x.Get(key)
		m.open(&m.Memory, key, stored.Value())
		m.families = slices.Grow(m.families, calls-len(m.families))
		if m.merge(found, bySession[i], record); m.changed {
			sessions[i] = m.encode(&m.draft)
		}
	}) {
		if families = append(families, m.families); record != nil {
			record(m.lines)
		}
	}
	var moreRows []table.Row
	var sorting sync.WaitGroup
	sorting.Go(func() { moreRows = table.Sorted(more...) })
	familyRows := table.Sorted(families...)
	sessions = x.settle(slices.DeleteFunc(sessions, func(row table.Row) bool { return row.Value == nil }), familyRows)
	familyRows = slices.CompactFunc(familyRows, func(a, b table.Row) bool { return a.Key == b.Key && a.Tag == b.Tag })
	sorting.Wait()
	x.rows = [][]table.Row{sessions, familyRows, moreRows}
}

// eachMerger takes small steps, as the largest sessions come first.
func eachMerger(count int, work func(m *merger, i int)) (used []*merger) {
	var mu sync.Mutex
	_ = parallel.Each(count, count/512+1, func(m **merger, i int) error {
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
	runs = make([][]table.Row, 0, len(rows))
	for start, i := 0, 1; i <= len(rows); i++ {
		if i == len(rows) || rows[i].Key != rows[start].Key {
			runs, start = append(runs, rows[start:i]), i
		}
	}
	return runs
}

// merge takes the findings that the tags of picked number.
func (m *merger) merge(found []finding, picked []table.Row, record func([]byte)) {
	count := 0
	for _, row := range picked {
		count += len(found[row.Tag].Session.Calls)
	}
	// Clearing would take as long for a small session as for the largest so far.
	if len(m.at) > 1024 || m.at == nil {
		m.at = make(map[uint64]int, len(m.Calls)+count)
	}
	clear(m.at)
	m.Calls = slices.Grow(m.Calls, count)
	for i := range m.Calls {
		m.at[m.Calls[i].ID] = i
	}
	for _, row := range picked {
		f := found[row.Tag]
		if origin := f.identity(); m.Origin == 0 {
			m.Agent, m.ID, m.Origin = f.Session.Agent, f.Session.ID, origin
		} else if origin != m.Origin && !m.Mixed {
			m.Mixed, m.changed = true, true
		}
		factsChanged := m.MergeFacts(f.Session)
		f.Session.Forked = m.Forked // without it, a fork's total would count its parent's calls again
		m.news = m.news[:0]
		for i := range f.Session.Calls {
			// What another folder or an import has told must not be missing from this one's history.
			if call := &f.Session.Calls[i]; m.put(call) || m.Mixed {
				m.news = append(m.news, call)
			}
		}
		if m.changed = m.changed || factsChanged; record != nil && (factsChanged || m.Mixed || len(m.news) > 0) {
			m.write(f, record)
		}
	}
}

// write passes the lines on as it goes, which keeps them in the processor's cache.
func (m *merger) write(f finding, record func([]byte)) {
	const callsAtOnce, bytesAtOnce = 256, 128 << 10
	for start := 0; start < max(len(m.news), 1); start += callsAtOnce {
		if m.lines = appendFinding(m.lines, f, m.news[start:min(start+callsAtOnce, len(m.news))]); len(m.lines) > bytesAtOnce {
			record(m.lines)
			m.lines = m.lines[:0]
		}
	}
}

func (m *merger) put(call *transcript.Call) (changed bool) {
	if i, known := m.at[call.ID]; !known {
		m.at[call.ID], m.Calls = len(m.Calls), append(m.Calls, *call)
	} else if !m.Calls[i].Merge(call) {
		return false
	}
	m.families, m.changed = append(m.families, table.Row{Key: familyKey(call), Tag: m.key}), true
	return true
}

// A place is sorted instead of its call, which is many times as large.
type place struct {
	time  int64
	id    uint64
	index int
}

func (m *merger) encode(d *draft) table.Row {
	m.order = slices.Grow(m.order[:0], len(d.Calls))
	d.LoggedFork = d.Forked
	for i := range d.Calls {
		c := &d.Calls[i]
		if standing := d.standings[c.ID]; standing == counts {
			m.order = append(m.order, place{c.Time.UnixMilli(), c.ID, i})
		} else {
			d.Repeats, d.Forked = append(d.Repeats, repeat{*c, standing}), d.Forked || standing == countsElsewhere
		}
	}
	slices.SortFunc(m.order, func(a, b place) int {
		if a.time != b.time {
			return cmp.Compare(a.time, b.time)
		}
		return cmp.Compare(a.id, b.id)
	})
	var last int64
	m.sorted = slices.Grow(m.sorted[:0], len(m.order))
	for _, p := range m.order {
		m.sorted, last = append(m.sorted, d.Calls[p.index]), p.time
	}
	if d.Calls, m.sorted = m.sorted, d.Calls; d.CostState != nil {
		last = max(last, d.CostState.Time.UnixMilli())
	}
	return table.Row{Key: d.key, Tag: uint64(max(last, 0)), Value: encode(&m.encoder, entryCodec, &d.entry)}
}
