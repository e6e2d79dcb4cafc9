package tab

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/textfile"
	"github.com/cloudcli-kit/cloudcli-kit/litellm/page"
)

// Files are the page and the JSON beside it.
type Files struct{ Page, JSON string }

// PluginDir is the Cost tab's folder. CloudCLI serves it only to someone who is logged in.
func PluginDir(s *settings.Settings) string {
	return filepath.Join(s.Home(), ".claude-code-ui", "plugins", "cost")
}

// PluginFiles are the ones that the tab and the chip read.
func PluginFiles(s *settings.Settings) Files {
	return Files{filepath.Join(PluginDir(s), "cost.html"), filepath.Join(PluginDir(s), "cost.json")}
}

// ChooseFiles puts the page at out, else at CLOUDCLI_COST_OUT, else in the plugin's folder.
func ChooseFiles(s *settings.Settings, out string) (Files, error) {
	path := s.Path("CLOUDCLI_COST_OUT", PluginFiles(s).Page)
	if out != "" {
		path = s.Expand(out)
	}
	extension := filepath.Ext(path)
	if !strings.EqualFold(extension, ".html") && !strings.EqualFold(extension, ".htm") {
		return Files{}, fmt.Errorf("the page's name must end in .html, and %s does not", path)
	}
	return Files{path, strings.TrimSuffix(path, extension) + ".json"}, nil
}

// Read returns the last document that was written.
func (f Files) Read() (*Document, error) {
	info, err := os.Stat(f.Page)
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(f.JSON)
	if err != nil {
		return nil, err
	}
	doc := &Document{written: info.ModTime()}
	if err := json.Unmarshal(data, doc); err != nil {
		return nil, fmt.Errorf("%s: %w", f.JSON, err)
	}
	return doc, nil
}

func (f Files) write(p page.Page, doc *Document) error {
	var html bytes.Buffer
	if err := p.Write(&html); err != nil {
		return err
	}
	data, err := json.Marshal(doc)
	if err != nil {
		return err
	}
	if err := textfile.WritePrivate(f.Page, html.Bytes()); err != nil {
		return fmt.Errorf("write %s: %w", f.Page, err)
	}
	if err := textfile.WritePrivate(f.JSON, append(data, '\n')); err != nil {
		return fmt.Errorf("write %s: %w", f.JSON, err)
	}
	return nil
}
