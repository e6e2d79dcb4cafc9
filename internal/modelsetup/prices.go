package modelsetup

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/httpclient"
	"github.com/cloudcli-kit/cloudcli-kit/internal/jsonfile"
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
	text, err := jsonfile.Read(path)
	if err != nil {
		return err
	}
	keys := map[string]string{}
	for key := range gjson.ParseBytes(text).Map() {
		keys[models.Canonical(key)] = key
	}
	for _, model := range imported {
		if key, ok := keys[model.ID]; ok {
			text, err = sjson.SetBytes(text, keyPath(key)+".prices.-1", model.Correction.Prices[0])
		} else {
			text, err = sjson.SetBytes(text, keyPath(model.ID), model.Correction)
		}
		if err != nil {
			return err
		}
	}
	if _, err := models.Parse(text); err != nil {
		return fmt.Errorf("the import would spoil %s, which is left as it was: %w", path, err)
	}
	return jsonfile.Write(path, text)
}

// keyPath is an sjson path for one key of an object.
func keyPath(key string) string { return strings.ReplaceAll(gjson.Escape(key), ":", `\:`) }
