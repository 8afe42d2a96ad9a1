// Unpacks what blocks.py has packed, and works out what a step does to sectors and banks.
const LANES = 32, BANKS = 32, WORD = 4, SECTOR = 32;
const content = JSON.parse(document.getElementById("content").textContent);

const range = (length) => [...Array(length).keys()];
const distinct = (values) => [...new Set(values)];
const ascending = (values) => [...values].sort((a, b) => a - b);
const threadsIn = (block) => block.size[0] * block.size[1] * block.size[2];
const warpsIn = (block) => Math.ceil(threadsIn(block) / LANES);
const rankOf = (block, [x, y, z]) => (z * block.size[1] + y) * block.size[0] + x;

function threadAt(block, rank) {
  const [width, height] = block.size;
  return [rank % width, Math.floor(rank / width) % height, Math.floor(rank / width / height)];
}

function stepsOf(block) {
  let warp = 0, phase = 0, dataEnd = 0;
  const bases = [];
  block.unpacked ??= block.steps.map((move, index) => {
    const [kind, pattern, warpsOn, phasesOn, bytesOn] = block.moves[move];
    const base = (bases[kind] = (bases[kind] ?? 0) + bytesOn);
    warp += warpsOn;
    phase += phasesOn;
    const [operation, file, line, memory, space, bytes, layout, inBulk] = block.kinds[kind];
    const [width, fields] = layout ?? [0, null], dataAt = dataEnd;
    const step = { block, warp, phase, operation, file, line, memory, space, bytes, pattern, base, width, fields, dataAt, inBulk };
    // An atomic has each lane's old value too.
    dataEnd += width * block.patterns[pattern][1].length * (operation === "atomic" ? 2 : 1);
    return { ...step, followed: block.followed[index] ?? [], moment: block.moments[index] };
  });
  return block.unpacked;
}

const costOf = (step) => step.block.patterns[step.pattern][3];

// `value` is a byte offset, the lane that a shuffle reads, or a branch's outcome. `rank` is that of
// the block whose shared memory it reaches, or null for its own.
function lanesOf(step) {
  const [mask, values, ranks] = step.block.patterns[step.pattern];
  return range(LANES)
    .filter((lane) => (mask >>> lane) & 1)
    .map((lane, at) => ({ lane, value: values[at] * (step.bytes ?? 1) + step.base, rank: ranks[at] ?? null }));
}

const sectorOf = (one) => Math.floor(one.value / SECTOR);
const wordOf = (one) => Math.floor(one.value / WORD);
const bankOf = (one) => ((wordOf(one) % BANKS) + BANKS) % BANKS;

// The rule of common/sim/counting/cost.cpp: wide accesses go by parts of the warp.
function lanesPerWavefront(step, lanes) {
  if (step.bytes <= WORD) return LANES;
  const at = new Map(lanes.map((one) => [one.lane, one.value]));
  const paired = (distance) =>
    lanes.every((one) => (at.get(one.lane ^ distance) ?? one.value) === one.value);
  const fit = (BANKS * WORD) / step.bytes;
  return step.operation === "shared_load" && (paired(1) || paired(2)) ? 2 * fit : fit;
}

// One for each pass through the banks. `waited` marks those that only a conflict has made.
function wavefrontsOf(step) {
  const wavefronts = [];
  for (const rank of distinct(lanesOf(step).map((one) => one.rank))) {
    const lanes = lanesOf(step).filter((one) => one.rank === rank);
    const size = lanesPerWavefront(step, lanes);
    for (let first = 0; first < LANES; first += size) {
      const own = [], queues = range(BANKS).map(() => []);
      for (const one of lanes.filter(({ lane }) => lane >= first && lane < first + size)) {
        const queue = queues[bankOf(one)];
        if (!queue.includes(wordOf(one))) queue.push(wordOf(one));
        const turn = queue.indexOf(wordOf(one));
        (own[turn] ??= { waited: turn > 0, lanes: [] }).lanes.push(one);
      }
      wavefronts.push(...own);
    }
  }
  return wavefronts;
}
