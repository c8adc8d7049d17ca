// JupyterLab and Notebook 7 show an output's picture with no alternative text. This gives it the
// `alt` in the output's metadata, as nbconvert does, or else the output's plain text.

const { RenderedImage, imageRendererFactory } = await _JUPYTERLAB.clusterlab.require("@jupyterlab/rendermime");

class DescribedImage extends RenderedImage {
  async render(output) {
    await super.render(output);
    const words = String(output.data["text/plain"] ?? "").replace(/^<(.*)>$/s, "$1");
    this.node.querySelector("img").alt = output.metadata[this.mimeType]?.alt ?? words;
  }
}

export const describedImages = { ...imageRendererFactory, createRenderer: (options) => new DescribedImage(options) };
