// The paddle that a participant slides over a clip's last frame. Its geometry is the sidecar's `landing.paddle`.

const LOCKED = [224, 32, 32];
const SIDE_LIGHT = 0.62; // of the top's codes
const MARGIN = 0.25; // of the clip's own paddle on the screen, which holds the shade around it

const times = (row, [x, y, z]) => row[0] * x + row[1] * y + row[2] * z + row[3];
const pixel = ({ projection }, point) => [0, 1].map((i) => times(projection[i], point) / times(projection[2], point));

// A corner's bits say on which side of each axis it lies. Seen from outside, a face runs anticlockwise.
const TOP = [2, 6, 7, 3];
const FACES = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [0, 2, 3, 1], [4, 5, 7, 6], TOP];

export class Paddle {
  // `still` is a canvas that holds the frame.
  constructor(still, geometry) {
    Object.assign(this, geometry, { still, pen: still.getContext("2d") });
    for (const eye of this.eyes) this.#erase(eye);
    this.bare = this.pen.getImageData(0, 0, still.width, still.height);
  }

  #corners(eye, x) {
    const middle = [x, ...this.position.slice(1)];
    return Array.from({ length: 8 }, (_, i) => pixel(eye, middle.map((at, axis) => at + ((i >> axis & 1) - 0.5) * this.size[axis])));
  }

  // Paints out the clip's own paddle, blending each row between the pixels at its two ends.
  #erase(eye) {
    const corners = this.#corners(eye, this.position[0]);
    const [[left, right], [top, bottom]] = [0, 1].map((axis) => {
      const [least, most] = [Math.min, Math.max].map((pick) => pick(...corners.map((corner) => corner[axis])));
      const margin = 2 + MARGIN * (most - least);
      return [Math.max(least - margin, eye.place[axis]), Math.min(most + margin, eye.place[axis] + eye.place[axis + 2])].map(Math.round);
    });
    if (right - left < 2 || bottom <= top) return;
    const patch = this.pen.getImageData(left, top, right - left, bottom - top);
    const length = 4 * patch.width;
    for (let start = 0; start < patch.data.length; start += length)
      for (let i = 4; i < length - 4; i++) {
        const [first, last] = [start, start + length - 4].map((end) => patch.data[end + i % 4]);
        patch.data[start + i] = first + (last - first) * (i >> 2) / (patch.width - 1);
      }
    this.pen.putImageData(patch, left, top);
  }

  draw(x, isLocked) {
    const { pen } = this;
    pen.putImageData(this.bare, 0, 0);
    for (const eye of this.eyes) {
      const corners = this.#corners(eye, x);
      pen.save();
      pen.beginPath();
      pen.rect(...eye.place);
      pen.clip();
      for (const face of FACES) {
        const [a, b, c] = face.map((i) => corners[i]);
        if ((b[0] - a[0]) * (c[1] - a[1]) >= (b[1] - a[1]) * (c[0] - a[0])) continue;
        pen.beginPath();
        for (const i of face) pen.lineTo(...corners[i]);
        pen.fillStyle = `rgb(${(isLocked ? LOCKED : this.color).map((code) => code * (face === TOP ? 1 : SIDE_LIGHT))})`;
        pen.fill();
      }
      pen.restore();
    }
  }

  // The x at which the middle of its top is level with the pointer, in the eye's picture that is nearest to that.
  placeAt({ clientX, clientY }) {
    const box = this.still.getBoundingClientRect();
    const at = [clientX - box.left, clientY - box.top].map((length) => length * this.still.width / box.width);
    const away = ({ place }) => Math.hypot(at[0] - place[0] - place[2] / 2, at[1] - place[1] - place[3] / 2);
    const eye = this.eyes.reduce((best, other) => (away(other) < away(best) ? other : best));
    const [across, , depth] = eye.projection;
    const origin = [0, this.position[1] + this.size[1] / 2, this.position[2]];
    return (at[0] * times(depth, origin) - times(across, origin)) / (across[0] - at[0] * depth[0]);
  }
}
