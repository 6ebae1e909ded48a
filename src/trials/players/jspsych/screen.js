// What the participant sees: text for each eye, and clips at one pixel to a screen pixel.

const STUDY = "../../";
const SPACING = 16; // pixels between two clips that play at once

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children); // strings become text, never markup
  return made;
}

export async function download(path) {
  const reply = await fetch(path, { cache: "no-cache" });
  if (!reply.ok) throw new Error(`${path} cannot be loaded (${reply.status})`);
  return reply;
}

const happens = (video, event) =>
  new Promise((resolve, reject) => {
    video.addEventListener(event, resolve);
    video.addEventListener("error", () => reject(new Error(`this browser cannot play a clip: ${video.error.message}`)));
  });

function stillOf(video) {
  const still = element("canvas", { width: video.videoWidth, height: video.videoHeight, style: video.style.cssText });
  still.dataset.clip = video.dataset.clip;
  still.getContext("2d").drawImage(video, 0, 0);
  return still;
}

export class Screen {
  #clips = new Map(); // by path, the promise of its bytes
  stills = []; // canvases in the places of the clips that played last, with their last frames
  held; // a promise; what is shown stays until it settles

  constructor(jsPsych, design) {
    this.jsPsych = jsPsych;
    this.design = design;
  }

  // `contents` returns an array of elements. It is called once for each eye.
  show(contents, className = "") {
    const { eyes } = this.design;
    const panel = () => element("div", { className: "panel" }, ...contents());
    const panels = Array.from({ length: eyes === "shared" ? 1 : 2 }, panel);
    const root = element("div", { className: `panels ${eyes} ${className}` }, ...panels);
    this.jsPsych.getDisplayElement().replaceChildren(root);
    return root;
  }

  hold(milliseconds) {
    this.held = new Promise((resolve) => setTimeout(resolve, milliseconds));
  }

  // Shows contents(button), and waits for one of the keys or a button(key, ...children).
  async choose(keys, contents, className) {
    const key = await new Promise((resolve) => {
      this.show(() => contents((key, ...children) => element("button", { onclick: () => resolve(key) }, ...children)), className);
      this.jsPsych.pluginAPI.getKeyboardResponse({
        callback_function: (press) => resolve(press.key.toLowerCase()),
        valid_responses: keys,
        allow_held_key: false,
      });
    });
    this.jsPsych.pluginAPI.cancelAllKeyboardResponses();
    return key;
  }

  // A row's clips: an array for each turn, of those that play at once.
  #turns(row) {
    const roles = row.stimulus ? ["stimulus"] : ["left", "right"];
    const turns = roles.map((role) => [row[role], row[`eye2_${role}`]].filter(Boolean));
    return this.design.arrangement === "sequential" ? turns : [turns.flat()];
  }

  // Holds this row's clips whole in memory, so that none stalls, and lets the others go.
  preload(row) {
    const load = (path) => this.#clips.get(path) ?? download(STUDY + path).then((reply) => reply.blob());
    this.#clips = new Map(this.#turns(row).flat().map((path) => [path, load(path)]));
  }

  async #open(path) {
    const src = URL.createObjectURL(await this.#clips.get(path));
    const video = element("video", { src, muted: true, playsInline: true, disablePictureInPicture: true });
    video.dataset.clip = path;
    await happens(video, "canplaythrough");
    return video;
  }

  // Centres each in its share of the row, on whole pixels. Returns the zoom, below 1 if they had to shrink.
  #place(videos) {
    const [width, height] = [innerWidth, innerHeight].map((length) => Math.round(length * devicePixelRatio));
    const [widest, tallest] = ["videoWidth", "videoHeight"].map((side) => Math.max(...videos.map((video) => video[side])));
    const screenEach = this.design.eyes !== "shared";
    const spacing = screenEach ? 0 : SPACING;
    const zoom = Math.min(1, height / tallest, (width - spacing * (videos.length - 1)) / videos.length / widest);
    const pitch = screenEach ? width / videos.length : widest * zoom + spacing;
    const css = (pixels) => `${Math.round(pixels) / devicePixelRatio}px`;
    videos.forEach((video, i) => {
      const size = [video.videoWidth * zoom, video.videoHeight * zoom];
      Object.assign(video.style, {
        left: css(width / 2 + (i - (videos.length - 1) / 2) * pitch - size[0] / 2),
        top: css(2 * Math.floor((height - size[1]) / 4)), // an odd row would swap interleaved eyes
        width: css(size[0]),
        height: css(size[1]),
      });
    });
    return zoom;
  }

  async play(row) {
    const root = this.show(() => [], "playing");
    this.preload(row);
    const turns = await Promise.all(this.#turns(row).map((paths) => Promise.all(paths.map((path) => this.#open(path)))));
    const seen = { zoom: 1, dropped_frames: 0 };
    for (const videos of turns) {
      await new Promise((resolve) => setTimeout(resolve, 1000 * this.design.gap));
      seen.zoom = Math.min(seen.zoom, Number(this.#place(videos).toFixed(4)));
      root.append(...videos);
      await Promise.all(videos.flatMap((video) => [happens(video, "ended"), video.play()]));
      this.stills = videos.map(stillOf);
      for (const video of videos) {
        seen.dropped_frames += video.getVideoPlaybackQuality().droppedVideoFrames;
        video.remove();
        URL.revokeObjectURL(video.src);
        video.removeAttribute("src");
        video.load(); // frees the decoder now
      }
    }
    return seen;
  }
}
