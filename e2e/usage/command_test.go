package usage

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/testing/gittest"
	rows "github.com/cloudcli-kit/cloudcli-kit/internal/testing/transcripttest"
)

func TestWrongInputIsRefusedWithItsCause(t *testing.T) {
	home := newHome(t)
	home.Write(t, "text", "not JSON")
	for args, cause := range map[string]string{
		"-z Mars/Olympus":              "IANA name",
		"--since 12/10/2026":           "YYYY-MM-DD",
		"-s 20261210 -u 20261209":      "--since is after --until",
		"--last 2 --since 20261210":    "last since",
		"weekly -w someday":            "sunday, monday",
		"blocks -n 0":                  "--session-length",
		"blocks -t lots":               "--token-limit",
		"dialy":                        "unknown command",
		"turns nope":                   "no session",
		`import "$HOME/text"`:          "nothing was imported",
		`--config "$HOME/text"`:        "not a JSON object",
		`statusline < "$HOME/text"`:    "not the JSON",
		"statusline --cost-source tea": "auto, ccusage",
	} {
		if result := home.Run(t, "sh", "-c", command+" "+args); result.Code != 2 || result.Stdout != "" || !strings.Contains(result.Stderr, cause) {
			t.Errorf("%s: %+v", args, result)
		}
	}
	if daily := report(t, home); daily.Get("daily").Raw != "[]" {
		t.Errorf("with no transcripts: %s", daily)
	}
	home.Env["CLAUDE_CONFIG_DIR"] = "~/mistyped"
	if result := home.Run(t, command); result.Code != 1 || !strings.Contains(result.Stderr, "mistyped, which is not a folder") {
		t.Errorf("%+v", result)
	}
}

func TestAPriceAddedLaterCorrectsHistory(t *testing.T) {
	home := newHome(t)
	rows.Append(t, home.Path(".claude/projects/-home-dev-shop/one.jsonl"), rows.Reply{Model: "glm-9", Output: 1e6}, "torn\n")
	result := home.Run(t, command, "--json")
	wantText(t, result.Stdout, `"unpricedModels"`, `"missingPricing": true`, `"outputTokens": 1000000`)
	wantText(t, result.Stderr, "no price for glm-9", "models.json", "damaged lines skipped, which may have held calls: 1")

	must(t, os.RemoveAll(home.Path(".claude")))
	home.Write(t, ".config/cloudcli/models.json", `{"glm-9": {"prices": [{"input": 1, "output": 3, "cacheRead": 0.5}]}}`)
	if result := home.Run(t, command, "--csv"); result.Stderr != "" || !strings.HasSuffix(result.Stdout, ",3.000000\n") {
		t.Errorf("%+v", result)
	}
}

func TestADamagedLedgerIsMentionedUntilItIsMoved(t *testing.T) {
	home := newHome(t)
	rows.Append(t, home.Path(".claude/projects/-home-dev-shop/one.jsonl"), rows.Reply{Output: 1e6})
	home.MustRun(t, command, "record")
	home.Write(t, ledgerDir+"/claude.jsonl", "scribbled over")
	wantText(t, home.MustRun(t, "sh", "-c", "echo {} | "+command+" statusline"), "⚠ run cloudcli-usage")
	result := home.Run(t, command)
	wantText(t, result.Stdout, "$25.00")
	wantText(t, result.Stderr, "old calls may be missing", "usage.db.damaged-")
}

func TestFoldersAndWorktrees(t *testing.T) {
	home := newHome(t)
	repository := gittest.Init(t, home.Path("shop"))
	checkout := gittest.Add(t, repository, home.Path("elsewhere"), "fix")
	rows.Append(t, home.Path(".claude/projects/a/a.jsonl"), rows.Reply{Session: "a", Directory: repository, Output: 1})
	rows.Append(t, home.Path(".config/claude/projects/b/b.jsonl"), rows.Reply{Session: "b", Directory: checkout, Output: 20})
	rows.Append(t, home.Path("work/projects/c/c.jsonl"), rows.Reply{Session: "c", After: time.Hour, Output: 300})

	if projects := report(t, home, "projects"); projects.Get("projects.#").Int() != 1 || projects.Get("projects.0.outputTokens").Int() != 21 {
		t.Errorf("%s", projects)
	}
	for dirs, want := range map[string]int64{"~/work": 300, "~/work/projects/ , ~/.claude": 301} {
		home.Env["CLAUDE_CONFIG_DIR"] = dirs
		if got := report(t, home).Get("totals.outputTokens").Int(); got != want {
			t.Errorf("%s: output %d, want %d", dirs, got, want)
		}
	}
}

func TestWhatRunsAfterEveryReplyDoesNotStartSQLite(t *testing.T) {
	home := newHome(t)
	home.Install(t, "cloudcli-panel")
	home.Env["GODEBUG"] = "inittrace=1"
	for _, program := range []string{command, "cloudcli-panel"} {
		trace := home.Run(t, program, "--version").Stderr
		wantText(t, trace, "transcript/ledger")
		for _, match := range regexp.MustCompile(`init (\S*(?:sqlite|libc|wazero)\S*) .* (\d+) bytes`).FindAllStringSubmatch(trace, -1) {
			if len(match[2]) > len("9999") {
				t.Errorf("%s allocates %s bytes whenever %s starts", match[1], match[2], program)
			}
		}
	}
}
