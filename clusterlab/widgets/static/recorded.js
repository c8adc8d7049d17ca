// Connects a Stage to a recording, for saved pages and the site. A picture is a data URL or a
// file beside the page; a file is fetched only when its step is shown, or is next.

const RECORDED = `
  <div class="cl-screen"></div>
  <label class="cl-slider">Step <input type="range"> <output></output></label>`;

function replay(root) {
  const { frames, listing, start, code } = JSON.parse(root.querySelector("script").textContent);
  root.innerHTML = RECORDED;
  const [slider, readout] = root.querySelectorAll(".cl-slider > *");
  const stage = new Stage(root.querySelector(".cl-screen"), listing, seek);

  async function seek(position) {
    const frame = frames[(slider.value = stage.position = position)];
    const bitmap = await decode(frame.picture);
    if (position !== stage.position) return;
    stage.show(frame, bitmap);
    readout.value = `${frame.index} of ${frame.last}`;
    if (position < stage.last) decode(frames[position + 1].picture);
  }

  slider.max = stage.last = frames.length - 1;
  slider.oninput = () => seek(slider.valueAsNumber);
  if (frames[0].last > stage.last) {
    const steps = (frames[0].last + 1).toLocaleString("en");
    stage.hint.textContent = `A long run: this recording holds ${frames.length} of its ${steps} steps.`;
  }
  stage.showCode(code);
  const first = frames.findIndex((frame) => frame.index === start);
  stage.tell(frames[first]); // show the text at once; the picture loads when it is scrolled into view

  const visibility = new IntersectionObserver((changes) => {
    if (!changes.some((change) => change.isIntersecting)) return;
    visibility.disconnect();
    seek(first);
  }, { rootMargin: "100%" });
  visibility.observe(root);
}

document.querySelectorAll(".cl-player").forEach(replay);
