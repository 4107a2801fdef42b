// The marking page. An entry is {mark, comment, ticked, file, stamp}: it comes from this
// browser's storage if the marker has touched the answer, and otherwise from the sheets.
const $ = (id) => document.getElementById(id);
const { sheet, question, points, lines, answers, kept, written } = JSON.parse($("data").textContent);
const templates = document.querySelectorAll("template");
const rows = [...$("lines").children].map((row) => row.querySelectorAll("input"));
let place = 0;
let lastLine = 0;

// Storage. If the browser refuses, the work lasts only as long as the page.
const unstored = new Map();

function recall(name) {
  try {
    return unstored.has(name) ? unstored.get(name) : JSON.parse(localStorage.getItem(`${sheet} ${name}`));
  } catch {
    return null;
  }
}

function remember(name, value) {
  try {
    localStorage.setItem(`${sheet} ${name}`, JSON.stringify(value));
    unstored.delete(name);
  } catch {
    unstored.set(name, value);
  }
}

// Entries
const entryOf = (answer) => recall(answer.key) ?? answer.saved;
const gist = ({ mark, comment, ticked, file }) => JSON.stringify([mark, comment.trim(), ticked, file]);
const remarksIn = (comment) => comment.split("\n").map((line) => line.trim()).filter(Boolean);
const isDone = (answer) => entryOf(answer).mark !== null && entryOf(answer).file === answer.file;
const isDue = (answer) => ![gist(answer.saved), recall(`sent ${answer.key}`)].includes(gist(entryOf(answer)));
const current = () => entryOf(answers[place]);
const givenFor = (line) => current().ticked.find(({ text }) => text === line.text)?.given ?? 0;

// Bring what this browser holds up to date with the sheets, as this page knows them.
function catchUp(answer) {
  for (const key of answer.former.filter((key) => !recall(`moved ${key}`))) {
    remember(answer.key, recall(answer.key) ?? recall(key));
    remember(`moved ${key}`, true);
  }
  // A row that bears the entry's stamp is that entry, with any correction made to it since.
  const entry = recall(answer.key);
  if (answer.ours && entry?.stamp === answer.saved.stamp && written > (entry.written ?? 0)) {
    remember(answer.key, { ...answer.saved, written });
  }
}

function change(parts) {
  // A comment alone does not say that the mark suits a file which has changed.
  const file = "mark" in parts || current().mark === null ? answers[place].file : current().file;
  const stamp = `edit-${Date.now().toString(36)}`;
  remember(answers[place].key, { ...current(), ...parts, file, stamp });
  showEntry();
}

function tick(index, given) {
  lastLine = index;
  $("lines").children[index].scrollIntoView({ block: "nearest" });
  const [least, most] = [Math.min(0, lines[index].points), Math.max(0, lines[index].points)];
  const ticked = lines
    .map((line, i) => ({ ...line, given: i === index ? clamp(given, least, most) : givenFor(line) }))
    .filter((line) => line.given);
  const sum = ticked.reduce((total, line) => total + line.given, 0);
  change({ ticked, mark: ticked.length ? clamp(sum, 0, points) : null });
}

function clamp(value, least, most) {
  return Number(Math.min(most, Math.max(least, value)).toFixed(4));
}

function toggleLine(index) {
  if (index < lines.length) tick(index, givenFor(lines[index]) ? 0 : lines[index].points);
}

function nudge(step) {
  if (lines.length) tick(lastLine, givenFor(lines[lastLine]) + step);
}

function typeMark() {
  const text = $("mark").value.normalize("NFKC").trim().replace(",", ".");
  const valid = /^(\d+\.?\d*|\.\d+)$/.test(text) && Number(text) <= points;
  change({ mark: valid ? Number(text) : null });
  if (text && !valid) $("fault").textContent = `Give a number from 0 to ${points}.`;
}

function toggleRemark(remark) {
  const remarks = remarksIn(current().comment);
  const others = remarks.filter((other) => other !== remark);
  change({ comment: (remarks.includes(remark) ? others : [...others, remark]).join("\n") });
}

// Showing
function fill(field, value) {
  if (field !== document.activeElement) field.value = value;
}

function notice(answer, entry) {
  if (unstored.size) return "This browser is not keeping your work. Download it before you leave.";
  if (entry.mark !== null && entry.file !== answer.file) {
    return `The student's file has changed since this was given ${entry.mark}. Mark it again.`;
  }
  if (entry.ticked.some(({ text }) => !lines.some((line) => line.text === text))) {
    return "The rubric has changed since this was marked. The mark stands unless you tick afresh.";
  }
  if (answer.saved.mark === null || answer.saved.mark === entry.mark) return "";
  return `${answer.sheet} gives this answer ${answer.saved.mark}. Press X to go back to that.`;
}

function showEntry() {
  const entry = current();
  rows.forEach(([box, given], i) => {
    box.checked = Boolean(givenFor(lines[i]));
    fill(given, givenFor(lines[i]) || "");
  });
  fill($("mark"), entry.mark ?? "");
  fill($("comment"), entry.comment);
  $("fault").textContent = "";
  $("notice").textContent = notice(answers[place], entry);
  $("notice").hidden = !$("notice").textContent;
  for (const button of $("remarks").children) {
    button.setAttribute("aria-pressed", remarksIn(entry.comment).includes(button.textContent));
  }
  const done = answers.map(isDone);
  const due = answers.filter(isDue).length;
  $("progress").textContent =
    `${done.filter(Boolean).length} of ${answers.length} marked` + (due ? ` · ${due} to download` : "");
  $("download").classList.toggle("due", due > 0);
  [...$("strip").children].forEach((dot, i) => {
    dot.classList.toggle("done", done[i]);
    dot.classList.toggle("here", i === place);
  });
}

function showRemarks() {
  const counts = new Map();
  for (const remark of answers.flatMap((answer) => remarksIn(entryOf(answer).comment))) {
    counts.set(remark, (counts.get(remark) ?? 0) + 1);
  }
  const commonest = [...counts.keys()].sort((a, b) => counts.get(b) - counts.get(a));
  $("remarks").replaceChildren(...commonest.map((remark) =>
    Object.assign(document.createElement("button"), {
      textContent: remark,
      onclick: () => { document.activeElement.blur(); toggleRemark(remark); },
    })));
  $("again").hidden = !counts.size;
}

function show(index) {
  place = Math.min(answers.length - 1, Math.max(0, index));
  document.activeElement.blur();
  $("place").textContent = `Answer ${place + 1} of ${answers.length}`;
  $("answer").replaceChildren(templates[place].content.cloneNode(true));
  document.querySelector("aside").scrollTop = 0;
  remember("place", answers[place].key);
  showRemarks();
  showEntry();
}

function go(index) {
  if (index >= answers.length) {
    // Keys pressed for "the next answer" must not fall on this one unawares.
    $("fault").textContent = answers.every(isDone)
      ? "All are marked. Download your marks."
      : "That was the last. Press N for those that are left.";
    document.activeElement.blur();
    return;
  }
  show(index);
  $("place").scrollIntoView();
}

function goToUnmarked() {
  const later = answers.map((_, i) => (place + 1 + i) % answers.length);
  go(later.find((i) => !isDone(answers[i])) ?? answers.length);
}

function turnPhotos() {
  for (const image of $("answer").querySelectorAll('img[src$=".jpeg"]')) {
    image.classList.add("turned");
    image.style.rotate = `${(parseInt(image.style.rotate) || 0) + 90}deg`;
  }
}

// The sheet. It replaces this page's earlier download, so it holds those marks too.
function download() {
  const asText = (text) => text.replace(/(^|[;\t\r\n])(?=[\s"]*[-=+@＝＋－＠])/g, "$1'");
  const table = [["key", "student", "question", "out_of", "mark", "comment", "ticked", "file", "stamp"]];
  for (const answer of [...answers, ...kept].filter((a) => recall(a.key) || a.ours)) {
    const { mark, comment, ticked, file, stamp = "" } = entryOf(answer);
    const ticks = ticked.map((line) => `[${line.given} of ${line.points}] ${line.text}`).join(" ");
    // A mark of 2 beside the comment 5 would be taken for a mistyped 2,5.
    const value = Number.isInteger(mark) && /^\d+$/.test(comment.trim()) ? mark.toFixed(1) : mark;
    const texts = [comment.trim(), ticks, file, stamp].map(asText);
    table.push([answer.key, "", question, points, value ?? "", ...texts]);
    remember(`sent ${answer.key}`, gist(entryOf(answer)));
  }
  const quote = (cell) => (/[",;\t\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
  const text = table.map((row) => row.map(quote).join(",") + "\r\n").join("");
  const href = URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href, download: `${sheet}.csv` }).click();
  showEntry();
}

// Keys and buttons
const fold = (id) => () => { if ($(id).toggleAttribute("open")) $(id).scrollIntoView(); };
const buttons = {
  download,
  none: () => change({ mark: 0, ticked: [] }),
  full: () => change({
    mark: points,
    ticked: lines.filter((line) => line.points > 0).map((line) => ({ ...line, given: line.points })),
  }),
  previous: () => go(place - 1),
  next: () => go(place + 1),
  unmarked: goToUnmarked,
};
const keys = {
  ...Object.fromEntries([..."123456789"].map((digit, i) => [digit, () => toggleLine(i)])),
  0: buttons.none,
  f: buttons.full,
  "-": () => nudge(-0.5),
  "+": () => nudge(0.5),
  "=": () => nudge(0.5),
  enter: buttons.next,
  arrowright: buttons.next,
  arrowleft: buttons.previous,
  n: buttons.unmarked,
  d: download,
  m: () => { $("mark").focus(); $("mark").select(); },
  c: () => $("comment").focus(),
  r: () => $("remarks").firstChild?.focus(),
  x: () => { remember(answers[place].key, null); showEntry(); },
  t: turnPhotos,
  q: fold("question"),
  a: fold("model"),
  "?": fold("keys"),
};

function actionFor({ key, target, ctrlKey, metaKey, altKey, isComposing }) {
  if (isComposing || altKey) return null;
  if (key === "Escape") return () => { target.blur(); showEntry(); };
  if (ctrlKey || metaKey) return key === "Enter" && buttons.next;
  if (target.matches("textarea")) return null;
  if (target.matches("input:not([type=checkbox])")) {
    return key === "Enter" && !$("fault").textContent && buttons.next;
  }
  if (key === "Enter" && target.matches("button, a, summary")) return null;
  if (target.parentNode === $("remarks") && key.startsWith("Arrow")) {
    return () => (/Down|Right/.test(key) ? target.nextSibling : target.previousSibling)?.focus();
  }
  return keys[key.toLowerCase()];
}

function start() {
  [...answers, ...kept].forEach(catchUp);
  addEventListener("keydown", (event) => {
    const action = actionFor(event);
    if (action) {
      event.preventDefault();
      action();
    }
  });
  // After a click with the mouse, Enter must still mean "next".
  addEventListener("click", (event) => event.detail && event.target.closest("button, summary")?.blur());
  addEventListener("storage", showEntry);
  addEventListener("beforeunload", (event) => unstored.size && answers.some(isDue) && event.preventDefault());
  for (const [id, action] of Object.entries(buttons)) $(id).onclick = action;
  rows.forEach(([box, given], i) => {
    box.onchange = () => toggleLine(i);
    given.oninput = () => tick(i, given.valueAsNumber || 0);
    given.onblur = showEntry;
  });
  $("mark").oninput = typeMark;
  $("comment").oninput = () => change({ comment: $("comment").value });
  $("strip").append(...answers.map((_, i) =>
    Object.assign(document.createElement("i"), { title: `Answer ${i + 1}`, onclick: () => go(i) })));
  const wanted = location.hash.slice(1) || recall("place");
  history.replaceState(null, "", location.pathname);
  show(answers.findIndex((answer) => answer.key === wanted));
}

if (answers.length) start();
else document.querySelector("aside").hidden = $("download").hidden = true;
