package format1

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"

	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

// ReadExport reads the sessions that follow an export's header, and gives the text after them.
// They have no checksums, so it takes all or nothing.
func ReadExport(text []byte, count int) (sessions []transcript.Session, rest []byte, err error) {
	values := json.NewDecoder(bytes.NewReader(text))
	for n := 1; n <= count; n++ {
		session := transcript.Session{Agent: transcript.Claude.Name}
		if err := values.Decode(&session); err == io.EOF || err == io.ErrUnexpectedEOF {
			return nil, nil, fmt.Errorf("the export ends at session %d of %d", n, count)
		} else if err != nil {
			return nil, nil, fmt.Errorf("session %d of the export is damaged", n)
		}
		sessions = append(sessions, session)
	}
	return sessions, text[values.InputOffset():], nil
}
