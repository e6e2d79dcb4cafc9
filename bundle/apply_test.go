package bundle

import (
	"errors"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/anchor"
)

func TestApplyingTwiceRunsNothingAndRestoreGivesBackUpstream(t *testing.T) {
	p := install(t)
	runs := p.path("node_modules/runs")
	put(t, p, map[string]string{"node_modules/bcrypt.js": `require("fs").appendFileSync(__dirname + "/runs", "x")`})
	options := with(shout, tab, themed("b{}"))
	first, patched := apply(t, p, options), files(t, p)
	second := apply(t, p, options)
	if !first.Changed || second.Changed || len(second.Features) != 3 || patched["node_modules/runs"] != "x" {
		t.Errorf("first %+v, second %+v", first, second)
	}
	wantFiles(t, patched, files(t, p))

	must(t, p.Restore(t.Context()))
	must(t, os.Remove(runs))
	put(t, p, map[string]string{"node_modules/bcrypt.js": ""})
	wantFiles(t, stock, files(t, p))
	if p.exists(workDir) {
		t.Error("the work folder is left")
	}
}

func TestAFeatureTurnedOffLeavesOnlyTheCopiesAnOpenTabMayNeed(t *testing.T) {
	p := install(t)
	other := tab
	other.ID = "other"
	apply(t, p, with(shout, other))
	oldest := p.copiesNamedIn(pageFile)
	apply(t, p, with(shout, tab, themed("b{}")))
	previous := append(p.copiesNamedIn(pageFile), p.copiesNamedIn(ServerMain)...)

	off := shout
	off.Off = "X=0"
	apply(t, p, with(off, tab))
	want, got := freshly(t, with(tab)), files(t, p)
	for _, name := range previous {
		if !p.exists(assetsDir+"/"+name) && !p.exists(serverDir+"/"+name) {
			t.Errorf("%s is pruned too soon (the oldest were %v)", name, oldest)
		}
		maps.DeleteFunc(got, func(file, _ string) bool { return strings.Contains(file, name) && want[file] == "" })
	}
	wantFiles(t, want, got)
}

func TestAnyChangeIsNoticed(t *testing.T) {
	options := with(shout, themed("b{}"))
	upgraded := "const mark = '?';\nexport function greet(name) { return 'hi ' + name; }\n"
	p := install(t)
	apply(t, p, options)

	must(t, os.Remove(p.path(p.glob(serverCopies + "/lib/upper.js")[0])))
	apply(t, p, options)
	start(t, p)

	apply(t, p, with(shout, themed("i{}")))
	if got := files(t, p)["dist/ide-theme.css"]; got != "i{}" {
		t.Errorf("the stylesheet is %q", got)
	}

	// An upgrade that is unpacked over the package leaves the old originals beside its files.
	put(t, p, stock)
	put(t, p, map[string]string{greeter: upgraded})
	apply(t, p, options)
	if got := start(t, p); got != "HI YOU?" {
		t.Errorf("after an upgrade the server says %q", got)
	}
	must(t, p.Restore(t.Context()))
	if got := files(t, p)[greeter]; got != upgraded {
		t.Errorf("restored %q", got)
	}
}

// applyCutShort lets only the first few renames succeed, and reports whether there were more.
func applyCutShort(t *testing.T, p *Package, options Options, renames int) bool {
	t.Helper()
	defer func() { rename = os.Rename }()
	cut := errors.New("cut")
	rename = func(from, to string) error {
		if renames--; renames < 0 {
			return cut
		}
		return os.Rename(from, to)
	}
	_, err := p.Apply(t.Context(), options)
	if !errors.Is(err, cut) {
		must(t, err)
	}
	return err != nil
}

func TestAWriteCutShortAtAnyStepStillStarts(t *testing.T) {
	for step := 0; ; step++ {
		p := install(t)
		apply(t, p, with(tab, Feature{ID: "env", Env: map[string]string{"A": "1"}}))
		if !applyCutShort(t, p, with(shout, themed("b{}")), step) {
			if step < 10 {
				t.Fatalf("only %d steps were tried", step)
			}
			return
		}
		switched := slices.Equal(p.copiesNamedIn(greeter), p.copiesNamedIn(ServerMain))
		if got := start(t, p); strings.HasSuffix(got, "HELLO YOU!") != switched {
			t.Fatalf("step %d: all server files switched: %v, and the server says %q", step, switched, got)
		}
		if step%2 == 0 {
			apply(t, p, with(shout))
			if got := start(t, p); got != "HELLO YOU!" {
				t.Fatalf("step %d: the next start says %q", step, got)
			}
		}
		must(t, p.Restore(t.Context()))
		wantFiles(t, stock, files(t, p))
	}
}

func TestLaunchersAtOnceTakeTurns(t *testing.T) {
	p := install(t)
	var launchers sync.WaitGroup
	for _, options := range []Options{with(shout), with(tab), with(shout, tab), with(shout)} {
		launchers.Go(func() {
			if _, err := p.Apply(t.Context(), options); err != nil {
				t.Error(err)
			}
		})
	}
	launchers.Wait()
	start(t, p)
	must(t, p.Restore(t.Context()))
	wantFiles(t, stock, files(t, p))
}

// shellPatched is an install as the shell launcher leaves it.
func shellPatched(t *testing.T) *Package {
	p := install(t)
	const entryCopy = "ide-0123456789abcdef0123456789abcdef.js"
	page := strings.NewReplacer(
		"index-abc.js", entryCopy,
		"  </head>", "    <link rel=\"stylesheet\" href=\"/ide-theme.css?v=1a\">\n<script src=\"/ide-recent.js?v=2\" defer></script>  </head>",
	).Replace(stock[pageFile])
	put(t, p, map[string]string{
		pageFile: page, greeter: "// [KIT]\nexport const greet = () => 'old';", greeter + origSuffix: stock[greeter],
		assetsDir + "/" + entryCopy: "", "dist/ide-recent.js": "", "dist/ide-theme.css": "",
		"dist/cost.html": "", "dist/cost.json": "",
	})
	return p
}

func TestTheShellLaunchersWorkIsTakenOver(t *testing.T) {
	want := freshly(t, with(shout, tab))
	for _, keptItsPage := range []bool{false, true} {
		p := shellPatched(t)
		if keptItsPage {
			put(t, p, map[string]string{pageFile + origSuffix: stock[pageFile]})
		}
		apply(t, p, with(shout, tab))
		wantFiles(t, want, files(t, p))
	}
}

func TestATakeoverCutShortLosesNoOriginal(t *testing.T) {
	for step := range 3 {
		p := shellPatched(t)
		if !applyCutShort(t, p, with(shout), step) {
			t.Fatalf("there is no step %d", step)
		}
		start(t, p)
		must(t, p.Restore(t.Context()))
		wantFiles(t, stock, files(t, p))
	}
}

func TestNativeModulesMustReallyOpen(t *testing.T) {
	p := install(t)
	put(t, p, map[string]string{
		"node_modules/better-sqlite3/index.js": `module.exports = class { constructor() { throw new Error("wrong\nABI") } }`,
		"node_modules/bcrypt.js":               `process.kill(process.pid, "SIGKILL")`,
	})
	for range 2 { // a failure is never remembered as a success
		result := apply(t, p, with(shout, editing("torn", Entry, anchor.Edit{Match: `"projects"`, After: "("})))
		if missing := result.In(Missing); len(missing) != 1 || missing[0].ID != "torn" {
			t.Errorf("after the crash, the syntax check gave %+v", missing)
		}
		got := result.Broken
		if len(got) != 2 || got[0] != (BrokenModule{"better-sqlite3", "Error: wrong ABI"}) || !strings.Contains(got[1].Reason, "crashes Node") {
			t.Errorf("got %+v", got)
		}
	}
}
