// Package modelsetup joins package modelmenu to this machine: the user's
// settings, Claude Code's settings.json and the cache. Start with [Load].
package modelsetup

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/jsonedit"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/modelmenu"
	"github.com/cloudcli-kit/cloudcli-kit/modelmenu/models"
)

// A Setup is this machine's menu and pins.
type Setup struct {
	Gateway bool `json:"gateway"`
	// Listed is when the gateway last gave its list.
	Listed  time.Time         `json:"listed,omitzero"`
	Entries []modelmenu.Entry `json:"entries"`
	Pins    []modelmenu.Pin   `json:"pins"`
	// Warnings say what could not be read or asked. None of it stops the rest:
	// behind a gateway, a typo in models.json must not cost every turn its pin.
	Warnings []string `json:"warnings,omitempty"`

	settings       *settings.Settings
	claudeSettings gjson.Result
	choices        modelmenu.Plan
}

// Load works the setup out. With cachedOnly it starts no program and makes no request.
func Load(ctx context.Context, s *settings.Settings, cachedOnly bool) *Setup {
	st := &Setup{settings: s}
	if file, err := jsonedit.Open(s.ClaudeSettingsFile()); err != nil {
		st.warn(err)
	} else {
		st.claudeSettings = file.Get()
	}

	table, err := models.Load(s.ModelsFile())
	if err != nil {
		st.warn(fmt.Errorf("%w; using the built-in prices", err))
		table = models.Builtin()
	}
	st.choices = modelmenu.Plan{Table: table, Now: time.Now(), Getenv: st.getenv}
	st.readPin()
	st.readDrop()

	if gateway, ok := modelmenu.FindGateway(st.getenv); ok {
		list := st.servedList(ctx, gateway, cachedOnly)
		st.Gateway, st.Listed = true, list.At
		st.choices.BehindGateway, st.choices.Served = true, list.IDs
	}
	st.Pins = st.choices.Pins()
	st.Entries = st.choices.Menu(st.aliases(ctx, cachedOnly))
	return st
}

// getenv reads a variable as Claude Code sees it: settings.json wins over the environment.
func (st *Setup) getenv(key string) string {
	if value := st.claudeSettings.Get("env." + key); value.Exists() {
		return value.String()
	}
	return st.settings.Get(key)
}

func (st *Setup) readPin() {
	value := strings.TrimSpace(st.settings.Get("CLOUDCLI_MODEL_PIN"))
	id := value
	if m, ok := st.choices.Table.Lookup(value); ok {
		id = m.ID
	}
	switch release, _ := models.ParseID(id); {
	case value == "":
	case strings.EqualFold(value, "none"):
		st.choices.NoPins = true
	case release.Family == "opus":
		st.choices.Opus = value
	default:
		st.warn(fmt.Errorf("CLOUDCLI_MODEL_PIN is %q and is ignored: set it to none or to an Opus id such as claude-opus-5 "+
			"(a gateway's own name must be among the spellings in models.json)", value))
	}
}

func (st *Setup) readDrop() {
	value, ok := st.settings.Lookup("CLOUDCLI_DROP_MODELS")
	if !ok {
		return
	}
	var values []string
	for _, entry := range st.choices.Menu(nil) {
		values = append(values, entry.Value)
	}
	st.choices.Drop = []string{}
	for word := range strings.FieldsFuncSeq(strings.ToLower(value), func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		st.choices.Drop = append(st.choices.Drop, word)
		if word != "none" && !slices.Contains(values, word) {
			st.warn(fmt.Errorf("CLOUDCLI_DROP_MODELS has %q, which is not in the menu: choose from %s", word, strings.Join(values, " ")))
		}
	}
}

func (st *Setup) warn(err error) {
	if err != nil {
		st.Warnings = append(st.Warnings, err.Error())
	}
}
