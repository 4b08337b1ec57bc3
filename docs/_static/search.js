// Sphinx quotes a result from all of <main>, which in this theme starts with menus and contents.
addEventListener("DOMContentLoaded", () => {
  if (typeof Search === "undefined") return; // only the search page has it
  const NOT_PROSE = ".question, .cell, .highlight, .toctree-wrapper, .headerlink, h1, h2, h3, script, style";

  Search.htmlToText = (html, anchor) => {
    const page = new DOMParser().parseFromString(html, "text/html");
    const section = anchor && page.getElementById(anchor.slice(1))?.closest("section");
    const part = section || page.querySelector("article");
    for (const element of part.querySelectorAll(NOT_PROSE)) element.remove();
    for (const formula of part.querySelectorAll("svg.formula")) formula.replaceWith("…");
    return part.textContent.replace(/\s+/g, " ").trim();
  };
});
