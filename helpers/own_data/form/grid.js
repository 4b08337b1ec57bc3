// One page of a file's rows. Every cell is set as text, so nothing in a file can become markup.
const STYLE = `
.rc-grid { max-height: 22em; overflow: auto; width: fit-content; max-width: 100%; }
.rc-grid table { border-collapse: collapse; font-size: var(--jp-ui-font-size1); }
.rc-grid :is(td, th) { padding: 0.1em 0.7em; text-align: right; white-space: nowrap; }
.rc-grid thead { position: sticky; top: 0; background: var(--jp-layout-color2); }
.rc-grid tr.out td { text-decoration: line-through; color: var(--jp-ui-font-color2); }
.rc-grid tr.doubt { background: #e69f0044; }
.rc-grid tr td:last-child { text-align: left; text-decoration: none; }`;

function make(tag, properties = {}, children = []) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function render({ model, el }) {
  const frame = make("div", { className: "rc-grid mathjax_ignore tex2jax_ignore", tabIndex: 0 });
  const pager = make("div");
  el.append(make("style", { textContent: STYLE }), frame, pager);
  let shown = null;

  function drawRow({ line, cells, state, note }) {
    const box = make("input", { type: "checkbox", checked: state !== "out" });
    box.setAttribute("aria-label", `Use row ${line}`);
    box.addEventListener("change", () => model.send({ line, use: box.checked }));
    const texts = [...cells, note].map((text) => make("td", {}, [text]));
    return make("tr", { className: state }, [make("td", {}, [box]), make("th", {}, [line]), ...texts]);
  }

  function draw() {
    const { file, names, rows = [], turns, where } = model.get("page");
    frame.replaceChildren();
    pager.replaceChildren();
    if (!rows.length) return;
    const head = make("tr", {}, ["use", "row", ...names, ""].map((name) => make("th", {}, [name])));
    frame.append(make("table", {}, [make("thead", {}, [head]), make("tbody", {}, rows.map(drawRow))]));
    for (const [textContent, start] of turns) {
      const className = "jupyter-widgets jupyter-button widget-button";
      const button = make("button", { className, textContent, style: "width: 7em" });
      button.addEventListener("click", () => model.send({ start }));
      pager.append(button);
    }
    pager.append(` ${where}`);
    const doubt = frame.querySelector(".doubt");
    const place = `${file} ${rows[0].line}`;
    if (place !== shown) frame.scrollTop = doubt ? doubt.offsetTop - frame.clientHeight / 3 : 0;
    shown = place;
  }

  model.on("change:page", () => {
    const { scrollTop } = frame;
    const before = shown;
    draw();
    if (shown === before) frame.scrollTop = scrollTop;
  });
  draw();
}

export default { render };
