// Draw a frame, and show the cards turning and the prey moving.
"use strict";

function shape(name) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(svg.namespaceURI, "use")).setAttribute("href", `#${name}`);
  return svg;
}

class Board {
  constructor(replay) {
    this.replay = replay;
    this.seats = [...document.querySelectorAll(".seat")];
  }

  /** Keeps room for each seat's largest pile, so that nothing moves. */
  reserve(frames) {
    this.seats.forEach((place, number) => {
      const most = Math.max(...frames.map((frame) => frame.seats[number].pile.length));
      place.querySelector(".room").append(reserved(...Array.from({ length: most }, () => element("span", {}))));
    });
  }

  /** `ms` is how long the change may take. */
  draw(frame, ms) {
    const before = new Map(this.#preyCards().map((prey) => [prey.dataset.id, prey.getBoundingClientRect()]));
    frame.seats.forEach((seat, number) => this.#drawSeat(this.seats[number], seat));
    if (!ms || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const timing = { duration: ms, easing: "ease-in-out" };
    const turning = { reveal: ".card", duel: ".card + .card" }[frame.type];
    for (const card of turning ? document.querySelectorAll(turning) : []) {
      const down = { transform: "rotateY(180deg)" };
      card.animate([down, { ...down, offset: 0.3 }, { transform: "none" }], timing);
    }
    const supply = byId("moment").getBoundingClientRect();
    for (const prey of this.#preyCards()) {
      const [from, to] = [before.get(prey.dataset.id) ?? supply, prey.getBoundingClientRect()];
      if (from.x === to.x && from.y === to.y) continue;
      prey.animate({ translate: [`${from.x - to.x}px ${from.y - to.y}px`, "0 0"] }, timing);
    }
  }

  #preyCards() {
    return [...document.querySelectorAll(".prey")];
  }

  #drawSeat(place, seat) {
    const part = (name) => place.querySelector(name);
    place.classList.toggle("acting", Boolean(seat.call) && !seat.aside);
    place.classList.toggle("forfeited", Boolean(seat.forfeited));
    part(".call").textContent = seat.call || (seat.forfeited ? "stand-in" : "");
    part(".points").textContent = `${seat.points} point${seat.points === 1 ? "" : "s"}`;
    part(".total b").textContent = seat.total;
    part(".track span").style.width = `${Math.min(100, (100 * seat.total) / this.replay.target)}%`;
    part(".played").replaceChildren(...(seat.played.length ? seat.played : [{}]).map(this.#card));
    part(".pile").replaceChildren(...seat.pile.toSorted((a, b) => b.worth - a.worth).map((p) => this.#prey(p)));
    part(".hand").replaceChildren(...[...this.replay.cards, "hunter"].map((card) => this.#held(card, seat)));
    part(".hand").setAttribute("aria-label", `In hand: ${seat.hand.join(", ") || "nothing"}`);
  }

  #card({ card, worth }) {
    const picture = !card ? [] : isNaN(card) ? [shape(card), element("small", {}, card)] : [card];
    const face = element("span", { class: "face" }, ...picture, worth && element("span", { class: "worth" }, worth));
    const attributes = { class: card ? "card" : "card down", role: "img", "aria-label": card ?? "face down" };
    return element("span", attributes, face, element("span", { class: "reverse" }));
  }

  #prey({ id, worth }) {
    const animal = this.replay.animals[worth];
    const attributes = { class: "prey", "data-id": id, title: animal, role: "img", "aria-label": `${animal} ${worth}` };
    return element("span", attributes, shape(animal), worth);
  }

  #held(card, seat) {
    const state = seat.hand.includes(card) ? "" : card === "hunter" && !seat.hunter ? "absent" : "spent";
    return element("span", { class: state, title: card }, isNaN(card) ? shape(card) : card);
  }
}
