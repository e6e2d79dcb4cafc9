package launcher

import (
	"bytes"
	"os"
	"path/filepath"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
)

const patcherName = "cloudcli-patch"

// BinDirOf is the folder that patches made by the executable self should name. That is the install's
// whenever it has the same build. Otherwise the copy that "go install" leaves, or the same
// file reached through a link, would patch differently, and the running server's features would go idle.
func BinDirOf(s *settings.Settings, self string) string {
	record, _ := os.ReadFile(s.InstallRecord())
	if dir := gjson.GetBytes(record, "binDir").Str; dir != "" && sameContents(self, filepath.Join(dir, patcherName)) {
		return dir
	}
	return filepath.Dir(self)
}

func sameContents(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA != nil || errB != nil || infoA.Size() != infoB.Size() {
		return false
	}
	if os.SameFile(infoA, infoB) {
		return true
	}
	dataA, errA := os.ReadFile(a)
	dataB, errB := os.ReadFile(b)
	return errA == nil && errB == nil && bytes.Equal(dataA, dataB)
}
