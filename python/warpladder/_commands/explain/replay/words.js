// What the page says about a step.
const byId = (id) => document.getElementById(id);

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children); // as text, never as markup
  return made;
}

// Findings put code between backticks.
const withCode = (text) => text.split("`").map((part, at) => (at % 2 ? element("code", {}, part) : part));

const number = (value) => value.toLocaleString("en");
const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

function indexText([x, y, z]) {
  if (z) return `(${x}, ${y}, ${z})`;
  return y ? `(${x}, ${y})` : `${x}`;
}

const memoryName = (step) => step.block.memories[step.memory].argument || step.memory;

const ACTIONS = {
  global_load: "loads from",
  shared_load: "loads from",
  constant_load: "loads from",
  global_store: "stores to",
  shared_store: "stores to",
  atomic: "uses an atomic on",
  shuffle: "shuffles",
  vote: "votes",
  warp_barrier: "waits for its own lanes",
  barrier: "waits at the barrier",
  branch: "splits at a branch",
};

function actionOf(step) {
  const action = `${step.inBulk ? "A bulk copy by warp" : "Warp"} ${step.warp} ${ACTIONS[step.operation]}`;
  if (!step.memory) return [action];
  const space = step.operation === "constant_load" ? "constant" : step.space;
  return [`${action} `, element("code", {}, memoryName(step)), `, in ${space} memory`];
}

// It tells apart the accesses of one line.
function elementsOf(step, lanes) {
  const all = distinct(lanes.map((one) => Math.floor(one.value / step.bytes)));
  const listed = all.length > 4 ? [...all.slice(0, 3), "…", all.at(-1)] : all;
  return `${all.length === 1 ? "element" : "elements"} ${listed.join(", ")}`;
}

function accessCost(step, lanes) {
  const places = distinct(lanes.map((one) => `${one.rank} ${one.value}`)).length;
  let shared = "";
  if (places < lanes.length && step.operation === "atomic") {
    shared = ` ${lanes.length - places} of them collide with another lane at one address.`;
  } else if (places < lanes.length && places > 1) {
    shared = ` Between them they name ${places} addresses.`;
  }
  if (step.space === "shared") {
    const waited = wavefrontsOf(step).filter((one) => one.waited).length;
    const why = waited
      ? `; bank conflicts add ${waited} of them, since a bank serves one word at a time`
      : ", with no bank conflict";
    return `${shared} That takes ${count(costOf(step), "wavefront")}${why}.`;
  }
  if (!costOf(step)) return shared;
  const fewest = Math.ceil((places * step.bytes) / SECTOR);
  const verdict = fewest < costOf(step) ? `where ${fewest} would hold the data` : "and none is wasted";
  return `${shared} That moves ${count(costOf(step), "sector")}, ${verdict}.`;
}

// The warps that have reached the barrier that ends this step's phase, this one included.
function arrivedBy(step) {
  const waiting = stepsOf(step.block).filter(
    (one) => one.operation === "barrier" && one.phase === step.phase,
  );
  const warps = distinct(waiting.map((one) => one.warp));
  return { arrived: warps.filter((warp) => warp <= step.warp), expected: warps.length };
}

function costText(step) {
  const lanes = lanesOf(step);
  const active = step.inBulk
    ? `No thread takes part. The lanes stand for ${count(lanes.length, "piece")} of the copy`
    : `${lanes.length} of ${LANES} lanes ${lanes.length === 1 ? "is" : "are"} active`;
  if (step.memory) return `${active}, at ${step.bytes}-byte ${elementsOf(step, lanes)}.${accessCost(step, lanes)}`;
  if (step.operation === "shuffle") {
    const kept = lanes.filter((one) => one.value === one.lane).length;
    const keep = kept ? ` ${count(kept, "lane")} ${kept === 1 ? "keeps its" : "keep their"} own.` : "";
    return `${active}. Values go straight from one lane's register to another's.${keep}`;
  }
  if (step.operation === "branch") {
    const ways = distinct(lanes.map((one) => one.value));
    const sizes = ways.map((way) => lanes.filter((one) => one.value === way).length);
    return `${active}. They part into groups of ${sizes.join(" and ")}, and while one group runs, the rest are idle.`;
  }
  if (step.operation !== "barrier") return `${active}.`;
  const { arrived, expected } = arrivedBy(step);
  if (arrived.length === expected) return "It is the last to arrive, so all the warps go on.";
  return `${arrived.length} of ${expected} warps ${arrived.length === 1 ? "has" : "have"} arrived. None goes on until all are here.`;
}

// The headings, and then a row for each active lane.
function laneTable(step) {
  const columns = [[step.inBulk ? "piece" : "lane", (one) => one.lane]];
  if (!step.inBulk) columns.push(["thread", (one) => indexText(threadAt(step.block, step.warp * LANES + one.lane))]);
  if (step.memory) {
    columns.push(["byte", (one) => number(one.value)]);
    columns.push(["element", (one) => number(Math.floor(one.value / step.bytes))]);
    columns.push(step.space === "shared" ? ["bank", bankOf] : ["sector", (one) => number(sectorOf(one))]);
  }
  if (step.operation === "shuffle") columns.push(["reads lane", (one) => one.value]);
  const values = valuesOf(step);
  if (values) columns.push(["value", (one) => values.get(one.lane)]);
  if (step.operation === "branch") columns.push(["condition", (one) => one.value]);
  const lanes = lanesOf(step);
  if (lanes.some((one) => one.rank !== null)) columns.push(["block's rank", (one) => one.rank ?? "own"]);
  return [columns.map(([name]) => name), ...lanes.map((one) => columns.map(([, cell]) => cell(one)))];
}
