// Veils what follows a lesson's questions. JupyterLab shares `courseVeil`, which is in veil.js.
(() => {
  function partOf(node, questions) {
    const number = questions.indexOf(node);
    // With its stem in its name, a question that has been rewritten is asked afresh.
    const question = number < 0 ? "" : `${location.pathname} ${number} ${node.firstElementChild.textContent}`;
    return { node, endsVeil: node.matches(".veil-end"), question };
  }

  function veilPage() {
    document.documentElement.classList.remove("veil-pending");
    const questions = [...document.querySelectorAll("article .question")];
    if (!questions.length) return;
    const nodes = document.querySelectorAll("article section > :not(section)");
    const parts = [...nodes].map((node) => partOf(node, questions));
    const { uncover } = courseVeil(document, () => parts);

    function followLink() {
      const anchor = document.getElementById(decodeURIComponent(location.hash.slice(1)));
      const target = anchor?.matches("section") ? anchor.firstElementChild : anchor;
      if (!target?.closest(".veiled")) return;
      uncover(target);
      target.scrollIntoView();
    }
    addEventListener("hashchange", followLink);
    followLink();
  }

  // A long page is shown while it loads, and its answers must not show meanwhile.
  document.documentElement.classList.add("veil-pending");
  addEventListener("DOMContentLoaded", veilPage);
})();
