package anchor

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func patched(src string, patches ...Patch) (string, error) {
	var all []Splice
	for _, p := range patches {
		splices, err := p.Locate([]byte(src))
		if err != nil {
			return "", err
		}
		all = append(all, splices...)
	}
	out, err := Apply([]byte(src), all)
	return string(out), err
}

func one(edit Edit) Patch { return Patch{ID: "p", Edits: []Edit{edit}} }

func TestFind(t *testing.T) {
	for _, c := range []struct {
		pattern, src string
		want         map[string]string // nil: no match
	}{
		{`«r».useState("a")`, `x=$e.useState("a")`, map[string]string{"r": "$e"}},
		{`«r».useState("a")`, "x = é$ .useState(\n'a' )", map[string]string{"r": "é$"}},
		{`«r».useState("a")`, `r.useStates("a");r.useState("ab")`, nil},
		{`State("a")`, `useState("a")`, nil},
		{`«a».x=«a»`, `p.x=q;r.x=r`, map[string]string{"a": "r"}},
		{`«a».x=«a»`, `p.x=pq`, nil},
		{`«_».x=«_»`, `p.x=q`, map[string]string{}},
		{`«f»(ok)`, `if(ok);1(ok)`, nil},
		{`f(«a…»,«b...»)`, `f(g(1,2),[3,4],5)`, map[string]string{"a": "g(1,2)", "b": "[3,4],5"}},
		{`f(«a…»)`, `f()`, map[string]string{"a": ""}},
		{`f(«…»,last)`, `f(1),last)`, nil},
		{`f(«…»)`, `f([)]`, nil},
		{`true,false,flag(!0,!1)`, `return!0,false,flag(true,!1)`, map[string]string{}},
		{`flag(!0)`, `flag(!1);flag(truer);flag(!00)`, nil},
		{`f("",«a»)`, `f("",b)`, map[string]string{"a": "b"}},
	} {
		pattern, err := Compile(c.pattern)
		if err != nil {
			t.Fatal(err)
		}
		m, _ := pattern.Find([]byte(c.src))
		if diff := cmp.Diff(c.want, m.Names); diff != "" {
			t.Errorf("%s in %s:\n%s", c.pattern, c.src, diff)
		}
	}
}

func TestRunsIgnoreBracketsThatAreNotCode(t *testing.T) {
	for _, body := range []string{
		`"}"`, `'\'}'`, "`}${{a:`}${'}'}`}}\\`}`", "/* } */1", "// }\n1",
		`x=/}/`, `x=/[/}]\/}/g`, `return/}/.test(x)`, `if(x)/}/.test(x)`, `{}/}/.test(x)`, `f(.../}/.exec(x))`,
		`a/b;"/}"`, `f(a)/2;"/}"`, `a[0]/2;"/}"`, `a++/2;"/}"`, `a.return/2;"/}"`, `/a//2;"/}"`, `a/* c *//2;"/}"`, `a.if(b)/2;"/}"`,
	} {
		got, err := patched("function f(){"+body+"}function g(){}", one(Edit{Match: `function f(){⟦«…»⟧}`, Replace: "X"}))
		if want := "function f(){X}function g(){}"; got != want {
			t.Errorf("%s: got %q, %v", body, got, err)
		}
	}
}

func TestNamesAreBoundAcrossSites(t *testing.T) {
	src := `a.jsx("p");$b.jsx("div");show(a,1);show($b,2)`
	got, err := patched(src, Patch{Names: map[string]string{"kit": "K"}, Edits: []Edit{
		{Match: `«jsx».jsx("div")`},
		{Match: `show(«jsx»,⟦«…»⟧)`, Before: "«kit».f(", After: ",«jsx»,`${$1}`)"},
	}})
	if want := "a.jsx(\"p\");$b.jsx(\"div\");show(a,1);show($b,K.f(2,$b,`${$1}`))"; got != want {
		t.Errorf("got %s, %v", got, err)
	}
	if _, err := patched(src, one(Edit{Match: `"div"`, After: "«typo»"})); err == nil || !strings.Contains(err.Error(), "«typo»") {
		t.Errorf("unbound name: got %v", err)
	}
}

func TestInAndNearNarrowTheSearch(t *testing.T) {
	gap := strings.Repeat(";", Reach)
	src := "function a(){go()}" + gap + "function b(){go();'mark'}"
	for _, edit := range []Edit{{In: `function b(){⟦«…»⟧}`}, {Near: "mark"}} {
		edit.Match, edit.Replace = "go", "stop"
		if got, err := patched(src, one(edit)); got != "function a(){go()}"+gap+"function b(){stop();'mark'}" {
			t.Errorf("%+v: %v", edit, err)
		}
	}
	if _, err := patched(src, one(Edit{Near: "absent", Match: "go"})); err == nil {
		t.Error("a Near that is absent passed")
	}
}

func TestAMissShowsTheNearestText(t *testing.T) {
	filler := strings.Repeat("r.useState(0);", 50)
	for pattern, want := range map[string]string{
		`[«a»,«b»]=«r».useState("projects")`: `[m,s]=r.useState("repos")`,
		`.useState("archive")`:               `r.useState(()=>"archive")`,
		`"Error loading files:"`:             `"Error loading a file"`,
	} {
		_, err := patched(filler+`[m,s]=r.useState("repos");`+filler+`log("Error loading a file");`+filler+`r.useState(()=>"archive")`, one(Edit{Match: pattern}))
		miss, ok := errors.AsType[*MissError](err)
		if !ok || miss.Count != 0 || !strings.Contains(miss.Error(), want) {
			t.Errorf("%s: got %v", pattern, err)
		}
	}
}

func TestASecondMatchIsAFailure(t *testing.T) {
	_, err := patched(`go(a);go(b)`, one(Edit{Match: `go(«x»)`, Replace: "1"}))
	if miss, ok := errors.AsType[*MissError](err); !ok || miss.Count != 2 || miss.Places[1].Offset != 6 {
		t.Errorf("got %v", err)
	}
}

func TestSplicesNestOrAreRefused(t *testing.T) {
	wrap := func(match, name string) Patch { return one(Edit{Match: match, Before: name + "(", After: ")"}) }
	replace := func(match string) Patch { return one(Edit{Match: match, Replace: "X"}) }
	for _, c := range []struct {
		want    string // empty: refused
		patches []Patch
	}{
		{"g(f(a+b))+c", []Patch{wrap("a+b", "f"), wrap("a+b", "g")}},
		{"g(f(a)+b)+c", []Patch{wrap("a+b", "g"), wrap("a", "f")}},
		{"f(X)+c", []Patch{replace("a+b"), wrap("a+b", "f")}},
		{"f()g()X+c", []Patch{replace("a+b"), wrap("⟦⟧a", "f"), wrap("⟦⟧a", "g")}},
		{"Xf()+b+c", []Patch{wrap("a⟦⟧", "f"), replace("a")}},
		{"", []Patch{replace("a+b"), replace("a+b")}},
		{"", []Patch{replace("a+b"), wrap("b", "f")}},
		{"", []Patch{wrap("a+b", "f"), wrap("b+c", "g")}},
	} {
		got, err := patched("a+b+c", c.patches...)
		if _, refused := errors.AsType[*OverlapError](err); got != c.want || refused != (c.want == "") {
			t.Errorf("got %q, %v; want %q", got, err, c.want)
		}
	}
}

func TestAnOutlineKeepsWhatIsEditedAndWhatIsNamed(t *testing.T) {
	src := []byte(`import{a}from"a";const{b}=a,c={d:"}"},e=()=>{f()};function g(){go()}function h(){/}/}export{c}`)
	splices, _ := one(Edit{Match: "go()", After: ")"}).Locate(src)
	got, err := Outline(src, splices)
	if want := `import{a}from"a";const{b}=a,c={},e=()=>{};function g(){go())}function h(){}export{c}`; string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestBadPatternsAreRefused(t *testing.T) {
	for _, source := range []string{"", "«a»", "«…»x", "x«…»", "x«a", "x«a b»", "x«»", "⟧x⟦", "⟦x", strings.Repeat("x", maxPatternSize+1)} {
		if _, err := Compile(source); err == nil {
			t.Errorf("%.20q compiled", source)
		}
	}
}

func TestQuadraticSearchesAreCutShort(t *testing.T) {
	for source, src := range map[string]string{
		"a«…»absent":       strings.Repeat("a;", 100_000),
		"f«…»a«…»a«…»none": "f;" + strings.Repeat("a;", 100_000),
		"a«…»;":            strings.Repeat("a(", 100_000),
	} {
		pattern, _ := Compile(source)
		if _, err := pattern.FindAll([]byte(src)); !errors.Is(err, ErrTooGeneral) {
			t.Errorf("%s: got %v", source, err)
		}
	}
}

func TestRenamingIdentifiersChangesNoOutcome(t *testing.T) {
	const before, after = `const[%[1]s,%[2]s]=%[3]s.useState("a");%[2]s(%[1]s)`, `const[%[1]s,%[2]s]=%[3]s.useState("a");%[2]s(hook(%[1]s,%[3]s))`
	patch := Patch{Edits: []Edit{
		{Match: `[«value»,«set»]=«react».useState("a")`},
		{Match: `;«set»(⟦«value»⟧)`, Before: "hook(", After: ",«react»)"},
	}}
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var names []any
		for i := range 3 {
			names = append(names, fmt.Sprintf("%c%c%d", "$_aZ"[random.IntN(4)], "$_q0"[random.IntN(4)], i))
		}
		if got, err := patched(fmt.Sprintf(before, names...), patch); got != fmt.Sprintf(after, names...) {
			t.Fatalf("%v: got %s, %v", names, got, err)
		}
	}
}

func FuzzPatch(f *testing.F) {
	f.Add(`f(⟦«a…»⟧,«b»)`, "", "", "f(`${/)/}`/* ) */,$b)")
	f.Add(`[«a»,«a»]="x"⟦⟧`, "", "", `[p,q]='x';[p,p]="x"`)
	f.Add(`on:⟦true⟧,name:""`, `function g(«…»){⟦«…»⟧}`, "name", `function g(a=/}/){return{on:!0,name:''}}`)
	f.Add(`if(«c…»)⟦«…»⟧;«_»++`, "", "++", "if(a/2)/;/.test(b)// ;\n;i++")
	f.Fuzz(func(t *testing.T, pattern, in, near, src string) {
		if got, want := index([]byte(src), near), strings.Index(src, near); got != want {
			t.Errorf("index is %d, want %d", got, want)
		}
		got, err := patched(src, one(Edit{Match: pattern, In: in, Near: near, Before: "\x00<", After: "\x00>"}))
		if err != nil || strings.Contains(src, "\x00") {
			return
		}
		if strings.NewReplacer("\x00<", "", "\x00>", "").Replace(got) != src || len(got) != len(src)+4 {
			t.Errorf("wrapping changed the source: %q", got)
		}
	})
}
