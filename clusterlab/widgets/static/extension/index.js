// The entry of clusterlab's extension for JupyterLab and Notebook 7.
// It needs no build: Jupyter calls `init` with its own packages, and `get` for the plugin.

(window._JUPYTERLAB ??= {}).clusterlab = {
  init(packages) {
    this.require = async (name) => (await Object.values(packages[name])[0].get())();
  },

  async get() {
    const { IRenderMimeRegistry } = await this.require("@jupyterlab/rendermime");
    const { IConsoleTracker } = await this.require("@jupyterlab/console");
    const [{ describedImages, watchOutputs }, { Lecture }] = await Promise.all([import("./outputs.js"), import("./lecture.js")]);

    // When a kernel starts, Jupyter notes its version in the notebook. That is not an unsaved change.
    function ignoreKernelDetails(model) {
      const setMetadata = model.setMetadata.bind(model);
      model.setMetadata = (key, value) => {
        const { dirty } = model;
        setMetadata(key, value);
        if (key === "language_info") model.dirty = dirty;
      };
    }

    function activate(app, rendermime, consoles) {
      rendermime.addFactory(describedImages);
      consoles?.widgetAdded.connect((_, panel) => watchOutputs(panel, panel.console.rendermime));
      app.docRegistry.addWidgetExtension("Notebook", { createNew: ({ model }) => ignoreKernelDetails(model) });
      app.docRegistry.addWidgetExtension("Notebook", {
        createNew: (panel) => watchOutputs(panel, panel.content.rendermime, new Lecture(panel, app.commands)),
      });
    }

    return () => ({ id: "clusterlab:outputs", autoStart: true, requires: [IRenderMimeRegistry], optional: [IConsoleTracker], activate });
  },
};

for (const name of ["outputs.css", "lecture.css"]) {
  const href = new URL(name, document.currentScript.src);
  document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href }));
}
