// Lights the paths through whatever is pointed at, and shows a box's sentence.
function enliven(view) {
  const tip = view.querySelector(".tip");
  const parts = [...view.querySelectorAll("[data-paths]")];
  const pathsOf = (part) => part.dataset.paths.split(" ");
  let kept = null;

  function light(chosen) {
    const paths = new Set(chosen ? pathsOf(chosen) : []);
    view.classList.toggle("choosing", paths.size > 0);
    for (const part of parts) part.classList.toggle("lit", pathsOf(part).some((path) => paths.has(path)));
  }

  function tell(part, text) {
    tip.hidden = !text;
    if (!text) return;
    tip.textContent = text;
    const box = part.getBoundingClientRect();
    const left = Math.min(box.left, document.documentElement.clientWidth - tip.offsetWidth - 8);
    const fitsBelow = box.bottom + tip.offsetHeight + 16 < innerHeight;
    tip.style.left = `${Math.max(8, left)}px`;
    tip.style.top = `${fitsBelow ? box.bottom + 8 : box.top - tip.offsetHeight - 8}px`;
  }

  function keep(part) {
    kept = part === kept ? null : part;
    light(kept);
  }

  for (const part of parts) {
    const title = part.querySelector("title");
    const text = title?.textContent;
    title?.remove(); // or the browser's own tooltip would cover ours
    part.setAttribute("tabindex", part.tagName === "path" ? "-1" : "0");
    for (const event of ["pointerenter", "focus"]) part.addEventListener(event, () => (light(part), tell(part, text)));
    for (const event of ["pointerleave", "blur"]) part.addEventListener(event, () => (light(kept), tell(part, "")));
    part.addEventListener("keydown", (event) => event.key === "Enter" && keep(part));
  }
  view.addEventListener("click", (event) => keep(event.target.closest("[data-paths]")));
}
