package bundle

import (
	"errors"
	"strings"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/anchor"
)

func TestEachFeatureEndsByItself(t *testing.T) {
	halfway := editing("halfway", greeter, anchor.Edit{Match: `'hello '`, Replace: `'never '`})
	halfway.Seams = append(halfway.Seams, Seam{File: Entry, Edits: []anchor.Edit{{Match: `useState("repos")`}}})
	cases := []struct {
		feature Feature
		state   State
		detail  string
	}{
		{halfway, Missing, `matches 0 places, want 1` + "\n" + `nearest at byte 14: const[a,$b]=R.useState("projects")`},
		{editing("garbled", greeter, anchor.Edit{Match: `return`, After: `)`}), Missing, "greeter.js would not parse"},
		{editing("unclosed", Entry, anchor.Edit{Match: `useState`, Before: `(`}), Missing, "would not parse"},
		{editing("moved", "dist-server/gone.js", anchor.Edit{Match: `x`}), Missing, "this release has no dist-server/gone.js"},
		{editing("first", Entry, anchor.Edit{Match: `"projects"`, Replace: `"a"`}), OK, ""},
		{editing("second", Entry, anchor.Edit{Match: `"projects"`, Replace: `"b"`}), Missing, "edits of first and second overlap"},
		{Feature{ID: "stale", Seams: []Seam{{File: greeter, Wraps: []Wrap{{"greet", "h", []string{"dropped"}}}}}}, Missing, "dropped"},
		{Feature{ID: "unwanted", Off: "X=0"}, Off, "X=0"},
		{Feature{ID: "follower", Needs: []string{"unwanted"}}, Off, "needs unwanted, which is off"},
		{Feature{ID: "orphan", Needs: []string{"garbled"}}, Missing, "needs garbled, which is missing"},
		{Feature{ID: "landed", Retired: []Marker{{greeter, "hello"}}}, Retired, "does this itself"},
		{Feature{ID: "early", Versions: ">=2"}, Missing, "needs CloudCLI >=2"},
		{Feature{ID: "due", Seams: []Seam{{File: "gone.js", Versions: "<2"}}}, Missing, "this release has no gone.js"},
		{Feature{ID: "mistyped", Seams: []Seam{{File: greeter, Versions: "soon"}}}, Missing, "soon"},
		{Feature{ID: "unbuilt", Build: func(d *Draft) error { d.Page = ""; return errors.New("no") }}, Missing, "no"},
		{shout, OK, ""},
	}
	var features []Feature
	for _, c := range cases {
		features = append(features, c.feature)
	}
	p := install(t)
	result := apply(t, p, with(features...))
	for i, got := range result.Features {
		if want := cases[i]; got.State != want.state || !strings.Contains(got.Detail, want.detail) {
			t.Errorf("%s is %s (%s), want %s (%s)", got.ID, got.State, got.Detail, want.state, want.detail)
		}
	}
	wantFiles(t, freshly(t, with(cases[4].feature, shout)), files(t, p))
	if got := start(t, p); got != "HELLO YOU!" {
		t.Errorf("the server says %q", got)
	}
}

func TestASeamForOtherVersionsIsLeftOut(t *testing.T) {
	both := shout
	both.Seams = append([]Seam{{File: greeter, Versions: ">=2", Edits: []anchor.Edit{{Match: `'hello '`, Replace: `'later '`}}}}, shout.Seams...)
	p := install(t)
	apply(t, p, with(both))
	if got := start(t, p); got != "HELLO YOU!" {
		t.Errorf("the server says %q", got)
	}
}

func TestPlanAndDiffWriteNothing(t *testing.T) {
	p := install(t)
	plan, err := p.Plan(t.Context(), with(tab, themed("b{}")))
	must(t, err)
	var diff strings.Builder
	must(t, plan.WriteDiff(&diff))
	for _, want := range []string{
		`+ const[a,$b]=R.useState(__kit_tab.first("projects"));`,
		`+    <script type="importmap">{"imports":{"/assets/index-abc.js":"/assets/kit-`,
		`href="/ide-theme.css?v=`,
	} {
		if !strings.Contains(diff.String(), want) {
			t.Errorf("the diff lacks %s:\n%s", want, &diff)
		}
	}
	wantFiles(t, stock, files(t, p))
}

func TestNoFrontendKeepsTheServerHalves(t *testing.T) {
	p := install(t)
	needsTab := shout
	needsTab.Needs = []string{"tab"}
	options := with(tab, needsTab)
	options.NoFrontend = true
	result := apply(t, p, options)
	if result.Features[0].State != Off || start(t, p) != "HELLO YOU!" || files(t, p)[pageFile] != stock[pageFile] {
		t.Errorf("got %+v, and the page:\n%s", result, files(t, p)[pageFile])
	}
}

func TestOpenRefusesOtherFolders(t *testing.T) {
	p := &Package{Dir: t.TempDir()}
	if _, err := Open(p.Dir); !errors.Is(err, ErrNotInstalled) {
		t.Errorf("an empty folder: %v", err)
	}
	put(t, p, map[string]string{manifestFile: `{"name":"other"}`})
	if _, err := Open(p.Dir); err == nil || errors.Is(err, ErrNotInstalled) {
		t.Errorf("another package: %v", err)
	}
}
