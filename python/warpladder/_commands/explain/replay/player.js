// Keeps the place in the replay, and ties the controls to it.
const MILLISECONDS_A_STEP = 900;
const player = { block: null, steps: [], at: 0, timer: null, file: null };

function listSource(file) {
  const stepped = new Set(player.steps.filter((step) => step.file === file).map((step) => step.line));
  const faulty = content.findings.flatMap((one) => one.places).filter(([at]) => at === file);
  const { name, lines } = content.files[file], rows = [];
  const code = content.machine_code.kernels[content.machine_code.of_launch[player.block?.launch]];
  lines.forEach(([line, text], at) => {
    if (at > 0 && lines[at - 1][0] < line - 1) rows.push(element("div", { className: "line" }, element("span", {}, "…")));
    const label = stepped.has(line)
      ? element("button", { title: "Go to this line's next step", onclick: () => goToNextOn(file, line) }, line)
      : element("span", {}, line);
    const className = faulty.some(([, bad]) => bad === line) ? "line faulty" : "line";
    rows.push(element("div", { id: `line-${line}`, className }, label, element("code", {}, text)));
    const instructions = byId("sass").checked && code?.[`${file}:${line}`];
    if (instructions) rows.push(element("pre", { className: "sass" }, instructions.join("\n")));
  });
  byId("sass-choice").hidden = !code;
  byId("file").textContent = name;
  byId("source").replaceChildren(...rows);
  player.file = file;
}

function showLine(file, line) {
  if (player.file !== file) listSource(file);
  const pane = byId("source"), row = byId(`line-${line}`);
  pane.querySelector(".current")?.classList.remove("current");
  if (!row) return;
  row.classList.add("current");
  // Not scrollIntoView, which would also move a lesson that has this page in a frame.
  const top = row.offsetTop - pane.scrollTop;
  if (top < 20 || top + row.offsetHeight > pane.clientHeight - 20) {
    pane.scrollTop = row.offsetTop - (pane.clientHeight - row.offsetHeight) / 2;
  }
}

function showLanes(step) {
  const rowOf = (cells, at) => element("tr", {}, ...cells.map((cell) => element(at ? "td" : "th", {}, cell)));
  byId("lanes").replaceChildren(...laneTable(step).map(rowOf));
}

function caveatOf(block) {
  if (!block.finished) return "This launch was stopped, so a block's last steps may be missing.";
  return block.truncated ? "This block is long, so only each warp's first steps are here." : "";
}

function show() {
  const step = player.steps[player.at], last = player.steps.length - 1;
  const seen = sightings.filter((one) => one.step === step);
  showLine(step.file, step.line);
  byId("action").replaceChildren(...actionOf(step));
  byId("cost").textContent = costText(step);
  const blamed = [...seen.map((one) => one.lane), ...step.followed];
  byId("key").textContent = drawStep(byId("picture"), step, blamed);
  byId("fault").hidden = !blamed.length;
  byId("fault").textContent = [
    ...seen.map(({ lane, party, finding }) => `Lane ${lane} is thread ${indexText(party.thread)}, which the ${finding.kind} on line ${finding.places[0][1]} is about.`),
    ...step.followed.slice(0, 1).map((lane) => `Lane ${lane} stores to ${content.first_wrong}, the first value that ends up wrong.`),
  ].join(" ");
  showValues(byId("values"), step, blamed);
  followInTiles(step);
  byId("caveat").textContent = caveatOf(player.block);
  showLanes(step);
  Object.assign(byId("position"), { max: last, value: player.at });
  byId("counter").textContent = `step ${number(player.at + 1)} of ${number(last + 1)}`;
  for (const id of ["back", "phase-back"]) byId(id).ariaDisabled = player.at === 0;
  for (const id of ["next", "phase-next"]) byId(id).ariaDisabled = player.at === last;
}

function goTo(at) {
  player.at = Math.min(Math.max(at, 0), player.steps.length - 1);
  show();
}

function setPlaying(playing) {
  clearInterval(player.timer);
  const advance = () => {
    goTo(player.at + 1);
    if (player.at === player.steps.length - 1) setPlaying(false);
  };
  player.timer = playing ? setInterval(advance, MILLISECONDS_A_STEP) : null;
  byId("play").textContent = playing ? "Pause" : "Play";
  byId("said").ariaLive = playing ? "off" : "polite";
  if (playing && player.at === player.steps.length - 1) goTo(0);
}

function moveTo(at) {
  setPlaying(false);
  goTo(at);
}

function nextPhase() {
  const { phase } = player.steps[player.at];
  const found = player.steps.findIndex((step) => step.phase > phase);
  moveTo(found < 0 ? Infinity : found);
}

function lastPhase() {
  const { phase } = player.steps[Math.max(player.at - 1, 0)];
  moveTo(player.steps.findIndex((step) => step.phase === phase));
}

function goToNextOn(file, line) {
  const isOn = (step) => step.file === file && step.line === line;
  const later = player.steps.findIndex((step, at) => at > player.at && isOn(step));
  moveTo(later < 0 ? player.steps.findIndex(isOn) : later);
}

// `warp` is null for all of them.
function follow(block, warp) {
  if (block !== player.block) {
    const warps = distinct(stepsOf(block).map((step) => step.warp));
    byId("warp").replaceChildren(new Option("all", ""), ...ascending(warps).map((one) => new Option(one, one)));
  }
  byId("block").value = content.blocks.indexOf(block);
  byId("warp").value = warp ?? "";
  const steps = stepsOf(block).filter((step) => warp === null || step.warp === warp);
  Object.assign(player, { block, steps, file: null });
  inflate(block).then(show);
}

function goToStep(step) {
  follow(step.block, null);
  moveTo(player.steps.indexOf(step));
}

function onKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey || event.target.matches?.("select, pre, #tiles *")) return;
  const keys = {
    ArrowRight: event.shiftKey ? nextPhase : () => moveTo(player.at + 1),
    ArrowLeft: event.shiftKey ? lastPhase : () => moveTo(player.at - 1),
    Home: () => moveTo(0),
    End: () => moveTo(Infinity),
  };
  if (!event.target.matches?.("button, summary")) keys[" "] = () => setPlaying(!player.timer);
  if (!Object.hasOwn(keys, event.key)) return;
  event.preventDefault();
  keys[event.key]();
}

function connect() {
  const nameOf = (block) => `${indexText(block.index)} of launch ${block.launch + 1}: ${block.heading}`;
  byId("block").append(...content.blocks.map((block, at) => new Option(nameOf(block), at)));
  byId("block").onchange = (event) => goToStep(stepsOf(content.blocks[event.target.value])[0]);
  byId("sass").onchange = () => {
    player.file = null;
    show();
  };
  byId("warp").onchange = ({ target }) => {
    const { phase } = player.steps[player.at];
    follow(player.block, target.value === "" ? null : Number(target.value));
    moveTo(player.steps.findIndex((step) => step.phase >= phase));
  };
  byId("back").onclick = () => moveTo(player.at - 1);
  byId("next").onclick = () => moveTo(player.at + 1);
  byId("phase-back").onclick = lastPhase;
  byId("phase-next").onclick = nextPhase;
  byId("play").onclick = () => setPlaying(!player.timer);
  byId("position").oninput = (event) => moveTo(Number(event.target.value));
  document.addEventListener("keydown", onKey);
  addEventListener("resize", show);
}

const [firstFile, firstLine] = content.findings[0]?.places[0] ?? [0, 1];
const inView = (act) => (...where) => {
  act(...where);
  const main = document.querySelector("main"), { top, bottom } = main.getBoundingClientRect();
  if (bottom > innerHeight) scrollBy(0, top - byId("controls").offsetHeight);
};
byId("notes").append(...content.notes.map((note) => element("p", {}, ...withCode(note))));
listFindings(byId("findings"), inView(goToStep), inView(showLine));
if (content.blocks.length) {
  connect();
  connectTiles();
  const opening = content.blocks[content.opens_at];
  goToStep(sightings.find((one) => one.step)?.step ?? storeOfWrongValue([opening]) ?? stepsOf(opening)[0]);
} else {
  for (const part of document.querySelectorAll("#controls, .choices, #picture, #lanes-fold")) part.setAttribute("hidden", "");
  byId("action").textContent = "No warp took a step that can be replayed.";
  showLine(firstFile, firstLine);
}
