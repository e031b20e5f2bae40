"use strict";

const ROOT = new URL(".", document.currentScript.src).pathname;

// Parts arrive after their page, so the browser cannot find the place again by itself.
const isReturn = performance.getEntriesByType("navigation")[0]?.type !== "navigate";
const place = isReturn ? sessionStorage.getItem(location.href) : null;
let isSteered = false;
for (const kind of ["wheel", "keydown", "pointerdown"]) addEventListener(kind, () => { isSteered = true; });
addEventListener("pagehide", () => sessionStorage.setItem(location.href, scrollY));
// A page that was kept in memory would show verdicts and choices as they once were.
addEventListener("pageshow", (event) => event.persisted && location.reload());

function findPlace() {
  if (isSteered) return;
  if (place !== null) scrollTo(0, place);
  else document.getElementById(location.hash.slice(1))?.scrollIntoView();
}

// The server answers 202, with progress, until a part is ready.
async function load(part) {
  const address = new URL(part.dataset.source, location.href);
  part.dataset.width = widthFor(part);
  address.searchParams.set("width", part.dataset.width);
  part.setAttribute("aria-busy", "true");
  try {
    let response;
    do {
      response = await fetch(address);
      if (!response.ok) throw new Error();
      part.innerHTML = await response.text();
    } while (response.status === 202);
  } catch {
    part.innerHTML = '<p class="problem">This part did not load. See the terminal that runs Wordtide, then reload.</p>';
  }
  part.setAttribute("aria-busy", "false");
  settle(part);
}

function widthFor(part) {
  return Math.min(Math.max(Math.floor(part.clientWidth / 20) * 20, 280), 1200);
}

function settle(part) {
  part.querySelector("figure a")?.setAttribute("tabindex", 0);
  const problem = part.querySelector(":scope > .problem:only-child");
  if (problem && part.closest(".panels")) leaveOut(part, problem.textContent);
  else if (problem) sayOnce();
  findPlace();
}

// Where one cause stops several parts, only the first gives it.
function sayOnce() {
  const said = new Set();
  for (const problem of document.querySelectorAll("[data-source] > .problem:only-child")) {
    if (said.has(problem.textContent)) (problem.closest("section") ?? problem).hidden = true;
    said.add(problem.textContent);
  }
}

// A panel that can say nothing gives way to one line at the foot of the page.
function leaveOut(part, reason) {
  const section = part.closest("section"), list = document.getElementById("left-out");
  const title = section.querySelector("h2").textContent;
  section.hidden = document.querySelector(`nav a[href="#${part.id}"]`).hidden = true;
  const alike = [...list.children].find((item) => item.textContent.endsWith(reason));
  if (alike) alike.prepend(`${title}, `);
  else list.append(Object.assign(document.createElement("li"), { textContent: `${title}: left out. ${reason}` }));
}

// A chart that was shrunk to fit could not be read, so it is drawn again.
function isTooWide(part) {
  return part.querySelector("figure svg") && widthFor(part) < (part.dataset.width ?? 640);
}
const parts = [...document.querySelectorAll("[data-source]")];
for (const part of parts) {
  if (part.getAttribute("aria-busy") === "true" || isTooWide(part)) load(part);
  else settle(part);
}
let resizing;
addEventListener("resize", () => {
  clearTimeout(resizing);
  resizing = setTimeout(() => parts.filter(isTooWide).forEach(load), 300);
});

// Only the field that was changed is sent, and one at a time, so that no verdict overtakes a later one.
let saving = Promise.resolve();
function save(field) {
  const form = field.form, status = form.querySelector("output");
  const body = new URLSearchParams({ w: form.elements.w.value, [field.name]: field.value });
  status.value = "…";
  saving = saving.then(async () => {
    const response = await fetch(form.action, { method: "POST", body, keepalive: true }).catch(() => null);
    const page = new DOMParser().parseFromString(await response?.text() ?? "", "text/html");
    const cause = page.querySelector(".problem")?.textContent ?? "Is the explorer still running at this address?";
    status.value = response?.ok ? "Saved" : `Not saved. ${cause}`;
    status.classList.toggle("failed", !response?.ok);
  });
}
document.addEventListener("change", (event) => event.target.matches(".judging *") && save(event.target));
document.addEventListener("submit", (event) => {
  if (!event.target.matches(".judging")) return;
  event.preventDefault();
  event.target.querySelector(":checked").focus();
});

function step(items, from, by) {
  return items[Math.min(Math.max(items.indexOf(from) + by, 0), items.length - 1)];
}

function judgeByKey(key) {
  const findings = [...document.querySelectorAll(".finding")];
  const current = document.activeElement.closest(".finding") ?? (findings.length === 1 ? findings[0] : null);
  const by = { j: 1, k: -1 }[key];
  if (by) {
    const next = step(findings, current, by);
    (next?.querySelector(".word a") ?? next?.querySelector(":checked"))?.focus();
    return next;
  }
  const field = [...current?.querySelectorAll("[data-key]") ?? []].find((each) => each.dataset.key === key);
  field?.focus();
  field?.click();
  return field;
}

// The browser's own list of suggestions would hide those whose accents differ from what was typed.
function complete(input) {
  const list = document.getElementById(input.getAttribute("aria-controls"));
  let chosen = -1;

  function choose(index) {
    chosen = index;
    [...list.children].forEach((item, at) => item.setAttribute("aria-selected", at === index));
    input.setAttribute("aria-activedescendant", list.children[index]?.id ?? "");
  }
  function show(words) {
    list.replaceChildren(...words.map((word, at) =>
      Object.assign(document.createElement("li"), { id: `${list.id}-${at}`, role: "option", textContent: word })));
    input.setAttribute("aria-expanded", words.length > 0);
    choose(-1);
  }

  input.addEventListener("input", async () => {
    const typed = input.value;
    const words = await fetch(`${ROOT}complete?find=${encodeURIComponent(typed)}`)
      .then((response) => response.json()).catch(() => []);
    if (input.value === typed && document.activeElement === input) show(words);
  });
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key], count = list.children.length;
    if (step && count) {
      event.preventDefault();
      choose((Math.max(chosen, -Math.max(step, 0)) + step + count) % count);
    }
    if (event.key === "Enter" && chosen >= 0) input.value = list.children[chosen].textContent;
    if (event.key === "Escape") show([]);
  });
  input.addEventListener("blur", () => show([]));
  list.addEventListener("mousedown", (event) => {
    if (event.target === list) return;
    input.value = event.target.textContent;
    input.form.requestSubmit();
  });
}
document.querySelectorAll("[role=combobox]").forEach(complete);

document.addEventListener("keydown", (event) => {
  const { key, target } = event, along = { ArrowRight: 1, ArrowLeft: -1 }[key];
  if (event.ctrlKey || event.metaKey || event.altKey || target.matches("input:not([type=radio]), select")) return;
  if (key === "/") document.querySelector("header [role=combobox]").focus();
  else if (along && target.matches("figure a")) step([...target.closest("figure").querySelectorAll("a")], target, along).focus();
  else if (!judgeByKey(key)) return;
  event.preventDefault();
});
