package modelsetup

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/textfile"
)

// cacheFile is named by a hash of the question, as a gateway's URL can hold a secret.
func (st *Setup) cacheFile(kind, question string) string {
	return filepath.Join(st.settings.CacheDir(), "models", fmt.Sprintf("%s-%.8x.json", kind, sha256.Sum256([]byte(question))))
}

// readCache is the zero value when the file is absent or damaged.
func readCache[T any](path string) T {
	var value, none T
	data, err := os.ReadFile(path)
	if err != nil || json.Unmarshal(data, &value) != nil {
		return none
	}
	return value
}

func writeCache(path string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return textfile.WritePrivate(path, data)
}
