package cli

import "io"

// An indenter writes what [json.Indent] would, for a whole value of compact JSON at a time.
// It is several times as fast, as it checks nothing and holds only a piece of the result.
type indenter struct{ io.Writer }

func (w indenter) Write(text []byte) (int, error) {
	const piece = 32 << 10
	out, lineStart := make([]byte, 0, min(2*len(text), piece+1024)), []byte("\n")
	for i := 0; i < len(text); i++ {
		switch c := text[i]; c {
		case '"':
			start := i
			for i++; text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
			out = append(out, text[start:i+1]...)
		case '{', '[':
			if out = append(out, c); text[i+1] == '}' || text[i+1] == ']' {
				i++
				out = append(out, text[i])
			} else {
				lineStart = append(lineStart, "  "...)
				out = append(out, lineStart...)
			}
		case '}', ']':
			lineStart = lineStart[:len(lineStart)-len("  ")]
			out = append(append(out, lineStart...), c)
		case ',':
			out = append(append(out, c), lineStart...)
		case ':':
			out = append(out, ": "...)
		default:
			out = append(out, c)
		}
		if len(out) >= piece || i == len(text)-1 {
			if _, err := w.Writer.Write(out); err != nil {
				return 0, err
			}
			out = out[:0]
		}
	}
	return len(text), nil
}
