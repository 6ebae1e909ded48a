// The kinds of question, by the `type` that design.json gives. To add one, add a member:
// an async function of (screen, question, row) that returns the response, or REPLAY.

import { Paddle } from "./paddle.js";
import { element } from "./screen.js";

export const REPLAY = Symbol("replay");

const KEY_STEPS = 200; // from one end of a paddle's range to the other
const LOCKED_MS = 500;

export const questionTypes = {
  // A point from 1, which is the left end.
  async scale(screen, { prompt, labels }) {
    const { replay, text } = screen.design;
    const keys = labels.map((_, i) => String(i + 1));
    const key = await screen.choose(replay ? [...keys, "r"] : keys, (button) => [
      element("p", { className: "prompt" }, prompt),
      element("div", { className: "scale" }, ...keys.map((key, i) => button(key, element("b", {}, key), labels[i]))),
      element("p", { className: "hint" }, replay ? button("r", text.replay) : ""),
    ]);
    return key === "r" ? REPLAY : Number(key);
  },

  // The x of the paddle's centre, in metres.
  async paddle(screen, { prompt, hint, paddles: geometries }) {
    const { replay, text } = screen.design;
    const paddles = screen.stills.map((still) => new Paddle(still, geometries[still.dataset.clip]));
    const [least, most] = paddles[0].range;
    let x;
    const move = (to, isLocked) => {
      x = Math.min(most, Math.max(least, to));
      for (const paddle of paddles) paddle.draw(x, isLocked);
    };
    const root = screen.show(() => [
      element("p", { className: "prompt" }, prompt),
      element("p", { className: "hint" }, replay ? `${hint}. ${text.replay}` : hint),
    ], "placing");
    root.prepend(...screen.stills);
    move(paddles[0].position[0]);

    const listening = new AbortController();
    const listen = (type, listener) => addEventListener(type, listener, { signal: listening.signal });
    const follow = (event) => move((paddles.findLast(({ still }) => event.clientX >= still.offsetLeft) ?? paddles[0]).placeAt(event));
    const wantsReplay = await new Promise((resolve) => {
      listen("pointermove", follow);
      listen("pointerdown", (event) => {
        follow(event);
        listen("pointerup", () => resolve(false));
      });
      listen("keydown", ({ key, repeat }) => {
        move(x + ((key === "ArrowRight") - (key === "ArrowLeft")) * (most - least) / KEY_STEPS);
        if (!repeat && (key === " " || (replay && key.toLowerCase() === "r"))) resolve(key !== " ");
      });
    });
    listening.abort();
    if (wantsReplay) return REPLAY;
    move(x, true);
    screen.hold(LOCKED_MS);
    return Number(x.toFixed(6));
  },
};
