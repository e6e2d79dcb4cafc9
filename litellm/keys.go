package litellm

import (
	"cmp"
	"slices"
)

func keyName(alias string) string { return cmp.Or(alias, "(no alias)") }

// A keyTable gives each key one row, whichever of its hashes a ledger day names.
type keyTable struct {
	rows []*keyRow
	byID map[keyID]*keyRow
}

type keyRow struct {
	record      keyRecord
	regenerated bool
	days        []day // its part of the ledger: spend and requests only
}

// place returns the row of a retired hash. Regenerating keeps a key's creation
// time, and a new key under an old alias does not; the alias decides only
// where the proxy gives no times.
func (t *keyTable) place(retired keyRecord) *keyRow {
	if row, ok := t.byID[retired.id]; ok {
		return row
	}
	var born, named []*keyRow
	for _, row := range t.rows {
		dated := !row.record.created.IsZero() && !retired.created.IsZero()
		sameTime := dated && row.record.created.Equal(retired.created)
		if sameTime {
			born = append(born, row)
		}
		if (sameTime || !dated) && retired.alias != "" && row.record.alias == retired.alias {
			named = append(named, row)
		}
	}
	var row *keyRow
	switch {
	case len(named) > 0:
		row = named[0]
	case len(born) == 1:
		row = born[0]
	default:
		return t.add(retired)
	}
	row.regenerated = row.regenerated || row.record.id != ""
	row.record.id = cmp.Or(row.record.id, retired.id)
	t.byID[retired.id] = row
	return row
}

func (t *keyTable) add(record keyRecord) *keyRow {
	row := &keyRow{record: record}
	t.rows = append(t.rows, row)
	t.byID[record.id] = row
	return row
}

// keyRows is led by the key in use.
func (f *facts) keyRows() []*keyRow {
	table := keyTable{byID: map[keyID]*keyRow{}}
	for _, key := range f.ownKeys() {
		table.add(key)
	}
	retired := map[keyID]keyRecord{}
	for _, key := range f.retired {
		retired[key.id] = key
	}
	for _, d := range f.days {
		for _, use := range d.Keys {
			record, listed := retired[use.ID]
			if !listed {
				record = keyRecord{id: use.ID, alias: use.Alias, state: KeyDeleted}
			}
			row := table.place(record)
			row.days = append(row.days, day{Date: d.Date, Total: Usage{Spend: use.Spend, Requests: use.Requests}})
		}
	}
	return table.rows
}

func (f *facts) keys(rows []*keyRow) []Key {
	var keys []Key
	cal := f.calendar()
	for i, row := range rows {
		key := Key{Name: keyName(row.record.alias), State: row.record.state, InUse: i == 0, Regenerated: row.regenerated}
		var spend Spend
		for _, d := range row.days {
			cal.count(&spend, d.Date, d.Total.Spend, d.Total.Requests)
		}
		if f.ledgerRefusal == nil {
			key.Ledger = &spend
		}
		if key.State != KeyDeleted {
			key.Counter = new(newBudget(ScopeKeys, row.record.counter, key.InUse, f.now, key.Name))
		} else if spend.LastDay < min(cal.cycleFrom, cal.today-6).String() {
			continue
		} else if f.user.withheld != nil {
			key.State = KeyUnknown
		}
		keys = append(keys, key)
	}
	if f.ledgerRefusal == nil {
		slices.SortStableFunc(keys, func(a, b Key) int { return cmp.Compare(b.Ledger.Cycle, a.Ledger.Cycle) })
	}
	return keys
}
