// Shows the view that the address's fragment names.

import { leaveView } from "./api.js";
import { doctor } from "./doctor.js";
import { fill } from "./dom.js";
import { failures } from "./failures.js";
import { flows } from "./flows.js";
import { keepFocusIn } from "./focus.js";
import { goals } from "./goals.js";
import { judge } from "./judge.js";
import { overview } from "./overview.js";
import { liveRun } from "./run.js";
import { settings } from "./settings.js";
import { watch } from "./watch.js";

/** @type {Map<string, (route: string[]) => import("./types").Content>} */
const views = new Map(Object.entries({ overview, watch, failures, flows, goals, judge, doctor, settings, live: liveRun }));
const main = /** @type {HTMLElement} */ (document.querySelector("main"));

function route() {
  try {
    const parts = location.hash.slice(1).split("/").map(decodeURIComponent);
    return views.has(parts[0]) ? parts : ["overview"];
  } catch {
    return ["overview"];
  }
}

function show() {
  const [name, ...rest] = route();
  leaveView();
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.getAttribute("href") === `#${name}` ? "page" : null;
  document.title = `${name[0].toUpperCase()}${name.slice(1)} · leanbrowser`;
  fill(main, views.get(name)?.(rest));
}

addEventListener("hashchange", () => {
  show();
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
});
keepFocusIn(main);
show();

const theme = /** @type {HTMLSelectElement} */ (document.getElementById("theme"));
const applyTheme = () => { document.documentElement.dataset.theme = theme.value; };
theme.addEventListener("change", () => {
  applyTheme();
  localStorage.setItem("leanbrowser-theme", theme.value);
});
theme.value = localStorage.getItem("leanbrowser-theme") ?? "";
applyTheme();
