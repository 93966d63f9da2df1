// Sorts the table by a model's ranks, and opens a word's explanation.
const ranks = document.querySelector("#ranks");
for (const button of ranks.querySelectorAll("thead button")) {
  const heading = button.parentElement;
  const rankOf = (row) => Number(row.cells[heading.cellIndex].dataset.rank ?? Number.MAX_SAFE_INTEGER);
  button.addEventListener("click", () => {
    ranks.tBodies[0].append(...[...ranks.tBodies[0].rows].sort((a, b) => rankOf(a) - rankOf(b)));
    ranks.querySelector("[aria-sort]").removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", "ascending");
  });
}

const dialog = document.querySelector("dialog");
for (const button of ranks.querySelectorAll("tbody button")) {
  button.addEventListener("click", () => {
    const view = button.nextElementSibling.content.firstElementChild.cloneNode(true);
    dialog.querySelector("div").replaceChildren(view);
    enliven(view);
    dialog.showModal();
    dialog.scrollTop = 0;
  });
}
dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
