const collator = new Intl.Collator(undefined, { numeric: true });

for (const block of document.querySelectorAll(".table")) {
  const body = block.querySelector("tbody");
  const rows = [...body.rows];
  const texts = rows.map((row) => [...row.cells].map((cell) => cell.textContent).join("\t").toLowerCase());
  const search = block.querySelector("input");

  const filter = () => {
    const words = search.value.toLowerCase().split(/\s+/);
    rows.forEach((row, at) => (row.hidden = !words.every((word) => texts[at].includes(word))));
    const shown = rows.filter((row) => !row.hidden).length;
    block.querySelector("output").value = shown === rows.length ? "" : `${shown} of ${rows.length}`;
  };
  search.addEventListener("input", filter);

  const headings = [...block.querySelectorAll("th")];
  headings.forEach((heading, column) =>
    heading.addEventListener("click", () => {
      const sign = heading.ariaSort === "ascending" ? -1 : 1;
      headings.forEach((other) => other.removeAttribute("aria-sort"));
      heading.ariaSort = sign > 0 ? "ascending" : "descending";
      const compare = heading.classList.contains("number")
        ? (a, b) => a.dataset.value - b.dataset.value
        : (a, b) => collator.compare(a.textContent, b.textContent);
      // Empty cells come last in either direction.
      const order = (a, b) => !a.textContent - !b.textContent || sign * compare(a, b) || 0;
      for (const row of [...rows].sort((a, b) => order(a.cells[column], b.cells[column]))) body.append(row);
    }),
  );
}
