package flow

import (
	"strings"
	"testing"
)

func TestADeletedRowMustGo(t *testing.T) {
	r := newRig(t)
	// The list shows three rows, and says the same whether or not it deletes one.
	r.serve(`<ul id=list></ul><p id=say></p><script>
		let names = ['Ann', 'Bob', 'Kept', 'Eve'];
		const draw = () => list.innerHTML = names.slice(0, 3).map(name => '<li><span>' + name + '</span> <button onclick="drop(\'' + name + '\')">Delete</button>').join('');
		const drop = name => { if (!confirm('Sure?')) return; names = names.filter(each => each != name || name == 'Kept'); draw(); say.textContent = 'We have dealt with ' + name };
		draw()</script>`)
	r.call("open", `{"url":"URL"}`, "")
	r.call("batch", `{"steps":[{"kind":"click","name":"Delete","near":"Bob"},{"kind":"dialog","timeout_ms":100}]}`, "")
	r.call("flow", `{"op":"save","name":"drop","vars":{"who":"Bob"}}`, "")
	if reply := r.call("flow", `{"op":"run","name":"drop","vars":{"who":"Ann"}}`, "passed|now at t1|dealt with Ann"); strings.Contains(reply, "Kept") {
		t.Errorf("a run that passed shows the screen:\n%s", reply)
	}
	r.call("flow", `{"op":"run","name":"drop","vars":{"who":"Kept"}}`, `error expectation_failed at step 2|still shows "Kept"|button Delete`)
}

func TestAFormThatClosedMustClose(t *testing.T) {
	r := newRig(t)
	const page = `<dialog id=box open><input id=who aria-label=Who><p id=say></p>
		<button id=save onclick="who.value == 'Ann' ? say.append('Pick another') : box.close()">Save entry</button></dialog>`
	r.serve(page)
	r.call("open", `{"url":"URL"}`, "")
	r.call("batch", `{"steps":[{"kind":"type","name":"Who","text":"Bob"},{"kind":"click","name":"Save entry","timeout_ms":100}]}`, "")
	r.call("flow", `{"op":"save","name":"add","vars":{"who":"Bob"}}`, "")
	// The check follows its button through a healing.
	r.serve(strings.Replace(page, "Save entry", "Save this entry", 1))
	r.call("flow", `{"op":"run","name":"add","vars":{"who":"Ann"}}`, `error expectation_failed at step 2|is still there; it says "Pick another"`)
	r.call("flow", `{"op":"run","name":"add","vars":{"who":"Eve"}}`, "passed")
	r.call("flow", `{"op":"show","name":"add"}`, "closed: Save this entry")
}
