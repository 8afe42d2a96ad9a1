// Reads the values that blocks.py has packed, and shows those of a step.
const ARROW = " → ";

// A browser that cannot do this still has the steps.
async function inflate(block) {
  if (block.data || !globalThis.DecompressionStream) return;
  const packed = Uint8Array.from(atob(block.values), (letter) => letter.charCodeAt(0));
  const stream = new Response(packed).body.pipeThrough(new DecompressionStream("deflate"));
  const planes = new Uint8Array(await new Response(stream).arrayBuffer()), words = planes.length / WORD;
  block.data = new DataView(planes.map((_, at) => planes[(at % WORD) * words + Math.floor(at / WORD)]).buffer);
}

function fromHalf(bits) {
  const sign = bits >> 15 ? -1 : 1, exponent = (bits >> 10) & 31, fraction = bits & 1023;
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? 1024 + fraction : 2 * fraction) * 2 ** (exponent - 25);
}

function fromBfloat(bits) {
  return new Float32Array(Uint32Array.of(bits << 16).buffer)[0];
}

// In the fewest digits that tell it from the type's other values. `bits` is the type's precision.
function floatText(value, bits) {
  if (Number.isNaN(value)) return "nan";
  if (!Number.isFinite(value)) return value > 0 ? "inf" : "-inf";
  if (Object.is(value, -0)) return "-0";
  if (bits === 53 || (Number.isInteger(value) && Math.abs(value) < 1e15)) return String(value);
  const isSame = (text) =>
    bits === 24 ? Math.fround(text) === value : Math.abs(text - value) < Math.abs(value) * 2 ** -(bits + 1);
  const text = String(Number(range(9).map((at) => value.toPrecision(at + 1)).find(isSame) ?? value));
  return text.length > 15 ? Number(text).toExponential() : text;
}

// A word with a flag far above a count, as in `1<<62 | 35`, is no use in decimal.
function flaggedText(value, bits) {
  for (const shift of bits === 64 ? [62n, 32n] : [30n]) {
    const flag = value >> shift, rest = value - (flag << shift);
    if (flag > 0n && flag < 4n && rest < 1n << (shift === 32n ? 32n : shift - 4n)) return `${flag}<<${shift} | ${rest}`;
  }
  return String(value);
}

function numberText(data, at, type, mayHaveFlag) {
  const [, kind, width] = type.match(/([a-z]+)(\d+)/), bits = Number(width);
  if (type === "f64") return floatText(data.getFloat64(at, true), 53);
  if (type === "f32") return floatText(data.getFloat32(at, true), 24);
  if (type === "f16") return floatText(fromHalf(data.getUint16(at, true)), 11);
  if (type === "bf16") return floatText(fromBfloat(data.getUint16(at, true)), 8);
  const value = bits === 64 ? data.getBigUint64(at, true) : BigInt(data[`getUint${bits}`](at, true));
  if (kind === "b") return `0x${value.toString(16).padStart(bits / 4, "0")}`;
  const flagged = mayHaveFlag && bits >= 32 ? flaggedText(value, bits) : "";
  return flagged.includes("|") ? flagged : String(kind !== "u" && type !== "int8" ? BigInt.asIntN(bits, value) : value);
}

function valueText(data, at, fields, mayHaveFlag) {
  const numbers = fields.map(([offset, type]) => numberText(data, at + offset, type, mayHaveFlag));
  return numbers.length === 1 ? numbers[0] : `{${numbers.join(", ")}}`;
}

function typeText(fields) {
  const types = fields.map(([, type]) => type);
  if (types.length === 1) return types[0];
  return distinct(types).length === 1 ? `${types.length} × ${types[0]}` : `{${types.join(", ")}}`;
}

// The text for each active lane, or null if the page does not have them.
function valuesOf(step) {
  if (!step.fields || !step.block.data) return null;
  const lanes = lanesOf(step);
  const textAt = (place) => valueText(step.block.data, step.dataAt + place * step.width, step.fields, step.moment !== undefined);
  const own = new Map(lanes.map(({ lane }, at) => [lane, textAt(at)]));
  const textOf = ({ lane, value }, at) => {
    if (step.operation === "shuffle") return own.get(lane) + ARROW + (own.get(value) ?? "?");
    const before = step.operation === "atomic" ? textAt(lanes.length + at) : own.get(lane);
    return before === own.get(lane) ? before : before + ARROW + own.get(lane);
  };
  return new Map(lanes.map((one, at) => [one.lane, textOf(one, at)]));
}

function captionOf(step) {
  if (step.operation === "shuffle") return `What each lane gives${ARROW}what it gets`;
  if (step.operation === "atomic") return `What memory holds, before${ARROW}after`;
  return step.operation.endsWith("store") ? "What each lane stores" : "What each lane loads";
}

function showValues(pane, step, blamed) {
  const values = valuesOf(step);
  pane.ariaBusy = Boolean(globalThis.DecompressionStream) && !step.block.data;
  if (!values) {
    const isLeftOut = !step.fields && (step.memory || step.operation === "shuffle");
    const why = "To keep this page small, it has the values of only this line's earlier steps. explain --trace has them all.";
    return pane.replaceChildren(...(isLeftOut ? [element("p", { className: "muted" }, why)] : []));
  }
  const cells = lanesOf(step).map(({ lane, value }) => {
    const place = step.memory ? ` [${Math.floor(value / step.bytes)}]` : ` from ${value}`;
    const className = blamed.includes(lane) ? "blamed" : "";
    return element("li", { className }, element("small", {}, `lane ${lane}${place}`), element("span", {}, values.get(lane)));
  });
  // A power of two to a row, so that strides show as columns. A long value may take two lines.
  const longest = Math.max(...[...values.values()].map((text) => text.length));
  const pixels = Math.max(step.memory ? 76 : 86, 7.6 * Math.min(longest, Math.max(14, longest / 2 + 2)) + 10);
  const list = element("ol", { tabIndex: 0 }, ...cells);
  list.style.setProperty("--columns", [8, 4, 2].find((columns) => columns * pixels <= pane.clientWidth) ?? 1);
  pane.replaceChildren(element("p", { className: "muted" }, `${captionOf(step)}, as ${typeText(step.fields)}:`), list);
  list.scrollTop = (list.querySelector(".blamed")?.offsetTop ?? 0) - list.clientHeight / 2;
}
