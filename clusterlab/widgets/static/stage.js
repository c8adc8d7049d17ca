// The picture, the sentence, the code and the buttons. Live players and saved pages share it.
// It counts positions from 0 to `last`, and calls `seek(position)` when a button asks for one.

const STAGE = `
  <div class="cl-stage">
    <div class="cl-frame"><canvas class="cl-picture" role="img" tabindex="0" width="680" height="390"></canvas></div>
    <div class="cl-story">
      <p class="cl-error" role="alert" hidden></p>
      <p class="cl-text" aria-live="polite" tabindex="0"></p>
      <ol class="cl-code" aria-label="Pseudocode" tabindex="0"></ol>
      <ol class="cl-source" aria-label="Source code" tabindex="0"></ol>
    </div>
  </div>
  <div class="cl-buttons">
    <button type="button" class="cl-back">◂ Back</button>
    <button type="button" class="cl-forward" title="Forward one step"></button>
    <button type="button" class="cl-play">Play</button>
    <label>Speed <select class="cl-speed">
      <option value="0.5">½×</option><option value="1" selected>1×</option>
      <option value="2">2×</option><option value="5">5×</option><option value="20">20×</option>
    </select></label>
    <button type="button" class="cl-switch" title="Show the code that runs, in place of the pseudocode">Code</button>
  </div>
  <p class="cl-hint"></p>`;

class Stage {
  position = 0;
  last = 0;
  playing = false;

  constructor(root, listing, seek) {
    root.innerHTML = STAGE;
    for (const part of "stage picture error text code source back forward play speed switch hint".split(" ")) {
      this[part] = root.querySelector(`.cl-${part}`);
    }
    this.seek = seek;
    this.list(listing);
    this.switch.onclick = () => this.showCode(!this.showsCode);
    this.back.onclick = () => this.move(-1);
    this.forward.onclick = () => this.move(1);
    this.play.onclick = () => this.setPlaying(!this.playing);
    this.picture.onkeydown = (event) => {
      const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (by) this.move(by), event.preventDefault(), event.stopPropagation();
    };
  }

  // A line that wraps goes on below its own first word.
  list({ pseudocode, source }) {
    const item = (content) => {
      const line = Object.assign(document.createElement("li"), content);
      line.style.setProperty("--indent", `${line.textContent.search(/\S|$/)}ch`);
      return line;
    };
    this.code.replaceChildren(...pseudocode.map((textContent) => item({ textContent })));
    this.source.replaceChildren(...source.map((innerHTML) => item({ innerHTML })));
    this.switch.hidden = !source.length;
  }

  showCode(on) {
    this.showsCode = this.switch.ariaPressed = on && !this.switch.hidden;
    this.stage.classList.toggle("cl-with-source", this.showsCode);
    this.light();
  }

  // Only the list that is shown has current lines.
  light() {
    if (!this.frame) return;
    const [list, numbers] = this.showsCode ? [this.source, this.frame.code] : [this.code, [this.frame.line]];
    for (const line of this.stage.querySelectorAll("[aria-current]")) line.ariaCurrent = null;
    const lines = numbers.map((number) => list.children[number - 1]).filter(Boolean);
    for (const line of lines) line.ariaCurrent = "step";
    if (lines.length) reveal(list, lines);
  }

  // The bitmap is already loaded, so the old picture turns into the new with no blank between.
  show(frame, bitmap) {
    const { picture } = this;
    if (picture.width !== bitmap.width) [picture.width, picture.height] = [bitmap.width, bitmap.height];
    picture.getContext("2d").drawImage(bitmap, 0, 0);
    picture.dataset.step = frame.index;
    this.tell(frame);
    if (this.playing) this.scheduleNext();
  }

  tell(frame) {
    this.picture.setAttribute("aria-label", frame.text);
    this.text.textContent = frame.text;
    this.frame = frame;
    this.light();
    this.forward.textContent = frame.next ? `${frame.next} ▸` : "Done";
    this.forward.setAttribute("aria-disabled", !frame.next);
    this.back.setAttribute("aria-disabled", frame.index === 0);
  }

  move(by) {
    this.setPlaying(false);
    const position = this.position + by;
    if (position >= 0 && position <= this.last) this.seek(position);
  }

  setPlaying(playing) {
    clearTimeout(this.timer);
    this.playing = playing && this.last > 0;
    this.play.textContent = this.playing ? "Pause" : "Play";
    this.text.setAttribute("aria-live", this.playing ? "off" : "polite");
    if (this.playing) this.seek(this.position < this.last ? this.position + this.stride : 0);
  }

  // Milliseconds for each step: slow enough to read in a short run, and faster in a long run.
  get pace() {
    return Math.min(1200, 30000 / this.last) / this.speed.value;
  }

  // Steps to advance at a time: more than 1 if pictures cannot be drawn fast enough.
  get stride() {
    return Math.min(Math.ceil(40 / this.pace), this.last - this.position);
  }

  scheduleNext() {
    clearTimeout(this.timer);
    if (this.position >= this.last) return this.setPlaying(false);
    this.timer = setTimeout(() => this.seek(this.position + this.stride), this.pace * this.stride);
  }
}

// Scroll to the first line, and to as many of the others as fit. A list that shows them stays still.
function reveal(list, lines) {
  let [top, bottom] = [Infinity, 0];
  for (const { offsetTop, offsetHeight } of lines) {
    const wider = [Math.min(top, offsetTop), Math.max(bottom, offsetTop + offsetHeight)];
    if (!bottom || wider[1] - wider[0] <= list.clientHeight) [top, bottom] = wider;
  }
  if (top < list.scrollTop || bottom > list.scrollTop + list.clientHeight) {
    list.scrollTop = (top + bottom - list.clientHeight) / 2;
  }
}

// A data URL is ready sooner than a Blob, which has to pass through another process. Often it is
// ready at once, while its load event would queue behind whatever else the page has to do.
async function decode(url) {
  const image = new Image();
  const loaded = new Promise((resolve) => (image.onload = resolve));
  await (image.src = url);
  if (!image.complete || !image.naturalWidth) await loaded;
  return image;
}
