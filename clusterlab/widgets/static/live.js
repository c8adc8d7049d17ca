// Connects a Stage to the kernel. Frames near the current one are prefetched, so that stepping needs
// no round trip. Each request waits for the reply to the last, so no queue forms in the kernel.
// The exception is that an urgent request does not wait for a prefetch.

const [WIDTH, HEIGHT] = [680, 390];
const PREFETCH_OFFSETS = [1, -1, 2, 3, -2, 4, 5, 6, -3, 7, 8];
const CACHE_SIZE = 24; // frames
const PREFETCH_DELAY = 200; // milliseconds after a rerun; prefetching sooner would delay the next rerun

const inPixels = ([x, y]) => [x * WIDTH, y * HEIGHT];

class Live {
  frames = new Map();
  gestures = [];
  request = null;
  visible = false;
  scale = 1;

  constructor(model, slider, root) {
    Object.assign(this, { model, slider });
    this.stage = new Stage(root, model.get("listing"), (index) => {
      slider.set("value", index);
      slider.save_changes();
      this.go(index);
    });
    this.stage.switch.onclick = () => {
      model.set("shows_code", !model.get("shows_code"));
      model.save_changes();
    };
    this.watchPointer(this.stage.picture);
    this.watchKeys(this.stage.picture);
  }

  open() {
    const opening = this.model.get("opening");
    Object.assign(this.stage, { position: opening.index, last: opening.last });
    this.stage.hint.textContent = opening.hint;
    this.run = opening.run;
    this.frames.clear();
    this.wait();
    this.keep(opening);
  }

  wait() {
    clearTimeout(this.idleTimer);
    this.idleTimer = setTimeout(() => {
      this.idleTimer = null;
      this.go(this.slider.get("value")); // in case it moved while the kernel was re-running
      this.ask();
    }, PREFETCH_DELAY);
  }

  showError() {
    const error = this.model.get("error");
    Object.assign(this.stage.error, { textContent: error, hidden: !error });
  }

  keep(frame) {
    const cached = { frame, bitmap: decode(frame.picture) };
    this.frames.set(frame.index, cached);
    const distance = (index) => Math.abs(index - this.stage.position);
    const farthest = [...this.frames.keys()].sort((a, b) => distance(b) - distance(a))[0];
    if (this.frames.size > CACHE_SIZE) this.frames.delete(farthest);
    // While the slider runs ahead of the kernel, a late frame is better than a frozen picture.
    if (frame.index === this.stage.position || (this.request?.urgent && !this.wanted)) this.show(cached);
  }

  get wanted() {
    return this.frames.get(this.stage.position);
  }

  async show(cached) {
    const turn = (this.turns = (this.turns ?? 0) + 1);
    const bitmap = await cached.bitmap;
    if (turn < this.shownTurn) return;
    [this.shownTurn, this.shown] = [turn, cached.frame];
    this.stage.show(cached.frame, bitmap);
  }

  go(index) {
    if (index === this.stage.position || index > this.stage.last) return;
    this.stage.position = index;
    if (this.wanted) this.show(this.wanted);
    else this.wait();
    this.ask();
  }

  ask() {
    if (!this.slider.comm_live) return; // a timer or a click can outlive the kernel
    const isUrgent = this.gestures.length > 0 || !this.wanted;
    if (this.request && (this.request.urgent || !isUrgent)) return;
    const { position, last, playing, stride } = this.stage;
    const isMissing = (i) => i >= 0 && i <= last && this.frames.get(i)?.frame.scale !== this.scale;
    const canPrefetch = this.visible && (playing || !this.idleTimer) && !this.held;
    const ahead = canPrefetch ? PREFETCH_OFFSETS.map((by) => position + by * (playing ? stride : 1)) : [];
    const index = [position, ...ahead].find(isMissing);
    const frame = { kind: "frame", index, run: this.run, scale: this.scale, urgent: index === position };
    const request = this.gestures.shift() ?? (index === undefined ? null : frame);
    if (request) this.model.send((this.request = { ...request, request: Math.random() }));
  }

  receive(reply) {
    if (reply.request !== this.request?.request) return; // another view of this player asked
    const failed = this.request.kind === "frame" && !reply.frame && this.request.run === this.run;
    if (reply.frame?.run === this.run) this.keep(reply.frame);
    this.request = null;
    if (failed) this.stage.setPlaying(false);
    if (!failed || this.gestures.length) this.ask();
  }

  // Match the screen's resolution, so that the picture is sharp on a projector or a HiDPI display.
  resize() {
    const scale = (this.stage.picture.clientWidth * devicePixelRatio) / WIDTH;
    this.stage.light(); // it cannot scroll until it has a size
    if (scale) this.scale = Math.min(Math.max(Math.ceil(scale * 10 - 0.2) / 10, 1), 2.5);
    this.ask();
  }

  // The pointer and the keyboard make the same gestures: hold, perhaps move, and let go.
  hold(at) {
    this.stage.setPlaying(false);
    this.held = { at, moved: null };
  }

  move(to) {
    this.report(this.held.moved ? "drag" : "grab", to);
    this.held.moved = to;
  }

  letGo() {
    if (this.held?.moved) this.report("drop", this.held.moved);
    this.held = null;
    this.ask();
  }

  report(kind, to) {
    if (kind !== "grab" && this.gestures.at(-1)?.kind === "drag") this.gestures.pop();
    this.gestures.push({ kind, at: this.held.at, to, urgent: true });
    this.ask();
  }

  watchPointer(picture) {
    const pixel = (event) => inPixels(this.cross.placeOf(event));
    picture.onpointerdown = (event) => {
      if (event.button !== 0) return;
      picture.setPointerCapture(event.pointerId);
      this.hold(pixel(event));
    };
    picture.onpointermove = (event) => {
      const [x, y] = pixel(event);
      if (!this.held || this.cross.out) {
        const over = ([left, bottom, w, h]) => x >= left && x <= left + w && y >= bottom && y <= bottom + h;
        picture.style.cursor = this.shown?.handles.some(over) ? "grab" : "crosshair";
      } else if (this.held.moved || Math.hypot(x - this.held.at[0], y - this.held.at[1]) > 3) {
        this.move([x, y]);
      }
    };
    picture.onpointerup = (event) => {
      if (this.held && !this.held.moved) this.report("click", pixel(event));
    };
    picture.onlostpointercapture = () => this.letGo();
  }

  watchKeys(picture) {
    const pixel = () => inPixels(this.cross.at);
    const drop = () => {
      this.letGo();
      this.cross.show(true);
    };
    const click = () => {
      this.hold(pixel());
      this.report("click", pixel());
      this.letGo();
    };
    const pickUp = () => {
      this.hold(pixel());
      this.cross.tell("Arrows drag what is under the cross (Shift: faster). Space drops it.");
    };
    let visited = null;
    const visit = (by) => {
      const centers = this.shown.handles.map(([left, bottom, w, h]) => [left + w / 2, bottom + h / 2]);
      const places = [...centers, ...this.model.get("opening").points];
      if (this.held || !places.length) return;
      visited = ((visited ?? (by > 0 ? -1 : 0)) + by + places.length) % places.length;
      this.cross.moveTo([places[visited][0] / WIDTH, places[visited][1] / HEIGHT]);
    };
    this.cross = new Cross(picture, {
      idle: "← and → step.",
      help: "N, P: next, previous target. Enter clicks. Space picks up.",
      keys: {
        enter: () => (this.held ? drop() : click()),
        " ": () => (this.held ? drop() : pickUp()),
        n: () => visit(1),
        p: () => visit(-1),
      },
      moved: () => this.held && this.move(pixel()),
      hidden: () => this.letGo(),
    });
  }
}

export default {
  async render({ model, el }) {
    const slider = await model.widget_manager.get_model(model.get("slider").replace("IPY_MODEL_", ""));
    // On a busy machine, the view can be made before the first frame has arrived.
    if (!model.get("opening").picture) await new Promise((arrived) => model.on("change:opening", arrived));
    const live = new Live(model, slider, el);
    const follow = () => live.go(slider.get("value"));
    const showCode = () => live.stage.showCode(model.get("shows_code"));
    model.on("change:shows_code", showCode);
    model.on("change:opening", () => live.open());
    model.on("change:error", () => live.showError());
    model.on("msg:custom", (reply) => live.receive(reply));
    slider.on("change:value", follow);
    showCode();
    live.open();
    live.showError();
    follow();

    const sizes = new ResizeObserver(() => live.resize());
    const visibility = new IntersectionObserver((changes) => {
      live.visible = changes.at(-1).isIntersecting;
      live.ask();
    });
    sizes.observe(live.stage.picture);
    visibility.observe(live.stage.picture);
    return () => {
      live.stage.setPlaying(false);
      live.visible = false;
      slider.off("change:value", follow);
      sizes.disconnect();
      visibility.disconnect();
    };
  },
};
