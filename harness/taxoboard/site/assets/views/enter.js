"use strict";
// The upload form, which a site has only when `taxoboard serve` serves it.

const scoreText = ({ scores, rank_by }) =>
  scores
    .map(({ n_train, score }) => Format.score(rank_by, score) + (n_train ? ` at N_train ${n_train}` : ""))
    .join(", ") || "not known";

const sentence = (text) => text.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());
const listOf = (lines) =>
  lines.length
    ? element(
        "ul",
        {},
        lines.map((line) => element("li", {}, sentence(line))),
      )
    : "";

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
  try {
    const response = await fetch(`api/${path}`, { method: body ? "POST" : "GET", headers, body });
    const answer = await response.json();
    if (response.ok) return answer;
    reply("refused", heading, listOf(answer.problems));
  } catch {
    reply(
      "refused",
      "There was no answer.",
      listOf([
        "The server may be down, or the file too large. Sending the same file again costs no attempt.",
      ]),
    );
  }
  return null;
}

function allowance({ left_today, left_in_all }) {
  const parts = [
    left_today !== null && `${left_today} today`,
    left_in_all !== null && `${left_in_all} in all`,
  ];
  return parts.some(Boolean) ? `Attempts left: ${parts.filter(Boolean).join(", ")}.` : "";
}

function showEntries(team) {
  if (!team) return;
  const canPick = Data.board.share === "public";
  const box = ({ name, picked }) =>
    element("input", { type: "checkbox", value: name, checked: picked, ariaLabel: `Pick ${name}` });
  byId("own").hidden = false;
  byId("own").querySelector("h3").textContent = `The entries of ${team.team}`;
  byId("picking").hidden = !canPick || !team.entries.length;
  showTable(byId("own-entries"), {
    label: "Your entries",
    columns: [
      { title: "Method", show: ({ name }) => name },
      {
        title: Data.board.measures[team.rank_by].title,
        show: ({ scores }) => scoreText({ ...team, scores }),
      },
      ...(canPick ? [{ title: `Pick up to ${team.final_entries} for the final`, show: box }] : []),
    ],
    rows: team.entries,
    page: Infinity,
    empty: "There are none yet.",
  });
  return team;
}

async function upload(event) {
  event.preventDefault();
  if (byId("send").ariaDisabled) return;
  byId("send").ariaDisabled = true;
  reply("", "Sending…");
  const receipt = await ask("entries", "It was not entered.", new FormData(event.target));
  byId("send").ariaDisabled = null;
  if (!receipt) return;
  const { name } = Data.board.measures[receipt.rank_by];
  reply(
    "",
    `${receipt.name} is entered. Its ${Data.board.share ? "public " : ""}${name} is ${scoreText(receipt)}.`,
    listOf(receipt.warnings),
    element(
      "p",
      {},
      `${allowance(receipt)} It will be on `,
      element("a", { href: View.link("index") }, "the leaderboard"),
      " in a few seconds.",
    ),
    element("details", {}, element("summary", {}, "How it was read"), listOf(receipt.understood)),
  );
  showEntries(await ask("team", "It was entered, but your entries cannot be shown."));
}

if (byId("upload")) {
  byId("upload").onsubmit = upload;
  byId("look").onclick = async () => {
    const team =
      byId("token").reportValidity() && showEntries(await ask("team", "Your entries cannot be shown."));
    if (team) reply("", `You are ${team.team}. ${allowance(team)}`);
  };
  byId("pick").onclick = async () => {
    const methods = [...byId("own-entries").querySelectorAll(":checked")].map((box) => box.value);
    if (showEntries(await ask("picks", "Your picks were not saved.", JSON.stringify({ methods }))))
      reply(
        "",
        methods.length
          ? `You have picked ${methods.join(", ")}.`
          : "Your best on the public share will count.",
      );
  };
}

Page.start(() => {});
