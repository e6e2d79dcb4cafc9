package transcript

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/cloudcli-kit/cloudcli-kit/transcript/internal/lines"
)

const (
	// Claude Code cuts a longer folder name here and appends a hash of the whole path.
	folderNameLimit = 200
	// That hash is 31 bits in base 36.
	folderHashLimit = 6
	// Where names are limited to 143 bytes (eCryptfs), it cuts here and appends 16 hex digits.
	shortFolderNameLimit, shortFolderHashLength = 126, 16
)

// FolderName is the folder under ~/.claude/projects in which Claude Code keeps
// the transcripts of sessions started in cwd. The name cannot be decoded.
func FolderName(cwd string) string {
	name := dashed(cwd)
	if len(name) <= folderNameLimit {
		return name
	}
	var hash int32
	for _, unit := range utf16.Encode([]rune(cwd)) {
		hash = hash*31 + int32(unit)
	}
	return name[:folderNameLimit] + "-" + strconv.FormatInt(max(int64(hash), -int64(hash)), 36)
}

// dashed counts as JavaScript does, in UTF-16 units: an emoji becomes two dashes.
func dashed(cwd string) string {
	name := make([]byte, 0, len(cwd))
	for _, r := range cwd {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			name = append(name, byte(r))
		} else {
			name = append(name, "--"[:utf16.RuneLen(r)]...)
		}
	}
	return string(name)
}

// encodesTo reports whether folder is Claude Code's name for cwd. A cut name
// that ends in another kind of hash than [FolderName] gives is compared up to the cut.
func encodesTo(cwd, folder string) bool {
	if FolderName(cwd) == folder {
		return true
	}
	cut := strings.LastIndexByte(folder, '-')
	hashLength := len(folder) - cut - 1
	otherHash := cut == folderNameLimit && hashLength > folderHashLimit ||
		cut == shortFolderNameLimit && hashLength == shortFolderHashLength
	name := dashed(cwd)
	return otherHash && len(name) > cut && name[:cut] == folder[:cut]
}

// folderOf is the name of the project folder that holds the transcript at path,
// which may be a subagent's (FOLDER/SESSION/subagents/...).
func folderOf(path string) string {
	if cut := strings.LastIndex(path, "/subagents/"); cut >= 0 {
		path = path[:cut]
	}
	return filepath.Base(filepath.Dir(path))
}

// Directory is the working directory that the transcript at path belongs to:
// its first cwd that encodes to the name of its folder, else its first cwd, else "".
// A session resumed from another machine opens with that machine's rows, so the
// first cwd alone can mislead. Reading stops at the first cwd that agrees.
// A line over [MaxLineSize] before that is an error.
func Directory(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()

	// A scan notes the directory by the same rule, but reads to the end.
	scan := fileScan{Scanner: new(Scanner), file: File{Folder: folderOf(path)}}
	rows := bufio.NewScanner(file)
	rows.Buffer(make([]byte, 32<<10), MaxLineSize)
	for !scan.settled && rows.Scan() {
		line := bytes.TrimPrefix(rows.Bytes(), lines.ByteOrderMark)
		if bytes.Contains(line, []byte(`"cwd"`)) && scan.row.read(line, true) == valid {
			scan.noteDirectory(scan.row.cwd)
		}
	}
	if err := rows.Err(); err != nil {
		return "", fmt.Errorf("find the directory of a transcript: %w", err)
	}
	return scan.Directory, nil
}

func (f *fileScan) noteDirectory(cwd []byte) {
	if f.settled || len(cwd) == 0 || string(cwd) == f.Directory {
		return
	}
	directory := f.name(cwd)
	if f.settled = f.matchesFolder(directory); f.settled || f.Directory == "" {
		f.Directory = directory
	}
}

func (f *fileScan) matchesFolder(directory string) bool {
	place := Place{Folder: f.file.Folder, Directory: directory}
	if place != f.matched && encodesTo(directory, f.file.Folder) {
		f.matched = place
	}
	return place == f.matched
}
