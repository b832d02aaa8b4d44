-- The tables of games, and of the sums that are made from them. schema.py has the others.
-- Only plain SQL uses these, so they have no model classes, each of which slows every command.

-- A run's games get their ids in the order of its schedule. Games that are made up come later.
CREATE TABLE game (
    id INTEGER NOT NULL PRIMARY KEY,
    run_id INTEGER NOT NULL REFERENCES run (id),
    round INTEGER NOT NULL,
    table_no INTEGER NOT NULL,
    game_no INTEGER NOT NULL,
    played_at INTEGER NOT NULL,
    sandbox VARCHAR NOT NULL,
    fingerprint INTEGER NOT NULL,
    course BLOB NOT NULL, -- A `codec.Trace`: the moves, draws and clocks.
    deal INTEGER, -- Where a deal is played in every rotation, the game_no of the first.
    code_id INTEGER, -- The `GameCode` that played it. NULL stands for the first, if there is any.
    UNIQUE (run_id, round, table_no, game_no)
);
CREATE INDEX ix_game_run_id ON game (run_id);

CREATE TABLE seat (
    game_id INTEGER NOT NULL REFERENCES game (id),
    seat INTEGER NOT NULL,
    version_id INTEGER NOT NULL REFERENCES version (id),
    place INTEGER NOT NULL,
    points INTEGER NOT NULL,
    cpu_ms INTEGER NOT NULL,
    slowest_ms INTEGER NOT NULL,
    peak_kib INTEGER NOT NULL,
    fault VARCHAR,
    fault_move INTEGER,
    fault_detail VARCHAR,
    fault_cause VARCHAR,
    PRIMARY KEY (game_id, seat)
) WITHOUT ROWID;
CREATE INDEX seat_by_version ON seat (version_id, game_id);
CREATE INDEX fault_by_version ON seat (version_id, game_id, fault) WHERE fault IS NOT NULL;

CREATE TABLE log (
    game_id INTEGER NOT NULL REFERENCES game (id),
    seat INTEGER NOT NULL,
    pieces BLOB NOT NULL,
    PRIMARY KEY (game_id, seat)
);

-- One row, once a log has been stored.
CREATE TABLE log_total (id INTEGER NOT NULL PRIMARY KEY, bytes INTEGER NOT NULL);

-- A game that was played again, and the unrated game that holds the result that does not count.
CREATE TABLE replacement (
    ruling_id INTEGER NOT NULL REFERENCES ruling (id),
    game_id INTEGER NOT NULL REFERENCES game (id),
    spare_id INTEGER NOT NULL REFERENCES game (id),
    PRIMARY KEY (ruling_id, game_id)
);
CREATE INDEX ix_replacement_spare_id ON replacement (spare_id);

-- A version that the ladder leaves out, and when it last forfeited there.
CREATE TABLE pause (
    version_id INTEGER NOT NULL PRIMARY KEY REFERENCES version (id),
    reason VARCHAR NOT NULL,
    tried_at VARCHAR NOT NULL
);

-- All the rest can be rebuilt from the games. Stages count from 1, and versions a < b.

-- A `ratings.results.Tally`.
CREATE TABLE tally (
    scope INTEGER NOT NULL,
    version_id INTEGER NOT NULL,
    games INTEGER NOT NULL,
    distinct_games INTEGER NOT NULL,
    win_parts INTEGER NOT NULL,
    faults INTEGER NOT NULL,
    cpu_ms INTEGER NOT NULL,
    slowest_ms INTEGER NOT NULL,
    peak_kib INTEGER NOT NULL,
    PRIMARY KEY (scope, version_id)
) WITHOUT ROWID;

-- Their record, then `ratings.lineups.PairSums`, which leave out repeats.
CREATE TABLE pair (
    scope INTEGER NOT NULL,
    a INTEGER NOT NULL,
    b INTEGER NOT NULL,
    ahead INTEGER NOT NULL,
    level INTEGER NOT NULL,
    behind INTEGER NOT NULL,
    weight INTEGER NOT NULL,
    lead INTEGER NOT NULL,
    PRIMARY KEY (scope, a, b)
) WITHOUT ROWID;

-- The `PairSums` of the games of races that count for a and not for b, in either order.
CREATE TABLE one_sided (
    scope INTEGER NOT NULL,
    a INTEGER NOT NULL,
    b INTEGER NOT NULL,
    weight INTEGER NOT NULL,
    lead INTEGER NOT NULL,
    PRIMARY KEY (scope, a, b)
) WITHOUT ROWID;

-- A `ratings.lineups.Lineup`, by `Sitting`. Those FOR_ELO leave out repeats, and a stage's do not.
CREATE TABLE lineup (
    scope INTEGER NOT NULL,
    stage INTEGER NOT NULL,
    players VARCHAR NOT NULL,
    totals VARCHAR NOT NULL,
    PRIMARY KEY (scope, stage, players)
) WITHOUT ROWID;

-- The `ratings.lineups.Moments` over the lineups of the same scope and stage.
CREATE TABLE moments (
    scope INTEGER NOT NULL,
    stage INTEGER NOT NULL,
    version_id INTEGER NOT NULL,
    games INTEGER NOT NULL,
    lineups INTEGER NOT NULL,
    seats INTEGER NOT NULL,
    weight INTEGER NOT NULL,
    first INTEGER NOT NULL,
    second INTEGER NOT NULL,
    weight_squared INTEGER NOT NULL,
    luck_weight INTEGER NOT NULL,
    scatter INTEGER NOT NULL,
    PRIMARY KEY (scope, stage, version_id)
) WITHOUT ROWID;

-- The `ratings.standings.Totals` of a tournament's stage.
CREATE TABLE stage_total (
    scope INTEGER NOT NULL,
    stage INTEGER NOT NULL,
    version_id INTEGER NOT NULL,
    games INTEGER NOT NULL,
    score INTEGER NOT NULL,
    wins INTEGER NOT NULL,
    faults INTEGER NOT NULL,
    PRIMARY KEY (scope, stage, version_id)
) WITHOUT ROWID;

-- A version's games from one seat, and its score in them. FOR_ELO has those of a season.
CREATE TABLE seat_total (
    scope INTEGER NOT NULL,
    stage INTEGER NOT NULL,
    version_id INTEGER NOT NULL,
    seat INTEGER NOT NULL,
    is_filler BOOLEAN NOT NULL,
    games INTEGER NOT NULL,
    score INTEGER NOT NULL,
    PRIMARY KEY (scope, stage, version_id, seat, is_filler)
) WITHOUT ROWID;

-- In a race, the same for the games in which a rival sat at its table.
CREATE TABLE rival_total (
    scope INTEGER NOT NULL,
    stage INTEGER NOT NULL,
    version_id INTEGER NOT NULL,
    rival_id INTEGER NOT NULL,
    games INTEGER NOT NULL,
    score INTEGER NOT NULL,
    PRIMARY KEY (scope, stage, version_id, rival_id)
) WITHOUT ROWID;

-- In how many deals of a tournament's stage two versions met, if those count for both.
CREATE TABLE meeting (
    scope INTEGER NOT NULL,
    stage INTEGER NOT NULL,
    a INTEGER NOT NULL,
    b INTEGER NOT NULL,
    games INTEGER NOT NULL,
    PRIMARY KEY (scope, stage, a, b)
) WITHOUT ROWID;

-- In a stage that is ranked by points, a `ratings.points.Spread`. As text, it cannot overflow.
CREATE TABLE point_spread (
    scope INTEGER NOT NULL,
    stage INTEGER NOT NULL,
    version_id INTEGER NOT NULL,
    sums VARCHAR NOT NULL,
    PRIMARY KEY (scope, stage, version_id)
) WITHOUT ROWID;

-- The same for the `ratings.points.Sum` of each `Part`.
CREATE TABLE point_part (
    scope INTEGER NOT NULL,
    stage INTEGER NOT NULL,
    kind VARCHAR NOT NULL,
    version_id INTEGER NOT NULL,
    key VARCHAR NOT NULL,
    games INTEGER NOT NULL,
    total VARCHAR NOT NULL,
    PRIMARY KEY (scope, stage, kind, version_id, key)
) WITHOUT ROWID;

-- The games that have been counted, so that a repeat is known.
CREATE TABLE seen (
    scope INTEGER NOT NULL,
    fingerprint INTEGER NOT NULL,
    PRIMARY KEY (scope, fingerprint)
) WITHOUT ROWID;

-- A version's classic Elo after each of its games. `overall` is that of the run's season.
CREATE TABLE history (
    version_id INTEGER NOT NULL,
    run_id INTEGER NOT NULL,
    game_id INTEGER NOT NULL,
    overall FLOAT NOT NULL,
    in_tournament FLOAT,
    PRIMARY KEY (version_id, run_id, game_id)
) WITHOUT ROWID;
