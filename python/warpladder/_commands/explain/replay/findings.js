// Finds the steps that a finding is about, and lists the findings.

// `party` is an access, or only a thread and a line.
function stepsOfParty(block, party) {
  if (String(block.index) !== String(party.block)) return [];
  const rank = rankOf(block, party.thread), lane = rank % LANES;
  const fits = (step, { value }) =>
    !party.verb ||
    (step.memory &&
      block.memories[step.memory].bytes === party.memory_bytes &&
      party.offset >= value && party.offset < value + step.bytes &&
      !step.operation.endsWith(party.verb === "reads" ? "store" : "load"));
  return stepsOf(block)
    .filter((step) => step.warp === Math.floor(rank / LANES) && step.file === party.file && step.line === party.line)
    .filter((step) => lanesOf(step).some((one) => one.lane === lane && fits(step, one)))
    .map((step) => ({ step, lane }));
}

function partiesOf(finding) {
  if (finding.accesses.length) return finding.accesses;
  return finding.places
    .slice(0, finding.threads.length)
    .map(([file, line], at) => ({ ...finding.threads[at], file, line }));
}

// Of a loop's many trips, two that race within a block lie between the same barriers.
function sightingsOf(finding) {
  const parties = partiesOf(finding);
  const found = parties.map((party) => content.blocks.flatMap((block) => stepsOfParty(block, party)));
  const together = (one, other) => one.step.block === other.step.block && one.step.phase === other.step.phase;
  const first = found[0]?.find((one) => found[1]?.some((other) => together(one, other)));
  return parties.map((party, at) => {
    const seen = first ? found[at].find((one) => together(one, first)) : found[at][0];
    return { finding, party, ...seen };
  });
}

const sightings = content.findings.flatMap(sightingsOf);

function whyUnseen(party) {
  const who = `Thread ${indexText(party.thread)} of block ${indexText(party.block)}`;
  const traced = content.blocks.some((block) => String(block.index) === String(party.block));
  return traced
    ? `${who} has no such step here: the launch stopped before it, or the replay does not reach it.`
    : `${who} is in a block that this page does not replay; explain --block chooses another.`;
}

function listFindings(list, goToStep, goToLine) {
  content.findings.forEach((finding, at) => {
    const [file, line] = finding.places[0];
    const fold = element("details", { open: at === 0 }, element("summary", {}, `${finding.kind}, line ${line}`));
    fold.append(element("p", {}, ...withCode(finding.message)));
    if (finding.accesses.length) {
      const svg = document.createElementNS(document.getElementById("picture").namespaceURI, "svg");
      svg.setAttribute("aria-hidden", "true"); // the message says the same
      fold.append(svg);
      new ResizeObserver(() => drawAccesses(svg, finding.accesses)).observe(fold);
      queueMicrotask(() => drawAccesses(svg, finding.accesses));
    }
    const own = sightings.filter((one) => one.finding === finding);
    for (const { party, step } of own.filter((one) => one.step)) {
      const what = { reads: "read", writes: "write", updates: "update" }[party.verb] ?? "step";
      fold.append(element("button", { onclick: () => goToStep(step) }, `Show thread ${indexText(party.thread)}'s ${what}`));
    }
    if (!own.some((one) => one.step)) {
      fold.append(element("button", { onclick: () => goToLine(file, line) }, `Show line ${line}`));
    }
    for (const { party } of own.filter((one) => !one.step)) fold.append(element("p", { className: "muted" }, whyUnseen(party)));
    fold.append(element("p", {}, element("b", {}, "Usual cure: "), ...withCode(finding.cure)));
    list.append(fold);
  });
  if (content.failure) list.append(failureFold(goToStep));
}

// The last one is the one that left the value as it is.
const storeOfWrongValue = (blocks) => blocks.flatMap(stepsOf).findLast((step) => step.followed.length);

function failureFold(goToStep) {
  if (!content.result) return element("p", {}, content.failure);
  const fold = element("details", { id: "result", open: !content.findings.length }, element("summary", {}, content.failure));
  const [, before, wrong, after] = content.result.match(/^([^[]*)(\[[^\]]*\])?(.*)$/s);
  const first = element("b", {}, wrong ?? ""), tables = element("pre", { tabIndex: 0 }, before, first, after);
  fold.append(tables);
  // On a narrow screen, the first wrong value must be in view.
  queueMicrotask(() => (tables.scrollLeft = first.getBoundingClientRect().right - tables.getBoundingClientRect().right + 8));
  fold.append(element("p", { className: "muted" }, content.legend));
  const store = storeOfWrongValue(content.blocks), place = element("code", {}, content.first_wrong);
  fold.append(store
    ? element("button", { onclick: () => goToStep(store) }, "Show the store to ", place)
    : element("p", {}, "No step of this replay stores to ", place, "."));
  return fold;
}
