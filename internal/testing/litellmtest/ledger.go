package litellmtest

import (
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// A Row is one day's use of one model by one key.
type Row struct {
	Date, User, Key, Model, Group string
	Spend                         float64
	// Counts are prompt, completion, cache read and cache write tokens, then all, successful and failed requests.
	Counts [7]int64
}

func sampleRows() []Row {
	records, err := csv.NewReader(strings.NewReader(file("ledger_rows.csv"))).ReadAll()
	if err != nil {
		panic(err)
	}
	var rows []Row
	for _, fields := range records[1:] {
		row := Row{Date: fields[0], User: fields[1], Key: fields[3], Model: fields[4], Group: fields[5]}
		row.Spend, _ = strconv.ParseFloat(fields[8], 64)
		for i := range row.Counts {
			row.Counts[i], _ = strconv.ParseInt(fields[9+i], 10, 64)
		}
		rows = append(rows, row)
	}
	return rows
}

func (p *Proxy) ledger(query url.Values, size int, entity func(*Row) string, visible func(Row) bool) reply {
	from, to, key, model := query.Get("start_date"), query.Get("end_date"), query.Get("api_key"), query.Get("model")
	if from == "" || to == "" {
		return refusal(400, "missing_dates")
	}
	var rows []*Row
	for i := range p.Rows {
		if row := &p.Rows[i]; from <= row.Date && row.Date <= to && (key == "" || row.Key == key) && (model == "" || row.Model == model) && visible(*row) {
			rows = append(rows, row)
		}
	}
	// The order within a date differs for each page, and repeats for the same request so that tests do.
	page := number(query, "page", 1)
	rand.New(rand.NewPCG(uint64(page), uint64(size))).Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	slices.SortFunc(rows, func(a, b *Row) int { return strings.Compare(b.Date, a.Date) })
	rows, pages := pageOf(rows, page, size)

	w := ledgerWriter{aliases: map[string]string{}, entity: entity}
	for _, key := range slices.Concat(gjson.Get(p.Team, "keys").Array(), gjson.Get(p.Deleted, "keys").Array()) {
		w.aliases[key.Get("token").Str] = key.Get("key_alias").Raw
	}
	w.each(rows, func(row *Row) string { return row.Date }, w.day)
	return ok(`{"results":[%s],"metadata":{"total_spend":%v,"page":%d,"total_pages":%d,"has_more":%t}}`, w.String(), sum(rows).Spend, page, pages, page < pages)
}

func sum(rows []*Row) (total Row) {
	for _, row := range rows {
		total.Spend += row.Spend
		for i, count := range row.Counts {
			total.Counts[i] += count
		}
	}
	return total
}

type ledgerWriter struct {
	strings.Builder
	aliases map[string]string // as JSON, by hash
	entity  func(*Row) string
}

// each writes a comma-separated item for every group of rows that has a name.
func (w *ledgerWriter) each(rows []*Row, nameOf func(*Row) string, write func(name string, rows []*Row)) {
	var names []string
	groups := map[string][]*Row{}
	for _, row := range rows {
		name := nameOf(row)
		if groups[name] == nil && name != "" {
			names = append(names, name)
		}
		groups[name] = append(groups[name], row)
	}
	for i, name := range names {
		if i > 0 {
			w.WriteByte(',')
		}
		write(name, groups[name])
	}
}

func (w *ledgerWriter) day(date string, rows []*Row) {
	fmt.Fprintf(w, `{"date":%q,%s,"breakdown":{"mcp_servers":{},"endpoints":{},`, date, metrics(rows))
	w.breakdown("models", rows, func(row *Row) string { return row.Model })
	w.breakdown("model_groups", rows, func(row *Row) string { return row.Group })
	w.breakdown("providers", rows, provider)
	w.breakdown("entities", rows, w.entity)
	w.keys("api_keys", rows)
	w.WriteString("}}")
}

func provider(row *Row) string {
	if row.Model == "" {
		return "unknown"
	}
	return "anthropic"
}

func (w *ledgerWriter) breakdown(field string, rows []*Row, nameOf func(*Row) string) {
	fmt.Fprintf(w, "%q:{", field)
	w.each(rows, nameOf, func(name string, rows []*Row) {
		fmt.Fprintf(w, `%q:{%s,"metadata":{},`, name, metrics(rows))
		w.keys("api_key_breakdown", rows)
		w.WriteByte('}')
	})
	w.WriteString("},")
}

func (w *ledgerWriter) keys(field string, rows []*Row) {
	fmt.Fprintf(w, "%q:{", field)
	w.each(rows, func(row *Row) string { return row.Key }, func(hash string, rows []*Row) {
		alias := w.aliases[hash]
		if alias == "" {
			alias = "null"
		}
		fmt.Fprintf(w, `"%s":{%s,"metadata":{"key_alias":%s,"team_id":"%s"}}`, hash, metrics(rows), alias, teamID)
	})
	w.WriteByte('}')
}

func metrics(rows []*Row) string {
	total := sum(rows)
	n := total.Counts
	return fmt.Sprintf(`"metrics":{"spend":%v,"prompt_tokens":%d,"completion_tokens":%d,"cache_read_input_tokens":%d,`+
		`"cache_creation_input_tokens":%d,"total_tokens":%d,"api_requests":%d,"successful_requests":%d,"failed_requests":%d}`,
		total.Spend, n[0], n[1], n[2], n[3], n[0]+n[1], n[4], n[5], n[6])
}
