// The states of a look-back's tiles, from what tiles.py has made of the blocks' messages.
const MILLISECONDS_AN_EVENT = 500;
const STATE_COLOURS = ["#56b4e9", "#0072b2", "#7fd1b9", "#007a5a", "#e0b3cc", "#9c4a78"], NOTHING = "#dcdfe3";
const chain = { launch: null, tiles: null, events: [], at: 0, timer: null, step: null };

function eventsOf(tiles) {
  const writers = new Map(), stored = new Map();
  const events = tiles.events.map(([moment, tile, site, word, layout, hexadecimal]) => {
    const data = new DataView(Uint8Array.from(hexadecimal.match(/../g), (pair) => parseInt(pair, 16)).buffer);
    const event = { moment, tile, site, word, value: valueText(data, 0, tiles.layouts[layout], true), isStore: site !== null };
    if (event.isStore) stored.set(word, event);
    if (event.isStore && !writers.has(word)) writers.set(word, tile);
    return { ...event, source: stored.get(word) };
  });
  // A read that comes too early is about the tile that stores there later, if any does.
  return events.map((one) => ({ ...one, from: one.source?.tile ?? writers.get(one.word) }));
}

const colourOf = (site) => (site === undefined ? NOTHING : STATE_COLOURS[site % STATE_COLOURS.length]);
const blockName = (tile) => `block ${indexText(chain.tiles.blocks[tile])}`;
const tileName = (tile) => (chain.tiles.are_numbered ? `tile ${tile}` : blockName(tile));
const capital = (text) => text[0].toUpperCase() + text.slice(1);
const targetOf = (event) => (event.from === undefined ? chain.tiles.words[event.word] : tileName(event.from));

function coloured(shape, site) {
  shape.style.setProperty("--state", colourOf(site));
  return shape;
}

// Each tile after the first `count` events. It waits from a read that finds nothing stored up to
// the next read of that word, or until it goes on to store.
function statesAfter(count, visit = () => {}) {
  const states = chain.tiles.blocks.map(() => ({ words: new Map(), awaited: new Map() }));
  chain.events.slice(0, count).forEach((event, at) => {
    const state = states[event.tile];
    if (event.isStore) {
      Object.assign(state, { site: event.site, awaited: new Map() }).words.set(event.word, event.value);
    } else if (event.source || (event.from === undefined && chain.tiles.left_out)) {
      state.awaited.delete(event.word);
    } else {
      state.awaited.set(event.word, targetOf(event));
    }
    visit(event, state, at);
  });
  return states;
}

function eventText(event) {
  if (!event) return "No tile has stored or read anything yet.";
  const who = capital(tileName(event.tile)), word = chain.tiles.words[event.word];
  if (event.isStore) return `${who} stores ${event.value} to ${word}, on line ${chain.tiles.sites[event.site].line}.`;
  if (event.source) return `${who} reads ${event.value} from ${word}, which ${targetOf(event)} has stored.`;
  const late = event.from === undefined ? "None of these tiles ever stores there." : `${capital(tileName(event.from))} has stored nothing there yet.`;
  return `${who} reads ${event.value} from ${word}. ${late}`;
}

function card(state, tile, event) {
  const own = distinct(chain.events.filter((one) => one.isStore && one.tile === tile).map((one) => one.word));
  const className = event?.tile === tile ? "acting" : event?.from === tile ? "read" : "";
  const awaited = distinct([...state.awaited.values()]), more = awaited.length > 1 ? ` +${awaited.length - 1}` : "";
  return coloured(
    element("li", { className },
      element("b", {}, distinct([tileName(tile), blockName(tile)]).join(", ")),
      element("small", {}, state.site === undefined ? "nothing yet" : `state ${state.site + 1}`),
      ...own.map((word) => element("div", { title: chain.tiles.words[word] }, state.words.get(word) ?? "·")),
      element("small", { className: "waits" }, awaited.length ? `waits for ${awaited[0]}${more}` : "")),
    state.site);
}

// A row for each tile, with the events from left to right.
function drawHistory(svg) {
  const picture = new Picture(svg), tiles = chain.tiles.blocks.length, total = chain.events.length;
  const LEFT = 56, height = Math.max(7, Math.min(16, 260 / tiles)), x = (at) => LEFT + ((picture.width - LEFT - 2) * at) / (total + 1);
  const since = range(tiles).map(() => ({ at: 0 }));
  const close = (tile, end) => {
    const { at, site, waits } = since[tile];
    picture.box(x(at), tile * height, x(end) - x(at), height - 1, "");
    coloured(svg.lastChild, site);
    if (waits) picture.box(x(at), (tile + 0.35) * height, x(end) - x(at), 0.25 * height, "waiting");
  };
  statesAfter(total, ({ tile }, { site, awaited }, at) => {
    const waits = awaited.size > 0;
    if (site === since[tile].site && waits === Boolean(since[tile].waits)) return;
    close(tile, at + 1);
    since[tile] = { at: at + 1, site, waits };
  });
  for (const tile of range(tiles)) {
    close(tile, total + 1);
    if (tile % Math.ceil(12 / height) === 0) picture.label(0, tile * height + 10, tileName(tile));
  }
  picture.add("line", { x1: x(chain.at + 0.5), x2: x(chain.at + 0.5), y1: 0, y2: tiles * height, class: "now" });
  picture.end(tiles * height + 6);
}

function showEvent(at) {
  chain.at = Math.min(Math.max(at, 0), chain.events.length);
  const event = chain.events[chain.at - 1];
  byId("cards").replaceChildren(...statesAfter(chain.at).map((state, tile) => card(state, tile, event)));
  byId("event-said").textContent = eventText(event);
  Object.assign(byId("event"), { max: chain.events.length, value: chain.at });
  byId("event-counter").textContent = `event ${number(chain.at)} of ${number(chain.events.length)}`;
  byId("event-back").ariaDisabled = chain.at === 0;
  byId("event-next").ariaDisabled = chain.at === chain.events.length;
  drawHistory(byId("history"));
}

function setRunning(running) {
  clearInterval(chain.timer);
  const advance = () => {
    showEvent(chain.at + 1);
    if (chain.at === chain.events.length) setRunning(false);
  };
  chain.timer = running ? setInterval(advance, MILLISECONDS_AN_EVENT) : null;
  byId("event-play").textContent = running ? "Stop" : "Run";
  byId("event-said").ariaLive = running ? "off" : "polite";
  if (running && chain.at === chain.events.length) showEvent(0);
}

function openTiles(launch) {
  const tiles = content.tiles[launch];
  setRunning(false);
  Object.assign(chain, { launch, tiles, events: tiles ? eventsOf(tiles) : [], at: 0 });
  byId("tiles").hidden = byId("to-tiles").hidden = !tiles;
  if (!tiles) return;
  const stateOf = ({ line, code, caller }, site) =>
    coloured(element("li", {}, `state ${site + 1}: stored on line ${line}${caller ? ` by way of line ${caller}` : ""}, `, element("code", {}, code)), site);
  byId("states").replaceChildren(...tiles.sites.map(stateOf));
  byId("tiles-key").textContent = [
    "Each row is a tile's state, from the first event to the last. An orange line marks a wait for a word that is not stored yet.",
    tiles.left_out ? `The launch has ${count(tiles.left_out, "more tile")}.` : "",
    tiles.truncated ? "Later events are left out." : "",
  ].join(" ");
}

// A step that stores or reads a tile's state takes the tiles to that moment.
function followInTiles(step) {
  if (step.block.launch !== chain.launch) openTiles(step.block.launch);
  const moves = step !== chain.step && step.moment !== undefined;
  chain.step = step;
  if (chain.tiles) showEvent(moves ? chain.events.filter((one) => one.moment <= step.moment).length : chain.at);
}

function connectTiles() {
  const moveToEvent = (at) => (setRunning(false), showEvent(at));
  byId("event-back").onclick = () => moveToEvent(chain.at - 1);
  byId("event-next").onclick = () => moveToEvent(chain.at + 1);
  byId("event-play").onclick = () => setRunning(!chain.timer);
  byId("event").oninput = ({ target }) => moveToEvent(Number(target.value));
  // Not scrollIntoView, which would also move a lesson that has this page in a frame.
  byId("to-tiles").onclick = () => scrollBy(0, byId("tiles").getBoundingClientRect().top - byId("controls").offsetHeight);
}
