package bundle

import (
	"fmt"
	"strings"

	"github.com/cloudcli-kit/cloudcli-kit/anchor"
)

// A Wrap sends every call of one of upstream's functions through a hook, as
// hook(next, ...args). Calling next runs upstream's function, and next.scope
// holds what Uses names, with the receiver as self. Several features may wrap
// one function; the one listed last is called first.
//
// If the hook throws, upstream's result stands, and its function runs if it has
// not yet. To fail a call on purpose, throw an error whose "deliberate" is true.
//
// For a function that is an expression, an edit can insert the same thing:
// «kit».around("hook", fn, () => ({ ...scope })).
type Wrap struct {
	Function string   // a declared function's name, or Class.method
	Hook     string   // an export of the feature's module
	Uses     []string // names in scope at the declaration
}

func (w Wrap) edits() []anchor.Edit {
	class, method, isMethod := strings.Cut(w.Function, ".")
	target, declaration := w.Function, "function "+w.Function+"(«…»){«…»}⟦⟧"
	var edits []anchor.Edit
	if isMethod {
		target, declaration = class+".prototype."+method, "class "+class+" «…»{«…»}⟦⟧"
		edits = append(edits, anchor.Edit{In: "class " + class + " «…»{⟦«…»⟧}", Match: method + "(«…»){"})
	}
	call := fmt.Sprintf(";%[1]s = «kit».around(%[2]q, %[1]s, () => ({ %[3]s }));", target, w.Hook, strings.Join(w.Uses, ", "))
	return append(edits, anchor.Edit{Match: declaration, After: call})
}

// checkUses catches a name that upstream has dropped, which a syntax check would let through.
func (w Wrap) checkUses(src []byte) error {
	for _, name := range w.Uses {
		pattern, err := anchor.Compile(name)
		if err != nil {
			return err
		}
		if found, _ := pattern.FindAll(src); len(found) == 0 {
			return fmt.Errorf("%s, which the wrap of %s uses, is gone", name, w.Function)
		}
	}
	return nil
}
