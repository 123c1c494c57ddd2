const token = new URLSearchParams(location.search).get("token");
const main = document.querySelector("main");
const byId = (id) => document.getElementById(id);
const problem = byId("problem"); // while it shows, no key acts and no link leads away from it
const TYPED = "textarea, input:not([type=checkbox], [type=hidden])";
const steps = [];
let route = "";
let show = "";
let pointerDown = false;
let earlyLetters = null; // of a comment that was begun before its answer had come

// Steps run in order, each on the page that the one before it left, so no key is too quick.
async function enqueue(step) {
  if (steps.push(step) > 1) return;
  main.setAttribute("aria-busy", "true");
  problem.hidden = true;
  for (; steps.length; steps.shift()) {
    try {
      await steps[0]();
    } catch (error) {
      steps.length = 1; // what follows was meant for a page that never came
      earlyLetters = null;
      byId("status").textContent = "";
      problem.firstChild.textContent = error.message;
      problem.hidden = false;
      for (const box of main.querySelectorAll("[type=checkbox]")) box.checked = box.defaultChecked;
    }
  }
  main.setAttribute("aria-busy", "false");
}

async function request(path, body) {
  const url = new URL(`/${path.replace(/^\W+/, "")}`, location.origin);
  url.searchParams.set("token", token);
  url.searchParams.set("show", show);
  const failed = body === undefined ? "" : "Not saved. ";
  const response = await fetch(url, body === undefined ? {} : { method: "POST", body }).catch(() => {
    throw new Error(`${failed}The page has lost its server. Run autograder mark again.`);
  });
  const text = await response.text();
  if (!response.ok) throw new Error(failed + text);
  return text;
}

async function open(to, remember = true) {
  const html = await request(to);
  // A button that is replaced while it is held down never gets its click.
  while (pointerDown) await new Promise((resume) => setTimeout(resume, 20));
  const restore = to === route ? snapshot() : () => scrollTo(0, 0);
  const before = route;
  main.innerHTML = html;
  route = main.firstElementChild.dataset.route;
  history[remember && before && route !== before ? "pushState" : "replaceState"](null, "", `#${route}`);
  restore();
}

// What is open, focused or half typed, to put back once the same view has been drawn again.
function snapshot() {
  const opened = [...main.querySelectorAll("details[id][open]")].map((details) => details.id);
  const fields = [...main.querySelectorAll(TYPED)].map((field) => ({
    field,
    find: ((form) => () => byId(form)?.elements[field.name])(field.form.id),
    focused: field === document.activeElement,
    typed: field.value !== field.defaultValue,
  }));
  for (const { field } of fields) field.dataset.gone = "yes";
  return () => {
    for (const id of opened) byId(id)?.setAttribute("open", "");
    for (const { field, find, focused, typed } of fields) {
      if (typed && find()) find().value = field.value;
      if (!focused) continue;
      find()?.focus();
      find()?.setSelectionRange(field.selectionStart, field.selectionEnd);
    }
  };
}

// `edit` gets the form as it was last saved. It is looked up by id, since it may have been redrawn.
async function save(id, edit) {
  const form = byId(id);
  if (!form) throw new Error("Not saved. Someone else has changed this meanwhile.");
  const ticked = [...form.querySelectorAll("[name=items]:is([checked], [type=hidden])")];
  const change = {
    column: form.dataset.column,
    targets: JSON.parse(form.dataset.targets),
    number: form.elements.number?.defaultValue ?? "",
    text: form.elements.text?.defaultValue ?? "",
    items: ticked.map((box) => box.value),
  };
  const before = JSON.stringify(change);
  edit(change, form);
  if (JSON.stringify(change) === before && !("whole" in form.dataset)) return;
  const sent = ["number", "text"].map((name) => [form.elements[name], change[name]]);
  const disputes = main.querySelectorAll("[data-disputed]").length;
  await request("save", JSON.stringify(change));
  for (const [field, value] of sent) if (field?.value === value) field.defaultValue = value;
  byId("status").textContent = "Saved";
  await open(route);
  if (main.querySelectorAll("[data-disputed]").length > disputes) {
    throw new Error("Saved, but another marker has decided otherwise. Both are kept: choose one.");
  }
}

function toggleItem(item) {
  return save("mark", (change, form) => {
    if (!change.items.length && "wholeMark" in form.elements.number.dataset) change.number = "";
    const others = change.items.filter((other) => other !== item);
    change.items = others.length < change.items.length ? others : [...others, item];
  });
}

function tick(which) {
  return save("mark", (change, form) => {
    const full = [...form.querySelectorAll("[data-full]")].map((box) => box.value);
    Object.assign(change, which === "all" ? { items: full, number: "" } : { items: [], number: "0" });
  });
}

async function undo() {
  const where = await request("undo", "");
  byId("status").textContent = "Undone";
  await open(where || route);
}

// The step for a link, a button or an item, whether it was clicked or its key was pressed.
function stepFor(control) {
  const { dataset } = control;
  if (control.matches("a")) return () => open(control.getAttribute("href").slice(1));
  if (control.matches("[name=items]")) return () => toggleItem(control.value);
  if (control.id === "undo") return undo;
  if (dataset.tick) return () => tick(dataset.tick);
  if (control.id === "names") {
    return () => control.setAttribute("aria-pressed", document.body.classList.toggle("named"));
  }
  if (dataset.show) {
    return async () => {
      show = show === dataset.show ? "" : dataset.show;
      await open(route);
      byId("shown").firstElementChild?.scrollIntoView({ block: "nearest" });
    };
  }
  const { form } = control;
  const typed = Object.fromEntries([...form.querySelectorAll(TYPED)].map((f) => [f.name, f.value]));
  return () => save(form.id, (change) => Object.assign(change, typed, { remove: control.name === "remove" }));
}

function press(control) {
  if (control?.matches("summary")) {
    control.parentNode.open = !control.parentNode.open;
    control.parentNode.scrollIntoView({ block: "nearest" });
  } else if (control?.matches(TYPED)) {
    control.focus();
    control.setRangeText(earlyLetters, control.value.length, control.value.length, "end");
  } else if (control) {
    return stepFor(control)();
  }
}

function saveField(field) {
  const [{ name, value, form }, at] = [field, route];
  if ("whole" in form.dataset || value === field.defaultValue) return;
  enqueue(() => {
    if (route !== at) throw new Error(`Not saved, since the page had moved on: ${value}`);
    return save(form.id, (change) => (change[name] = value));
  });
}

document.addEventListener("click", (event) => {
  const control = event.target.closest("a[href^='#'], button, [name=items]");
  if (!control || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  control.blur(); // or Enter would press it again
  if (control.id === "dismiss") problem.hidden = true;
  else if (problem.hidden || !control.matches("a")) enqueue(stepFor(control));
});

document.addEventListener("focusout", ({ target }) => {
  if (target.matches(TYPED) && !target.dataset.gone) saveField(target);
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (target.matches(TYPED)) {
    if (key !== "Escape" && (key !== "Enter" || event.shiftKey)) return;
    event.preventDefault();
    target.blur();
    if (key === "Enter" && "whole" in target.form.dataset) target.form.querySelector("button").click();
    return;
  }
  if (key === "Escape") problem.hidden = true;
  if (!problem.hidden) return;
  if (earlyLetters !== null) {
    earlyLetters += key.length === 1 ? key : "";
    return event.preventDefault();
  }
  if (key === "Enter" && target.matches("a, button, summary:not([data-key])")) return;
  if (!/^(\w|Enter|ArrowLeft|ArrowRight)$/.test(key) || (event.repeat && key.length === 1)) return;
  event.preventDefault();
  if (key === "m") earlyLetters = "";
  enqueue(() => {
    const done = press(document.querySelector(`[data-key="${key}"]`));
    if (key === "m") earlyLetters = null;
    return done;
  });
});

document.addEventListener("submit", (event) => event.preventDefault());
addEventListener("pointerdown", () => (pointerDown = true));
for (const end of ["pointerup", "pointercancel", "contextmenu", "blur"]) {
  addEventListener(end, () => (pointerDown = false));
}
addEventListener("beforeunload", (event) => {
  const typing = [...main.querySelectorAll(TYPED)].some((field) => field.value !== field.defaultValue);
  if (steps.length || typing) event.preventDefault();
});
const follow = (to = location.hash.slice(1) || "home") => enqueue(() => open(to, false));
addEventListener("popstate", () => {
  document.activeElement.blur();
  follow();
});
follow();
