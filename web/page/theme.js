const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

function apply() {
  const system = systemIsDark.matches ? "dark" : "light";
  document.documentElement.dataset.theme = localStorage.getItem("theme") ?? system;
  dispatchEvent(new Event("themechange"));
}

/** Follows the system's theme, unless the other one was chosen. */
export function startTheme() {
  systemIsDark.addEventListener("change", apply);
  apply();
}

export function switchTheme() {
  const dark = document.documentElement.dataset.theme !== "dark";
  if (dark === systemIsDark.matches) localStorage.removeItem("theme");
  else localStorage.setItem("theme", dark ? "dark" : "light");
  apply();
}

/** @param {string} name A colour of theme.css. */
export function colour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}
