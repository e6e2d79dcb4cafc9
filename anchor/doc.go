// Package anchor finds exactly one place in JavaScript and rewrites it, in a
// way that survives minification. Start with [Patch]: [Patch.Locate] turns its
// edits into splices, and [Apply] makes them. [Compile] gives a bare [Pattern].
//
// A pattern is JavaScript text with holes:
//
//	«name»    one identifier, "$" included, never a reserved word
//	«name…»   the shortest run of code with balanced brackets that lets the rest match
//	«_» «…»   the same two, unnamed ("..." may stand for "…")
//	⟦ ⟧       the part to edit, when it is not the whole match
//
// Every hole of one name must hold the same text. Spacing between tokens is
// free, a string matches with either kind of quote, and true and false match
// !0 and !1. Brackets inside strings, templates, comments and regular
// expressions do not count towards a run's balance.
//
// A search looks for the pattern's most telling literal first, so its cost is
// about that of [bytes.Index]. That literal has to come before the first run.
package anchor
