// A batch of forms as the spreadsheet that it will export. Each cell leads to its writing.

import { batchUrl, get, pageUrl } from "./api.js";
import { addressOf } from "./batch.js";
import { command } from "./commands.js";
import { button, byId, changeDetector, counted, html, pageName, setText } from "./dom.js";
import { flush } from "./outbox.js";
import { state, update, watch } from "./store.js";

const AT_ONCE = 200;

const isStale = changeDetector();
const isNewTable = changeDetector();

export function openSheet(review) {
  update(review, { isLoading: false, sheet: { count: AT_ONCE, onlyProblems: false, moving: null } });
}

async function load(review) {
  const { sheet } = review;
  const asked = (sheet.asked = {});
  await flush();
  const table = await get(`${batchUrl(review.id)}/sheet`, { count: sheet.count, only_problems: sheet.onlyProblems });
  if (sheet.asked === asked) update(sheet, { table });
}

watch(({ review }) => {
  const sheet = review?.sheet;
  if (sheet && isStale(sheet, sheet.count, sheet.onlyProblems, review.upheavals, review.batch.pages)) load(review);
  if (!isNewTable(sheet?.table, sheet?.moving)) return;
  const { columns = [], rows = [], total = 0, two_sided } = sheet?.table ?? {};
  const sides = two_sided ? ["front", "back"] : ["page"];
  const header = html("tr", {}, ...[...sides, "problems", ...columns].map((name) => html("th", {}, name)));
  const body = rows.map((row, index) => rowOf(review, row, two_sided, rows[index - 1]));
  byId("sheet-table").replaceChildren(html("thead", {}, sheet?.table && header), html("tbody", {}, ...body));
  byId("more-rows").hidden = total <= rows.length;
  byId("only-problems").checked = Boolean(sheet?.onlyProblems);
  const moving = sheet?.moving && `Choose the front that ${pageName(sheet.moving)} belongs to.`;
  setText(byId("sheet-note"), moving || (sheet?.table ? counted(total, "row") : ""));
});

function rowOf(review, { front, back, cells, problems }, isTwoSided, above) {
  const { moving } = review.sheet;
  const goesOn = above && above.front?.number === front?.number && above.back?.number === back?.number;
  const link = (page) => page && html("a", { href: addressOf(review.id, "pages", page.number) }, pageName(page));
  const isMoving = back && moving?.number === back.number;
  const move = button(isMoving ? "Cancel" : "Move…", () => update(review.sheet, { moving: isMoving ? null : back }), {
    title: "Give this back to another front",
  });
  const put = button("Put it here", () => pair(review, moving, front), { class: "primary" });
  const sides = [
    html("td", { class: "side-cell" }, !goesOn && link(front), !goesOn && front && moving && put),
    isTwoSided &&
      html("td", { class: "side-cell" }, !goesOn && link(back), !goesOn && back && (!moving || isMoving) && move),
  ];
  const cellOf = ({ text, doubtful, page, line }) =>
    html(
      "td",
      { class: doubtful ? "doubtful" : "", lang: review.batch.language, dir: "auto" },
      line ? html("a", { href: addressOf(review.id, "pages", page, line) }, text) : text,
    );
  const trouble = html("td", { class: "problems" }, problems);
  return html("tr", { class: goesOn ? "goes-on" : "" }, ...sides, trouble, ...cells.map(cellOf));
}

async function pair(review, back, front) {
  update(review.sheet, { moving: null });
  await command(review, `${pageUrl(back)}/front`, { page: front.number });
}

byId("more-rows").addEventListener("click", () =>
  update(state.review.sheet, { count: state.review.sheet.count + AT_ONCE }),
);
byId("only-problems").addEventListener("change", ({ target }) =>
  update(state.review.sheet, { onlyProblems: target.checked }),
);
