// What the organiser and other teams can change on a team's page: the rivals, the tournaments and the limits.
"use strict";

const choicesIn = (page) => JSON.parse(page.getElementById("choices").textContent);

/** The server writes these into the page, so they are fetched with it again. */
async function loadChoices() {
  const fresh = new DOMParser().parseFromString(await api("../team.html", { type: "text" }), "text/html");
  const limits = fresh.getElementById("limits");
  session.choices = choicesIn(fresh);
  if (!byId("limits").isEqualNode(limits)) byId("limits").replaceWith(limits);
}

function rivalItem({ number, isNeeded, first }) {
  const others = element("optgroup", { label: "Other bots" }, first && element("option", { value: first, selected: "" }, first));
  const select = element("select", { class: "rival" }, element("option", { value: "" }, isNeeded ? "Choose…" : "nobody"), others, element("optgroup", { label: "Your own versions" }));
  select.required = isNeeded;
  return element("label", {}, `Rival ${number} `, select);
}

/** Says so if the chosen bot goes, as the next game would otherwise have another table than was meant. */
function offerBots(parent, choices) {
  const chosen = [...parent.children].find(({ selected }) => selected);
  offer(parent, choices);
  if (chosen && parent.closest("form").offsetParent && !choices.some(([value]) => value === chosen.value)) {
    tell("A bot that you had chosen has been renamed, or no longer plays. Check your choices.");
  }
}

/** A choice for each other seat of `form`. It begins as the one in `firsts`. */
function showRivals(form, firsts = []) {
  const { rivals, fewest_rivals: fewest, most_rivals: most } = session.choices;
  const others = rivals.filter(({ team }) => team !== (session.team.pseudonym ?? session.team.team));
  const seats = Array.from({ length: most }, (_, at) => ({ number: at + 1, isNeeded: at < fewest, first: firsts[at] }));
  for (const label of showRows(form.querySelector(".rivals"), seats, rivalItem)) {
    const [theirs, ours] = label.querySelectorAll("optgroup");
    offerBots(theirs, others.map(({ bot, title }) => [bot, title]));
    offerBots(ours, ableVersions());
  }
}

const ableVersions = () => versionChoices(session.versions.filter(({ disqualified }) => !disqualified));
const chosenRivals = (form) => [...form.querySelectorAll(".rival")].filter(({ value }) => value).map(({ value }) => ["rival", value]);

session.choices = choicesIn(document);
