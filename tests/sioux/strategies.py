"""Games for property tests."""

from hypothesis import given
from hypothesis import strategies as st

from arena.sioux import Rules

any_game = given(
    players=st.integers(2, 5),
    seed=st.integers(0, 2**32),
    rules=st.builds(
        Rules,
        target=st.integers(1, 30),
        max_hunts=st.integers(1, 40),
        victory_points=st.none() | st.tuples(*[st.tuples(*[st.integers(0, 1000)] * 5)] * 3),
        raven_wins_prey=st.booleans(),
        prey_supply=st.none() | st.tuples(*[st.integers(0, 6)] * 5),
    ),
)
