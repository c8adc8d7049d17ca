// The lecture's bar. jupyterlab-deck turns the slides; this adds what it lacks: full screen,
// a clicker's keys, and a window for the speaker's notes. None of it needs a kernel.

const { Widget } = await _JUPYTERLAB.clusterlab.require("@lumino/widgets");

const BAR = `
  <button type="button" class="cl-present">Present</button>
  <button type="button" class="cl-notes" title="Open the notes in a window of their own">Notes</button>
  <button type="button" class="cl-run" title="Make the slides live" hidden>Run all cells</button>
  <button type="button" class="cl-leave">Leave</button>
  <span class="cl-count"></span>`;
const NOTES = `
  <style>body { margin: 1em; font: 22px/1.4 system-ui; } .jp-InternalAnchorLink { display: none; }</style>
  <p><b id="clock"></b> since the title slide</p><main></main>`;
const TURNS = {
  PageDown: "forward", ArrowRight: "forward", ArrowDown: "forward", " ": "forward",
  PageUp: "back", ArrowLeft: "back", ArrowUp: "back",
};
const USES_ARROWS = "input, select, textarea, .cl-picture, .cl-aiming, .noUi-handle, .cm-content";

const title = (cell) => cell.model.sharedModel.getSource().match(/^\s*##? +(.*)/)?.[1];

// Every notebook has one, which does nothing until a `cl.Lecture()` is shown there.
export class Lecture {
  began = Date.now();

  constructor(panel, commands) {
    Object.assign(this, { panel, commands });
  }

  showBar(output) {
    if (!this.bar) this.begin();
    this.bar = new Widget();
    this.bar.node.innerHTML = BAR;
    this.bar.addClass("cl-bar");
    output.addClass("cl-lecture");
    output.node.toggleAttribute("data-lm-suppress-shortcuts", true); // Enter presses a button
    output.addWidget(this.bar);
    this.part("present").onclick = () => this.present();
    this.part("notes").onclick = () => this.openNotes();
    this.part("run").onclick = () => this.runAll();
    this.part("leave").onclick = () => this.leave();
  }

  begin() {
    const ending = new AbortController();
    const early = { capture: true, signal: ending.signal };
    addEventListener("keydown", (event) => this.onKey(event), early);
    addEventListener("mousedown", (event) => this.keepSlide(event) && event.preventDefault(), early);
    addEventListener("focusin", (event) => this.keepSlide(event), early);
    addEventListener("keydown", (event) => event.ctrlKey || event.metaKey || this.keepSlide(event), early);
    this.panel.disposed.connect(() => {
      ending.abort();
      this.notes?.close();
      document.body.classList.remove("cl-presenting");
    });

    // The deck stays on through a reload, but would begin again at the title.
    const key = `clusterlab:slide:${this.panel.context.path}`;
    this.interruptedAt = JSON.parse(sessionStorage.getItem(key));
    const remember = () => {
      const place = { cell: this.panel.content.activeCellIndex, began: this.began };
      sessionStorage.setItem(key, JSON.stringify(this.presenting ? place : null));
    };
    addEventListener("pagehide", remember, early);
  }

  part(name) {
    return this.bar.node.querySelector(`.cl-${name}`);
  }

  get presenting() {
    return Boolean(this.bar) && this.panel.hasClass("jp-Deck") && !this.panel.isHidden;
  }

  present() {
    this.commands.execute("deck:start");
    this.panel.content.activate(); // or Space would press one of the bar's buttons
    document.documentElement.requestFullscreen();
  }

  leave() {
    this.commands.execute("deck:stop");
    if (document.fullscreenElement) document.exitFullscreen();
  }

  // The command goes to the last cell, and the deck would go with it.
  runAll() {
    const cell = this.panel.content.activeCellIndex;
    this.commands.execute("notebook:run-all-cells");
    this.goTo(cell);
  }

  goTo(cell) {
    this.panel.content.activeCellIndex = cell;
    this.panel.content.deselectAll();
  }

  // A clicker's keys always turn the slide; the arrows do unless a control has a use for them.
  onKey(event) {
    const turn = event.key === " " && event.shiftKey ? "back" : TURNS[event.key];
    if (!turn || !this.presenting || event.ctrlKey || event.altKey || event.metaKey) return;
    const taken = event.key === " " ? "input, select, textarea, button, .cl-aiming" : USES_ARROWS;
    if (!event.key.startsWith("Page") && event.target.closest?.(taken)) return;
    event.preventDefault();
    event.stopPropagation();
    this.commands.execute(`deck:${turn}`);
  }

  // The notebook would select the bar's own cell, and the deck would jump to the title.
  keepSlide(event) {
    const inBar = this.presenting && this.bar.node.closest(".jp-Cell")?.contains(event.target);
    if (inBar) event.stopPropagation();
    return inBar;
  }

  openNotes() {
    this.notes = window.open("", "clusterlab-notes", "popup,width=800,height=700");
    if (!this.notes) return;
    this.notes.document.body.innerHTML = NOTES;
    this.notes.document.title = "Speaker notes";
    this.notes.onkeydown = (event) => this.onKey(event);
    this.noted = null;
    this.follow();
  }

  // A slide starts at a heading, and its notes are the text that the room is not shown.
  follow() {
    if (!this.bar) return;
    const { presenting, panel } = this;
    if (presenting !== this.wasPresenting) document.body.classList.toggle("cl-presenting", presenting);
    this.wasPresenting = presenting;
    if (presenting && this.interruptedAt) {
      this.goTo(this.interruptedAt.cell);
      [this.began, this.interruptedAt] = [this.interruptedAt.began, null];
    }
    this.part("run").toggleAttribute("hidden", !panel.node.querySelector(".cl-still:first-child"));
    if (!presenting && !this.notes) return;
    const texts = panel.content.widgets.filter((cell) => cell.model.type === "markdown");
    const slides = texts.filter(title);
    const at = Math.max(slides.findIndex((cell) => cell.hasClass("jp-deck-mod-onscreen")), 0);
    if (at === 0) this.began = Date.now();
    const count = `${at + 1} / ${slides.length}`;
    if (this.part("count").textContent !== count) this.part("count").textContent = count;
    if (!this.notes || this.notes.closed) return;

    const page = this.notes.document;
    page.querySelector("#clock").textContent = `${Math.floor((Date.now() - this.began) / 60000)} min`;
    const end = slides[at + 1] ? texts.indexOf(slides[at + 1]) : texts.length;
    const own = texts.slice(texts.indexOf(slides[at]), end).map((cell) => cell.renderer.node);
    const words = own.map((text) => text.textContent).join(); // after a reload, they come late
    if (this.noted === words) return;
    this.noted = words;
    const next = document.createElement("p");
    next.textContent = `Next: ${slides[at + 1] ? title(slides[at + 1]) : "the end"}`;
    page.querySelector("main").replaceChildren(...own.map((text) => text.cloneNode(true)), next);
  }
}
