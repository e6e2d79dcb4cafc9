package modelsetup

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/httpclient"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/jsonedit"
	"github.com/cloudcli-kit/cloudcli-kit/modelmenu"
	"github.com/cloudcli-kit/cloudcli-kit/modelmenu/models"
)

const (
	// PriceFileURL is where LiteLLM publishes its price file.
	PriceFileURL = "https://raw.githubusercontent.com/BerriAI/litellm/main/model_prices_and_context_window.json"
	// MaxPriceFileSize is the largest price file that is read, in bytes.
	MaxPriceFileSize = 32 << 20
)

// DownloadPriceFile fetches a price file.
func DownloadPriceFile(ctx context.Context, rawURL string) ([]byte, error) {
	address, err := httpclient.ParseURL(rawURL)
	if err != nil {
		return nil, err
	}
	req := (&http.Request{Method: http.MethodGet, URL: address, Header: http.Header{}}).WithContext(ctx)
	reply, err := httpclient.Do(httpclient.New(httpclient.Options{}), req, MaxPriceFileSize)
	if err == nil && !reply.OK() {
		err = fmt.Errorf("%s answered %d %s", address.Host, reply.Status, http.StatusText(reply.Status))
	}
	return reply.Body, err
}

// SavePrices adds imported models and prices to a models.json, after what the user has there.
func SavePrices(path string, imported []modelmenu.Imported) error {
	file, err := jsonedit.Open(path)
	if err != nil {
		return err
	}
	keys := map[string]string{}
	for key := range file.Get().Map() {
		keys[models.Canonical(key)] = key
	}
	for _, model := range imported {
		key := cmp.Or(keys[model.ID], model.ID)
		var entry models.Correction
		if err := json.Unmarshal([]byte(cmp.Or(file.Get(key).Raw, "{}")), &entry); err != nil {
			return err
		}
		entry.Window = cmp.Or(entry.Window, model.Correction.Window)
		entry.Prices = append(entry.Prices, model.Correction.Prices...)
		raw, err := json.MarshalIndent(entry, "  ", "  ")
		if err != nil {
			return err
		}
		if err := file.Set(string(raw), key); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return file.Save()
}
