"use strict";
// The upload form, which a site has only when `taxoboard serve` serves it.

const TOKEN_LENGTH = 40;
const TOKEN_KEY = `taxoboard-token:${location.pathname}`;
const SAFE_TO_RETRY = "Sending the same file again costs no attempt.";
/** What a proxy in front of the server means by a reply of its own. */
const OF_A_PROXY = {
  413: "The file is larger than the site takes. Zip it, or ask the organiser to raise the limit.",
  502: `The server is not running, or is being restarted. Try again in a minute. ${SAFE_TO_RETRY}`,
  504: `The site stopped waiting for the server, which may still enter the file. ${SAFE_TO_RETRY}`,
};

function scoreText(rankBy, scores) {
  const isOneOfSeveral = scores.length > 1 || View.experiments.length > 1;
  const texts = scores.map(
    ({ n_train, score }) => Format.score(rankBy, score) + (isOneOfSeveral ? ` at N_train ${n_train}` : ""),
  );
  return texts.join(", ") || "not known";
}

const sentence = (text) => text.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());

function listOf(lines) {
  const points = lines.map((line) => element("li", {}, sentence(line)));
  return lines.length ? element("ul", {}, points) : "";
}

function reply(kind, heading, ...rest) {
  const box = element(
    "div",
    { className: `headline ${kind}` },
    element("p", { className: "verdict" }, heading),
    ...rest,
  );
  byId("reply").replaceChildren(box);
  box.scrollIntoView({ block: "nearest" });
}

/** The server's reply, or null once its refusal is shown under `heading`. */
async function ask(path, heading, body = null) {
  const headers = { Authorization: `Bearer ${encodeURIComponent(byId("token").value.trim())}` };
  const response = await fetch(`api/${path}`, { method: body ? "POST" : "GET", headers, body }).catch(
    () => null,
  );
  const answer = await response?.json().catch(() => null);
  if (answer && response.ok) return answer;
  if (answer?.problems) {
    // After a failure of the server's own, the problems say what is known.
    const isInDoubt = [408, 500].includes(response.status);
    reply("refused", isInDoubt ? "Something went wrong." : heading, listOf(answer.problems));
  } else {
    const cause =
      OF_A_PROXY[response?.status] ?? `The server may be down, or the file too large. ${SAFE_TO_RETRY}`;
    reply("refused", response?.status === 413 ? heading : "There was no answer.", listOf([cause]));
  }
  return null;
}

function allowance({ left_today, left_in_all, is_over }) {
  if (is_over) return "Entries and picks have ended.";
  const parts = [
    left_today !== null && `${left_today} today`,
    left_in_all !== null && `${left_in_all} in all`,
  ];
  return parts.some(Boolean) ? `Attempts left: ${parts.filter(Boolean).join(", ")}.` : "";
}

/** A team's entries, with a box to pick each by if there will be final standings. */
function showEntries(team, hasPicks) {
  const picksOne = team.final_entries === 1;
  const focused = document.activeElement.closest("#own-entries input")?.value;
  const box = ({ name, picked }) =>
    element("input", {
      type: picksOne ? "radio" : "checkbox",
      name: "pick",
      value: name,
      checked: picked,
      disabled: team.is_over,
      ariaLabel: `Pick ${name}`,
    });
  const pickTitle = picksOne ? "Pick for the final" : `Pick up to ${team.final_entries} for the final`;
  showTable(byId("own-entries"), {
    label: "Your entries",
    columns: [
      { title: "Method", show: ({ name }) => name },
      {
        title: Data.board.measures[team.rank_by].title,
        show: ({ scores }) => scoreText(team.rank_by, scores),
      },
      ...(hasPicks ? [{ title: pickTitle, show: box }] : []),
    ],
    rows: team.entries,
    page: Infinity,
    empty: "There are none yet.",
  });
  [...byId("own-entries").querySelectorAll("input")].find(({ value }) => value === focused)?.focus();
}

function showTeam(team) {
  const hasPicks = Data.board.share !== null;
  byId("standing").textContent = `You are ${team.team}. ${allowance(team)}`;
  byId("upload").hidden = team.is_over;
  byId("own").hidden = false;
  byId("own").querySelector("h3").textContent = `The entries of ${team.team}`;
  showEntries(team, hasPicks);

  const picks = team.entries.filter(({ picked }) => picked).map(({ name }) => name);
  const canPick = hasPicks && team.entries.length > 0;
  byId("picking").hidden = !canPick || team.final_entries !== 1 || team.is_over;
  byId("no-pick").checked = !picks.length;
  byId("picked").hidden = !canPick;
  byId("picked").textContent = picks.length
    ? `You have picked ${picks.join(", ")}.`
    : "You have picked nothing, so your best on the public share counts.";
}

async function lookUpTeam(heading = "Your entries cannot be shown.") {
  const team = await ask("team", heading);
  if (team) showTeam(team);
  return team;
}

/** The token lasts as long as the tab, so that it outlasts a visit to the leaderboard and no more. */
async function signIn() {
  byId("reply").replaceChildren();
  byId("standing").textContent = "";
  byId("own").hidden = true;
  sessionStorage.removeItem(TOKEN_KEY);
  if (byId("token").value.trim() && (await lookUpTeam()))
    sessionStorage.setItem(TOKEN_KEY, byId("token").value);
}

/** A browser refuses to read a file that was saved again after it was chosen. */
async function changedFile(input) {
  for (const file of input.files) {
    try {
      await file.slice(0, 1).arrayBuffer();
    } catch {
      return file;
    }
  }
  return null;
}

async function upload(form) {
  const changed = await changedFile(form.elements.file);
  if (changed) {
    form.elements.file.value = "";
    form.elements.file.focus();
    const problem = `${changed.name} has changed since you chose it. Choose it again, and press Upload.`;
    return reply("refused", "It was not sent.", element("p", {}, problem));
  }
  reply("", "Sending…");
  const receipt = await ask("entries", "It was not entered.", new FormData(form));
  if (!receipt) return;
  const { name } = Data.board.measures[receipt.rank_by];
  const score = scoreText(receipt.rank_by, receipt.scores);
  const leaderboard = element("a", { href: View.link("index") }, "The leaderboard");
  reply(
    "",
    `${receipt.name} is entered. Its ${Data.board.share ? "public " : ""}${name} is ${score}.`,
    listOf(receipt.warnings),
    element("p", {}, `${allowance(receipt)} `, leaderboard, " shows each team’s best, within a few seconds."),
    element("details", {}, element("summary", {}, "How it was read"), listOf(receipt.understood)),
  );
  await lookUpTeam("It was entered, but your entries cannot be shown.");
}

async function savePicks(methods) {
  byId("reply").replaceChildren();
  const team = await ask("picks", "Your pick was not saved.", JSON.stringify({ methods }));
  if (team) showTeam(team);
  else await lookUpTeam();
}

function startForm() {
  byId("sign-in").onsubmit = (event) => {
    event.preventDefault();
    signIn();
  };
  byId("token").oninput = ({ target }) => target.value.trim().length === TOKEN_LENGTH && signIn();
  byId("upload").onsubmit = async (event) => {
    event.preventDefault();
    if (byId("send").ariaDisabled || !byId("token").reportValidity()) return;
    byId("send").ariaDisabled = true;
    await upload(event.target);
    byId("send").ariaDisabled = null;
  };
  // The browser cannot point to a faulty field that is folded away.
  byId("upload").addEventListener(
    "invalid",
    ({ target }) => target.closest("details")?.setAttribute("open", ""),
    true,
  );

  // Picks are saved one after another, so that the last one made is the one that stays.
  let saving = Promise.resolve();
  byId("own").onchange = () => {
    const methods = [...byId("own-entries").querySelectorAll(":checked")].map((box) => box.value);
    saving = saving.then(() => savePicks(methods));
  };

  byId("token").value ||= sessionStorage.getItem(TOKEN_KEY) ?? "";
  if (byId("token").value) signIn();
}

let isStarted = false;
Page.start(() => {
  if (byId("upload") && !isStarted) startForm();
  isStarted = true;
});
