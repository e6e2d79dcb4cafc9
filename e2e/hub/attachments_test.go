package hub_test

import (
	"fmt"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

// dropHeld drops some files, and returns once the hub has them. The page can read its replies only after release().
func (p phone) dropHeld(count int) {
	p.t.Helper()
	p.Eval(fmt.Sprintf(`((dataTransfer, { json } = Response.prototype, { promise, resolve } = Promise.withResolvers()) => {
		Object.assign(window, { held: 0, release: resolve });
		Response.prototype.json = async function () {
			if (this.url.includes("/files?")) await (held++, promise);
			return json.call(this);
		};
		for (let i = 0; i < %d; i++) dataTransfer.items.add(new File(["a photo"], "Screenshot of the problem " + i + ".txt"));
		document.querySelector(".session").dispatchEvent(new DragEvent("drop", { dataTransfer }));
	})(new DataTransfer())`, count))
	p.Wait(fmt.Sprint("held === ", count))
}

func TestManyAttachmentsAtOnce(t *testing.T) {
	t.Parallel()
	const most = 20
	h := newHub(t).start(t)
	p := h.open(t, h.create(t, "claude", "ask"))
	p.dropHeld(most)
	p.Eval("release()")
	p.Wait(`!document.querySelector(".uploading")`)
	if attached := p.Texts(".attached"); len(attached) != most {
		t.Fatalf("of %d files, these are attached: %q", most, attached)
	}

	p.SetView(harness.View{Width: 390, Height: 400, Touch: true}) // what a keyboard leaves
	p.Wait(`document.body.clientHeight === 400`)
	if bottom := p.Eval(`document.querySelector(".send").getBoundingClientRect().bottom`).Num; bottom > 400 {
		t.Fatalf("Send is off the screen, at %v", bottom)
	}
	p.say("See these")
	request := h.api.WaitRequest(t, func(r mockapi.Request) bool { return r.Contains("See these") })
	for i := range most {
		if !request.Contains(fmt.Sprintf("problem_%d.txt", i)) {
			t.Errorf("the agent did not get file %d", i)
		}
	}
}

func TestAnUploadOutlastsALookAtTheList(t *testing.T) {
	t.Parallel()
	h := newHub(t).start(t)
	p := h.open(t, h.create(t, "claude", "ask"))
	p.Type("textarea", "See")
	p.dropHeld(1)
	p.Click(".back")
	p.Click(".row")
	p.Type("textarea", " this")
	p.Eval("release()")
	p.Wait(`localStorage.getItem("hub.draft." + location.hash.slice(4)).includes("problem_0.txt")`)
	check := func(when string) {
		if got := p.Eval(`[document.querySelector("textarea").value, document.querySelectorAll(".attached").length]`).Raw; got != `["See this",1]` {
			t.Errorf("%s, the text and the count of attachments are %s", when, got)
		}
	}
	check("once it has ended")
	p.Reload()
	p.WaitFor(".chip")
	check("after a reload")
}
