// Plays one participant's list: index.html?participant=1. Each row is a jsPsych trial.

import { REPLAY, questionTypes } from "./questions.js";
import { Screen, download, element } from "./screen.js";
import { fileName, header, parse, record, scores } from "./table.js";

// Sends each answer to serve.js. On any other server, or if that stops, they become a download.
class Responses {
  answers = [];
  #sent = 0;
  #queue = Promise.resolve();

  constructor(participant, rows) {
    this.participant = participant;
    this.rows = rows;
    this.address = `responses/${participant}`;
  }

  // Finds the first row that has no answer yet.
  async open() {
    const reply = await fetch(this.address, { cache: "no-store" });
    this.hasServer = reply.headers.has("wavetank-responses");
    if (this.hasServer && !reply.ok) throw new Error(await reply.text());
    this.first = this.hasServer ? await reply.json() : 0;
  }

  async #send() {
    for (; this.hasServer && this.#sent < this.answers.length; this.#sent++) {
      const body = JSON.stringify({ index: this.first + this.#sent, answer: this.answers[this.#sent] });
      const headers = { "content-type": "application/json" };
      const reply = await fetch(this.address, { method: "POST", headers, body }).catch(() => null);
      if (!reply?.ok) return;
    }
  }

  add(answer) {
    this.answers.push(answer);
    this.#queue = this.#queue.then(() => this.#send());
  }

  get areSafe() {
    return this.#sent === this.answers.length;
  }

  async close() {
    await this.#queue;
    if (this.areSafe) return;
    const lines = this.answers.map((answer, i) => record(this.rows[this.first + i], answer));
    const file = new Blob([header(this.rows[0]), ...lines], { type: "text/csv" });
    element("a", { href: URL.createObjectURL(file), download: fileName(this.participant) }).click();
    this.#sent = this.answers.length;
  }
}

// A jsPsych plugin whose trial is an async function that returns its data.
class Step {
  static info = {
    name: "wavetank",
    version: "1",
    parameters: { run: { type: globalThis.jsPsychModule?.ParameterType.FUNCTION } },
    data: {},
  };

  trial(_display, { run }) {
    return run();
  }
}

function buildTimeline(screen, responses) {
  const { questions, text } = screen.design;
  const rows = responses.rows.slice(responses.first);
  let seen;

  async function instruct() {
    await screen.choose([" "], (button) => [
      element("p", {}, text.instructions),
      element("p", { className: "hint" }, button(" ", text.start)),
    ], "instructions");
    // Where a browser refuses, `zoom` records what that did to the clips.
    await document.documentElement.requestFullscreen?.().catch(() => {});
  }

  async function ask(row, i) {
    const question = questions[row.question];
    if (row.trial_number !== rows[i - 1]?.trial_number) seen = await screen.play(row);
    for (let replays = 0; ; replays++) {
      if (rows[i + 1]) screen.preload(rows[i + 1]);
      const asked = performance.now();
      const response = await questionTypes[question.type](screen, question, row);
      if (response !== REPLAY) {
        const rt_ms = Math.round(performance.now() - asked);
        const answer = { response, rt_ms, replays, ...seen, player: "jspsych", time: new Date().toISOString() };
        responses.add(answer);
        await screen.held;
        return { ...row, ...answer, ...scores(row, answer) };
      }
      seen = await screen.play(row);
    }
  }

  for (const row of rows)
    if (!questionTypes[questions[row.question]?.type]) throw new Error(`design.json has no question "${row.question}"`);
  screen.preload(rows[0]);
  return [instruct, ...rows.map((row, i) => () => ask(row, i))].map((run) => ({ type: Step, run }));
}

async function run(participant) {
  const design = await (await download("../design.json")).json();
  const rows = parse(await (await download(`../${fileName(participant)}`)).text());
  const responses = new Responses(participant, rows);
  await responses.open();
  if (responses.first >= rows.length) throw new Error(`participant ${participant} has finished already`);
  addEventListener("beforeunload", (event) => responses.areSafe || event.preventDefault());

  // A global, so that code added for JATOS or another host can reach its data.
  globalThis.jsPsych = initJsPsych();
  const screen = new Screen(jsPsych, design);
  try {
    await jsPsych.run(buildTimeline(screen, responses));
  } finally {
    await responses.close();
  }
  screen.show(() => [element("p", {}, design.text.end)], "end");
}

const participant = Number(new URLSearchParams(location.search).get("participant"));
if (globalThis.initJsPsych) {
  document.querySelector("#advice").remove();
  document.querySelector("form").hidden = Boolean(participant);
  if (participant)
    run(participant).catch((error) =>
      document.body.replaceChildren(element("p", { id: "advice" }, `The experiment cannot go on: ${error.message}.`)));
}
