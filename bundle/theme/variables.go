package theme

import (
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"
)

// variables are the custom properties that a stylesheet gives the whole page.
type variables struct{ light, dark map[string]string }

// readVariables skips rules under a condition such as @media, which only a browser can judge.
func readVariables(stylesheet []byte) variables {
	vars := variables{map[string]string{}, map[string]string{}}
	parser := css.NewParser(parse.NewInputBytes(slices.Clone(stylesheet)), false)
	var open [][]string // the selectors of each enclosing block; none for an at-rule
	for {
		switch grammar, _, name := parser.Next(); grammar {
		case css.ErrorGrammar:
			if !parser.HasParseError() {
				return vars
			}
		case css.BeginAtRuleGrammar:
			open = append(open, nil)
		case css.BeginRulesetGrammar:
			open = append(open, strings.Split(strings.ToLower(text(parser.Values())), ","))
		case css.EndRulesetGrammar, css.EndAtRuleGrammar:
			open = open[:max(0, len(open)-1)]
		case css.CustomPropertyGrammar:
			if len(open) == 1 {
				vars.set(open[0], string(name), text(parser.Values()))
			}
		}
	}
}

func (v variables) set(selectors []string, name, value string) {
	for _, selector := range selectors {
		switch strings.TrimSpace(selector) {
		case ":root", "html", ":root:not(.dark)", "html:not(.dark)":
			v.light[name] = value
		case ".dark", ":root.dark", "html.dark":
			v.dark[name] = value
		}
	}
}

func text(tokens []css.Token) string {
	var b strings.Builder
	for _, token := range tokens {
		b.Write(token.Data)
	}
	return b.String()
}

// plain is a value without its comments and priority. When it is only
// var(--other), it is that variable's value in the first scope that has one.
func plain(value string, scopes ...map[string]string) string {
	value = bare(value)
	if inner, ok := strings.CutPrefix(value, "var("); ok {
		name := strings.TrimSpace(strings.TrimSuffix(inner, ")"))
		for _, scope := range scopes {
			if other, ok := scope[name]; ok {
				return bare(other)
			}
		}
	}
	return value
}

func bare(value string) string {
	var b strings.Builder
	for lexer := css.NewLexer(parse.NewInputString(value)); ; {
		switch kind, data := lexer.Next(); {
		case kind == css.ErrorToken, kind == css.DelimToken && data[0] == '!':
			return strings.TrimSpace(b.String())
		case kind != css.CommentToken:
			b.Write(data)
		}
	}
}
