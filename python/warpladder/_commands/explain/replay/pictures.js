// Draws a step. Pictures are drawn in pixels, so that their text keeps its size on a phone.
const ROW = 20, LANES_AT = 18, BELOW_LANES = LANES_AT + ROW, TARGETS_AT = 104;

class Picture {
  constructor(svg) {
    svg.replaceChildren();
    this.svg = svg;
    this.width = svg.getBoundingClientRect().width || 320;
    this.cell = this.width / LANES;
  }

  add(tag, attributes, text) {
    const shape = document.createElementNS(this.svg.namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
    if (text !== undefined) shape.textContent = text;
    this.svg.append(shape);
  }

  box(x, y, width, height, kind) {
    this.add("rect", { x, y, width: Math.max(width, 1), height, class: kind });
  }

  label(x, y, text, anchor = "start", kind = "") {
    this.add("text", { x, y, "text-anchor": anchor, class: kind }, text);
  }

  link(x1, y1, x2, y2, kind = "") {
    this.add("line", { x1, y1, x2, y2, class: `link ${kind}` });
  }

  arrow(x1, y1, x2, y2, kind = "one") {
    this.link(x1, y1, x2, y2, kind);
    const turn = (Math.atan2(y2 - y1, x2 - x1) * 180) / Math.PI;
    const transform = `translate(${x2} ${y2}) rotate(${turn})`;
    this.add("path", { d: "M0 0L-8 -3.5V3.5Z", transform, class: `head ${kind}` });
  }

  middle(column) {
    return (column + 0.5) * this.cell;
  }

  // 32 cells. Where their numbers do not fit inside, every fourth stands above or below.
  row(y, kindOf, what, numbersAt) {
    for (const column of range(LANES)) {
      const kind = kindOf(column);
      this.box(column * this.cell + 0.5, y, this.cell - 1, ROW, `${what} ${kind}`);
      if (this.cell >= 15) {
        this.label(this.middle(column), y + 14, column, "middle", /one|bad/.test(kind) ? "inside" : "dark");
      } else if (column % 4 === 0 && column >= 8) {
        this.label(this.middle(column), numbersAt, column, "middle");
      }
    }
  }

  end(height) {
    this.svg.setAttribute("height", height);
  }
}

function drawSectors(picture, step, lanes, blamed) {
  const sectors = ascending(distinct(lanes.map(sectorOf)));
  const gaps = sectors.map((sector, at) => at > 0 && sector > sectors[at - 1] + 1);
  const GAP = 0.4, slots = sectors.length + GAP * gaps.filter(Boolean).length;
  const size = Math.min((picture.width - 2) / slots, picture.width / 4);
  const lefts = new Map();
  let left = (picture.width - size * slots) / 2, freeFrom = 0;
  sectors.forEach((sector, at) => {
    if (gaps[at] && size >= 30) picture.label(left + (GAP * size) / 2, TARGETS_AT + 18, "…", "middle");
    left += gaps[at] ? GAP * size : 0;
    lefts.set(sector, left);
    picture.box(left, TARGETS_AT, size, 28, "sector idle");
    const text = number(sector * SECTOR), room = 6.5 * text.length;
    if (left >= freeFrom && left + room <= picture.width) {
      picture.link(left, TARGETS_AT + 28, left, TARGETS_AT + 33, "idle");
      picture.label(left, TARGETS_AT + 44, text);
      freeFrom = left + room + 8;
    }
    left += size;
  });
  for (const one of lanes) {
    const x = lefts.get(sectorOf(one)) + (size * (one.value - sectorOf(one) * SECTOR)) / SECTOR;
    const width = (size * step.bytes) / SECTOR;
    const collides = step.operation === "atomic" && lanes.some((two) => two !== one && two.value === one.value);
    const kind = collides || blamed.includes(one.lane) ? "bad" : "one";
    picture.box(x, TARGETS_AT, width - (width > 4 ? 1 : 0), 28, kind);
    picture.link(picture.middle(one.lane), BELOW_LANES, x + width / 2, TARGETS_AT, kind);
  }
  for (const x of lefts.values()) picture.box(x, TARGETS_AT - 3, size, 34, "box");
  picture.end(TARGETS_AT + 50);
  return "Each box is a sector, over its offset in bytes. Its grey bytes are moved and not used.";
}

function drawBanks(picture, step, lanes, blamed) {
  const wavefronts = wavefrontsOf(step), words = Math.max(1, step.bytes / WORD);
  const queued = wavefronts.filter((one) => one.waited).flatMap((one) => one.lanes);
  const banksOf = (some) => some.flatMap((one) => range(words).map((word) => bankOf(one) + word));
  const used = banksOf(lanes), crowded = banksOf(queued);
  for (const one of lanes) {
    const kind = queued.some(({ lane }) => lane === one.lane) || blamed.includes(one.lane) ? "bad" : "";
    const x = picture.cell * (bankOf(one) + words / 2);
    picture.link(picture.middle(one.lane), BELOW_LANES, x, TARGETS_AT, kind);
  }
  const kindOf = (bank) => (crowded.includes(bank) ? "bad" : used.includes(bank) ? "other" : "idle");
  picture.row(TARGETS_AT, kindOf, "bank", TARGETS_AT + ROW + 13);
  picture.label(0, TARGETS_AT + ROW + 13, "banks");

  const top = TARGETS_AT + ROW + 38, height = Math.max(5, Math.min(16, 128 / wavefronts.length));
  picture.label(0, top - 5, "wavefronts");
  wavefronts.forEach((wavefront, at) => {
    const y = top + at * height;
    picture.box(0, y, picture.width, height - 1, "wavefront idle");
    for (const bank of distinct(wavefront.lanes.map(bankOf))) {
      picture.box(bank * picture.cell + 0.5, y, words * picture.cell - 1, height - 1, wavefront.waited ? "bad" : "one");
    }
  });
  picture.end(top + wavefronts.length * height + 4);
  return "Each row is a wavefront, with the banks that serve a word in it. Orange lanes had to queue.";
}

function drawShuffle(picture, lanes, blamed) {
  for (const { lane, value } of lanes) {
    const kind = blamed.includes(lane) ? "bad" : value === lane ? "idle" : "one";
    picture.arrow(picture.middle(value), BELOW_LANES, picture.middle(lane), TARGETS_AT + 20, kind);
  }
  const kindOf = (lane) => (lanes.some((one) => one.lane === lane) ? "other" : "idle");
  picture.row(TARGETS_AT + 20, kindOf, "receiver", TARGETS_AT + 53);
  picture.label(0, TARGETS_AT + 53, "receivers");
  picture.end(TARGETS_AT + 60);
  return "An arrow goes from the lane that has the value to the lane that asks for it.";
}

function drawArrivals(picture, step) {
  const warps = warpsIn(step.block), size = Math.min(picture.width / warps, 44), { arrived } = arrivedBy(step);
  picture.label(0, 72, "warps");
  for (const warp of range(warps)) {
    const here = arrived.includes(warp);
    picture.box(warp * size + 0.5, 78, size - 1, ROW, here ? "one" : "idle");
    if (size >= 15) picture.label((warp + 0.5) * size, 92, warp, "middle", here ? "inside" : "dark");
  }
  picture.end(104);
  return "The dark warps have arrived.";
}

// `blamed` are the lanes that a finding names. Gives the key to the picture.
function drawStep(svg, step, blamed) {
  const picture = new Picture(svg), lanes = lanesOf(step);
  const kindOf = (lane) => {
    const one = lanes.find((some) => some.lane === lane);
    if (!one) return "idle";
    if (blamed.includes(lane)) return "active bad blamed";
    return step.operation === "branch" && one.value !== lanes[0].value ? "active other" : "active one";
  };
  picture.label(0, 12, "lanes");
  picture.row(LANES_AT, kindOf, "lane", 12);
  if (step.memory) return (step.space === "shared" ? drawBanks : drawSectors)(picture, step, lanes, blamed);
  if (step.operation === "shuffle") return drawShuffle(picture, lanes, blamed);
  if (step.operation === "barrier") return drawArrivals(picture, step);
  picture.end(BELOW_LANES + 6);
  return step.operation === "branch" ? "Each shade of blue goes its own way. Grey lanes are idle." : "";
}

// The one access that goes astray, or the two that meet, over the memory that they aim at.
function drawAccesses(svg, accesses) {
  const picture = new Picture(svg), { width } = picture, [first] = accesses;
  const low = Math.min(0, first.offset), high = Math.max(first.memory_bytes, first.offset + first.bytes);
  const place = (offset) => 4 + ((width - 8) * (offset - low)) / (high - low);
  const spot = Math.min(Math.max(place(first.offset + first.bytes / 2), 8), width - 8);
  // One element past the end of a million must still be seen to lie outside.
  const start = first.offset < 0 ? Math.max(place(0), 20) : 4;
  const end = high > first.memory_bytes ? Math.min(place(first.memory_bytes), width - 20) : width - 4;
  picture.box(start, 74, end - start, ROW, "other");
  picture.box(spot - 4, 70, 8, ROW + 8, "bad");
  accesses.forEach((access, at) => {
    const [x, anchor] = at ? [width - 4, "end"] : [4, "start"];
    picture.label(x, 12, `thread ${indexText(access.thread)} of block ${indexText(access.block)}`, anchor, "dark");
    picture.label(x, 27, `${access.verb} on line ${access.line}`, anchor, "dark");
    picture.arrow(at ? width - 50 : 50, 33, spot + (at ? 2 : -2), 69, "bad");
  });
  picture.label(4, 112, `byte ${number(first.offset)}, of ${number(first.memory_bytes)}`);
  picture.end(118);
}
