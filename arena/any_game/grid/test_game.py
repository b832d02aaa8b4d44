"""Run it with `pytest`. `arena plugin check .` tests what every game must do."""

import pytest
from game import LiveWire, LiveWireState
from maps import CELLS, GROUND, STATIONS, draw_map, shifted

from arena.game import Chance


def duel(land=(), rival=(6, 0), crews=1):
    """Seat 0 starts at (0, 0), on a map that is empty but for `land`."""
    stations = [(0, 0), rival]
    land = dict.fromkeys(CELLS, GROUND) | dict.fromkeys(stations, "S") | dict(land)
    return LiveWireState(stations, land, {**LiveWire.defaults, "crews": crews})


def play(state, *turns):
    """Each turn has both seats' orders, such as "E / hold"."""
    for turn in turns:
        state.step([state.accept(seat, orders) for seat, orders in enumerate(turn.split("/"))])


def heard(state, seat):
    return [event["type"] for event in state.events(seat)]


def test_a_lit_town_pays_in_every_turn():
    state = duel({(23, 0): "3"})
    play(state, "W / hold", "W / hold")
    assert state.points() == [6, 0]


def test_rocks_and_rival_stations_stop_a_crew():
    state = duel({(1, 1): "#"}, rival=(1, 0))
    play(state, "hold / N", "E / S", "hold / S")
    assert [crew.cell for crew in state.crews] == [(0, 0), (1, 0)]


def test_a_cut_takes_a_turn_and_puts_out_the_towns_behind_it_until_it_is_repaired():
    state = duel({(2, 0): "2"}, rival=(1, 1))
    play(state, "E / hold", "E / hold", "hold / N")
    assert (heard(state, 0), heard(state, 1)) == (["broken", "dark"], ["cut"])
    assert (state.view(0)["wires"][0][:3], state.crews[1].cell) == ("A.a", (1, 1))
    play(state, "W / hold")
    assert (heard(state, 0), state.points()) == (["lit"], [4, 0])


def test_dead_wire_is_replaced_at_once():
    state = duel(rival=(1, 1))
    play(state, "E / hold", "E / hold", "E / N", "hold / E", "hold / N")
    assert state.view(None)["wires"][0][:4] == "A.Ba"


def test_a_crew_blocks_the_cell_that_it_is_leaving():
    state = duel(rival=(2, 0))
    play(state, "E / hold", "S / W")
    assert (heard(state, 1), state.view(1)["wires"][0][1]) == (["blocked"], "A")


@pytest.mark.parametrize(("orders", "wire"), [("E hold", "."), ("E E", "A")])
def test_a_contested_cell_goes_only_to_a_majority(orders, wire):
    state = duel(rival=(2, 0), crews=2)
    play(state, f"{orders} / W hold")
    assert state.view(None)["wires"][0][1] == wire


def test_a_seat_sees_its_live_wire_and_what_is_near_its_crews():
    state = duel({(1, 0): "1", (1, 1): "2", (5, 3): "#", (5, 4): "#"}, rival=(12, 12))
    play(state, *["E / hold"] * 5)
    view = state.view(0)
    assert [view["land"][y][x] for x, y in [(1, 0), (1, 1), (5, 3), (5, 4)]] == list("1?#?")
    assert [crew["seat"] for crew in view["crews"]] == [0]


def test_orders_are_an_object_or_text():
    state = duel(crews=3)
    assert state.accept(0, {"3": "W", "1": "n"}) == state.accept(0, "n hold w") == "N hold W"
    with pytest.raises(ValueError, match="crew 2"):
        state.accept(0, {"2": "up"})


@pytest.mark.parametrize("stations", STATIONS.values())
def test_the_map_looks_the_same_from_every_station(stations):
    land = draw_map(stations, Chance(1))
    outlooks = {"".join(land[shifted(station, *cell)] for cell in CELLS) for station in stations}
    assert len(outlooks) == 1
