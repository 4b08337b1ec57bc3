// A JupyterLab extension that needs no build. JupyterLab calls `init` with the modules that it
// shares, and then `get` for a function that returns each extension that package.json names.
// This folder isn't called "static", since browsers are told to keep such files for a year.
(() => {
  const HERE = document.currentScript.src;
  const HEADING = /^\s*#{1,6}\s/;
  let sharedModules;

  async function shared(name) {
    const [module] = Object.values(sharedModules[name]);
    return (await module.get())();
  }

  function load(tag, properties) {
    return new Promise((onload, onerror) => {
      document.head.append(Object.assign(document.createElement(tag), properties, { onload, onerror }));
    });
  }

  // JupyterLab's own renderer ignores the alt text that is stored beside a picture.
  async function describedPictures() {
    const { RenderedImage } = await shared("@jupyterlab/rendermime");
    class DescribedPicture extends RenderedImage {
      async render(model) {
        await super.render(model);
        const alt = model.metadata[this.mimeType]?.alt;
        if (alt) this.node.querySelector("img").alt = alt;
      }
    }
    return {
      id: "resampling-course:described-pictures",
      rank: 90, // the rank of the renderer that it replaces
      rendererFactory: {
        safe: true,
        mimeTypes: ["image/png"],
        createRenderer: (options) => new DescribedPicture(options),
      },
    };
  }

  // The cells' models are read, since a cell that is off the screen may not be drawn yet.
  function partOf({ node, model }, path) {
    const text = model.type === "markdown" ? model.sharedModel.getSource() : "";
    const isQuestion = text.includes("<details") && model.getMetadata("tags")?.includes("question");
    return { node, endsVeil: HEADING.test(text), question: isQuestion ? `${path} ${model.id}` : "" };
  }

  // A question's source holds every reply, and a veiled cell's editor can't be seen.
  function keepEditorsShut(notebook) {
    const isLocked = (element) => Boolean(element?.closest(".jp-Cell:is(.veiled, .unanswered)"));

    // Enter, the arrow keys and the menus all reach an editor by way of edit mode.
    function leaveEditMode() {
      const cell = notebook.activeCell;
      if (notebook.mode !== "edit" || !isLocked(cell?.node)) return;
      notebook.mode = "command";
      if (cell.model.type === "markdown") cell.rendered = true;
    }

    // The first half of a double click may answer the question, so we note how it began.
    let beganLocked = false;
    function guardClick(event) {
      if (event.type === "mousedown" && event.detail === 1) beganLocked = isLocked(event.target);
      if (event.detail < 2 || !beganLocked) return;
      event.preventDefault();
      event.stopPropagation();
    }

    // These keys work an option or the button, and must not also be taken for a shortcut.
    function guardKey(event) {
      const isPlain = !(event.shiftKey || event.ctrlKey || event.metaKey || event.altKey);
      const isOurs = event.target.matches(".unanswered summary, .veil-notice button");
      if (isPlain && isOurs && ["Enter", " "].includes(event.key)) event.stopPropagation();
    }

    notebook.stateChanged.connect(leaveEditMode);
    notebook.activeCellChanged.connect(leaveEditMode);
    for (const type of ["mousedown", "click", "dblclick"]) {
      notebook.node.addEventListener(type, guardClick, true);
    }
    notebook.node.addEventListener("keydown", guardKey, true);
  }

  function veilNotebook({ content: notebook, context }) {
    const listParts = () => notebook.widgets.map((cell) => partOf(cell, context.path));
    const { draw } = courseVeil(notebook.node, listParts);
    // A heading that is being retyped must not vanish under the cursor.
    function drawUnlessEditing() {
      if (notebook.mode !== "edit") draw();
    }
    notebook.model.cells.changed.connect(draw, notebook);
    notebook.modelContentChanged.connect(drawUnlessEditing);
    notebook.stateChanged.connect(drawUnlessEditing);
    keepEditorsShut(notebook);
  }

  async function veiledAnswers() {
    const [{ INotebookTracker }] = await Promise.all([
      shared("@jupyterlab/notebook"),
      load("script", { src: new URL("veil.js", HERE) }),
      load("link", { rel: "stylesheet", href: new URL("veil.css", HERE) }),
      load("link", { rel: "stylesheet", href: new URL("lab.css", HERE) }),
    ]);
    return {
      id: "resampling-course:veiled-answers",
      autoStart: true,
      requires: [INotebookTracker],
      activate(_, notebooks) {
        notebooks.forEach(veilNotebook);
        notebooks.widgetAdded.connect((_, panel) => veilNotebook(panel));
      },
    };
  }

  window._JUPYTERLAB ??= {};
  window._JUPYTERLAB["resampling-course"] = {
    init(modules) {
      sharedModules = modules;
    },
    async get(name) {
      const extension = await (name === "./extension" ? veiledAnswers() : describedPictures());
      return () => ({ __esModule: true, default: extension });
    },
  };
})();
