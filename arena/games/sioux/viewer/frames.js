// What the table looks like after each event. The events say who gets what, so no rule is here.
"use strict";

/**
 * One frame an event, and a last one for the result. A seat's `call` is a word on its part in the
 * event, which puts it in the spotlight unless it is `aside`.
 */
function framesOf(replay) {
  let serial = 0; // Gives each prey card an identity, so that it can be seen to move.
  const spend = (seat, card) => {
    seat.hand = seat.hand.filter((held) => held !== card);
    seat.played.push({ card });
  };

  const effects = {
    winter_start(event, seats, frame) {
      Object.assign(frame, { winter: event.winter, hunt: 0 });
      seats.forEach((seat, number) => {
        Object.assign(seat, { hand: event.hands[number], played: [], pile: [], total: 0 });
        seat.hunter = number === event.hunter;
        if (seat.hunter) seat.call = "holds the hunter";
      });
    },
    reveal(event, seats, frame) {
      frame.hunt = event.hunt;
      seats.forEach((seat, number) => {
        seat.played = [];
        spend(seat, event.cards[number]);
      });
    },
    shaman(event, seats) {
      for (const number of event.seats) {
        seats[number].played[0].worth = event.value ?? "–";
        seats[number].call = `worth ${event.value ?? "nothing"}`;
      }
    },
    prey(event, seats) {
      const others = { theft: "robbed", tie: "ties", ravens: "spoils it" }[event.reason];
      for (const number of event.others) seats[number].call = others;
      if (event.seat === null) return;
      const taker = seats[event.seat];
      taker.pile.push(...event.cards.map((worth) => ({ id: ++serial, worth })));
      taker.call = `${event.reason === "theft" ? "steals" : "takes"} ${event.totals[event.seat] - taker.total}`;
    },
    challenge(event, seats) {
      for (const number of event.seats) {
        seats[number].call = event.actions[number] && `${event.actions[number]}s`;
      }
    },
    duel(event, seats) {
      for (const number of event.seats) {
        if (event.cards[number] !== null) spend(seats[number], event.cards[number]);
        seats[number].call = number === event.stopped_by ? "stops the swap" : "duels";
      }
    },
    swap(event, seats) {
      const [one, other] = event.seats.map((number) => seats[number]);
      [one.pile, other.pile] = [other.pile, one.pile];
      one.call = other.call = "swaps";
    },
    gift(event, seats) {
      const [taker, giver] = [seats[event.seat], seats[event.giver]];
      taker.call = giver ? `gets ${event.card}` : "declines";
      if (!giver) return;
      taker.pile.push(...giver.pile.splice(giver.pile.findIndex((prey) => prey.worth === event.card), 1));
      giver.call = `gives ${event.card}`;
    },
    refill(event, seats) {
      seats.forEach((seat, number) => Object.assign(seat, { hand: event.hands[number], played: [] }));
    },
    winter_end(event, seats) {
      seats.forEach((seat, number) => {
        Object.assign(seat, { points: event.points[number], call: `earns ${event.earned[number]}`, aside: true });
      });
    },
    forfeit(event, seats, frame, following) {
      // It is told before the move that the seat failed to make, which may open a hunt.
      if (following.type === "reveal") {
        frame.hunt = following.hunt;
        for (const seat of seats) seat.played = [];
      }
      Object.assign(seats[event.seat], { forfeited: true, call: "forfeits" });
    },
    result(event, seats, frame) {
      frame.over = true;
      replay.places.forEach((place, number) => {
        const { forfeited } = seats[number];
        Object.assign(seats[number], { call: forfeited ? "forfeited" : `${ordinal(place)} place`, aside: forfeited || place > 1 });
      });
    },
  };

  const bare = () => ({ hand: replay.cards, played: [], pile: [], total: 0, points: 0 });
  let last = { winter: 1, hunt: 0, seats: replay.names.map(bare) };
  const events = [...replay.events, { type: "result", text: replay.verdict }];
  return events.map((event, index) => {
    const following = events.slice(index).find(({ type }) => type !== "forfeit");
    const frame = Object.assign(structuredClone(last), { type: event.type, text: event.text });
    for (const seat of frame.seats) Object.assign(seat, { call: "", aside: false });
    effects[event.type]?.(event, frame.seats, frame, following);
    event.totals?.forEach((total, number) => (frame.seats[number].total = total));
    return (last = frame);
  });
}
