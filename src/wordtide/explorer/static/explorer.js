"use strict";

const ROOT = new URL(".", document.currentScript.src).pathname;

// Parts that were not ready with their page. The server answers 202, with progress, until they are.
async function load(part) {
  const address = new URL(part.dataset.source, location.href);
  address.searchParams.set("width", Math.min(Math.max(Math.floor(part.clientWidth / 20) * 20, 280), 1200));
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
}
document.querySelectorAll("[data-source]").forEach(load);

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
  if (event.key === "/" && !event.target.matches("input, select")) {
    event.preventDefault();
    document.querySelector("header [role=combobox]").focus();
  }
});
