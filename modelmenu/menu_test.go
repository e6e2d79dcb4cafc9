package modelmenu_test

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/cloudcli-kit/cloudcli-kit/modelmenu"
	"github.com/cloudcli-kit/cloudcli-kit/modelmenu/models"
)

type set = map[string]string

var (
	today  = time.Date(2027, 1, 2, 0, 0, 0, 0, time.UTC)
	latest = modelmenu.Aliases{
		"default": "claude-opus-5-6", "best": "claude-opus-5-6", "opus": "claude-opus-5-6",
		"fable": "claude-fable-5-2", "sonnet": "claude-sonnet-5-6", "haiku": "claude-haiku-5-5",
	}
)

func env(vars set) func(string) string { return func(key string) string { return vars[key] } }

func TestPinsAndDrops(t *testing.T) {
	team := []string{"claude-opus-4-8", "aws/claude-opus-5", "us.anthropic.claude-opus-5-v1:0", "claude-sonnet-4-6", "gpt-6"}
	teamPins := set{"opus": "aws/claude-opus-5", "sonnet": "claude-sonnet-4-6"}
	table, err := models.New(models.Corrections{"claude-fable-5-1": {Spellings: []string{"team-smart"}}})
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		plan       modelmenu.Plan
		pins, sent set
		dropped    []string
	}{
		"no gateway":       {plan: modelmenu.Plan{Served: team}},
		"no list yet":      {plan: modelmenu.Plan{BehindGateway: true}, dropped: []string{"best", "fable"}},
		"no Claude listed": {plan: modelmenu.Plan{BehindGateway: true, Served: []string{"glm-5"}}, dropped: []string{"best", "fable"}},
		"a wildcard":       {plan: modelmenu.Plan{BehindGateway: true, Served: []string{"claude-*", "claude-opus-4"}}},
		"the newest served": {
			plan: modelmenu.Plan{BehindGateway: true, Served: team},
			pins: teamPins, dropped: []string{"best", "fable", "haiku"},
		},
		"versions are numbers": {
			plan: modelmenu.Plan{BehindGateway: true, Served: []string{"claude-opus-5-10", "claude-opus-5-9"}, Drop: []string{}},
			pins: set{"opus": "claude-opus-5-10"},
		},
		"no Opus, and a gateway's own name": {
			plan: modelmenu.Plan{BehindGateway: true, Served: []string{"claude-sonnet-5", "team-smart"}},
			pins: set{"sonnet": "claude-sonnet-5", "fable": "team-smart"}, sent: set{"default": "sonnet", "best": "sonnet"},
			dropped: []string{"opus", "opus[1m]", "haiku", "opusplan"},
		},
		"the user's own pins": {
			plan: modelmenu.Plan{BehindGateway: true, Served: team, Getenv: env(set{"ANTHROPIC_DEFAULT_OPUS_MODEL": "mine", "ANTHROPIC_DEFAULT_HAIKU_MODEL": "small"})},
			pins: set{"opus": "mine", "sonnet": "claude-sonnet-4-6", "haiku": "small"}, dropped: []string{"best", "fable"},
		},
		"a forced Opus": {
			plan: modelmenu.Plan{Opus: "claude-opus-4-8", Getenv: env(set{"ANTHROPIC_DEFAULT_OPUS_MODEL": "mine"})},
			pins: set{"opus": "claude-opus-4-8"},
		},
		"no pins": {
			plan:    modelmenu.Plan{BehindGateway: true, Served: team, NoPins: true},
			dropped: []string{"best", "fable", "haiku"},
		},
		"a chosen drop": {
			plan: modelmenu.Plan{BehindGateway: true, Served: team, Drop: []string{"opusplan"}},
			pins: teamPins, dropped: []string{"opusplan"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			c.plan.Table = table
			pins, sent := set{}, set{}
			for _, pin := range c.plan.Pins() {
				pins[pin.Family] = pin.Model
			}
			var dropped []string
			for _, entry := range c.plan.Menu(latest) {
				if entry.Dropped != "" {
					dropped = append(dropped, entry.Value)
				}
				if entry.Send != "" {
					sent[entry.Value] = entry.Send
				}
			}
			if diff := cmp.Diff([]any{c.pins, c.sent, c.dropped}, []any{pins, sent, dropped}, cmpopts.EquateEmpty()); diff != "" {
				t.Errorf("pins, aliases sent, dropped (-want +got):\n%s", diff)
			}
		})
	}
}

func TestDescriptions(t *testing.T) {
	for _, c := range []struct {
		vars        set
		resolved    modelmenu.Aliases
		alias, want string
	}{
		{nil, latest, "opus", "Opus 5.6, 1M context. For complex, everyday work. $4/$20 per Mtok."},
		{nil, latest, "haiku", "Haiku 5.5, 1M context. Fastest, for quick answers. $0.10/$0.50 per Mtok, $0.50/$2.50 above 100K."},
		{nil, latest, "opusplan", "Sonnet 5.6, 1M context. Plans with Opus 5.6 ($4/$20 per Mtok). $2/$10 per Mtok."},
		{nil, nil, "opus", "For complex, everyday work."},
		{nil, modelmenu.Aliases{"opus": "claude-opus-6"}, "opus", "Opus 6. For complex, everyday work. Price unknown."},
		{set{"CLAUDE_CODE_DISABLE_1M_CONTEXT": "1"}, latest, "default", "Opus 5.6, 200K context. Your account's default. $4/$20 per Mtok."},
		{set{"ANTHROPIC_DEFAULT_SONNET_MODEL": "claude-sonnet-4-6"}, latest, "sonnet", "Sonnet 4.6, 200K context. Efficient for routine work. $3/$15 per Mtok."},
		{set{"ANTHROPIC_DEFAULT_SONNET_MODEL": "claude-sonnet-4-6"}, latest, "sonnet[1m]", "Sonnet 4.6, 1M context. Routine work in long sessions. $3/$15 per Mtok."},
	} {
		got := set{}
		for _, entry := range (modelmenu.Plan{Table: models.Builtin(), Now: today, Getenv: env(c.vars)}).Menu(c.resolved) {
			got[entry.Value] = entry.Description
		}
		if got[c.alias] != c.want {
			t.Errorf("%s:\n got %q\nwant %q", c.alias, got[c.alias], c.want)
		}
	}
}

func TestAPlanWithNoDayHasTodaysPrices(t *testing.T) {
	table, err := models.Parse([]byte(`{"claude-opus-5-6": {"prices": [{"from": "2020-01-01", "input": 3, "output": 9}]}}`))
	if err != nil {
		t.Fatal(err)
	}
	want := modelmenu.Plan{Table: table, Now: time.Now()}.Menu(latest)
	if diff := cmp.Diff(want, modelmenu.Plan{Table: table}.Menu(latest)); diff != "" {
		t.Error(diff)
	}
}
