-- The sums. The upgrade fills them from the games.
DROP TABLE tally;
DROP TABLE pair;
CREATE TABLE tally (
    scope INTEGER NOT NULL, version_id INTEGER NOT NULL, games INTEGER NOT NULL,
    distinct_games INTEGER NOT NULL, win_parts INTEGER NOT NULL, faults INTEGER NOT NULL,
    cpu_ms INTEGER NOT NULL, slowest_ms INTEGER NOT NULL, peak_kib INTEGER NOT NULL,
    PRIMARY KEY (scope, version_id)
) WITHOUT ROWID;
CREATE TABLE pair (
    scope INTEGER NOT NULL, a INTEGER NOT NULL, b INTEGER NOT NULL, ahead INTEGER NOT NULL,
    level INTEGER NOT NULL, behind INTEGER NOT NULL, weight INTEGER NOT NULL,
    lead INTEGER NOT NULL,
    PRIMARY KEY (scope, a, b)
) WITHOUT ROWID;
CREATE TABLE moments (
    scope INTEGER NOT NULL, stage INTEGER NOT NULL, version_id INTEGER NOT NULL,
    games INTEGER NOT NULL, lineups INTEGER NOT NULL, seats INTEGER NOT NULL,
    weight INTEGER NOT NULL, first INTEGER NOT NULL, second INTEGER NOT NULL,
    weight_squared INTEGER NOT NULL, luck_weight INTEGER NOT NULL, scatter INTEGER NOT NULL,
    PRIMARY KEY (scope, stage, version_id)
) WITHOUT ROWID;
CREATE TABLE stage_total (
    scope INTEGER NOT NULL, stage INTEGER NOT NULL, version_id INTEGER NOT NULL,
    games INTEGER NOT NULL, score INTEGER NOT NULL, wins INTEGER NOT NULL,
    faults INTEGER NOT NULL,
    PRIMARY KEY (scope, stage, version_id)
) WITHOUT ROWID;
CREATE TABLE meeting (
    scope INTEGER NOT NULL, stage INTEGER NOT NULL, a INTEGER NOT NULL, b INTEGER NOT NULL,
    games INTEGER NOT NULL,
    PRIMARY KEY (scope, stage, a, b)
) WITHOUT ROWID;
CREATE TABLE lineup (
    scope INTEGER NOT NULL, stage INTEGER NOT NULL, players VARCHAR NOT NULL,
    totals VARCHAR NOT NULL,
    PRIMARY KEY (scope, stage, players)
) WITHOUT ROWID;

-- What teams decide.
ALTER TABLE bot ADD COLUMN retired BOOLEAN NOT NULL DEFAULT '0';
ALTER TABLE version ADD COLUMN note VARCHAR NOT NULL DEFAULT '';
ALTER TABLE upload ADD COLUMN replaced INTEGER;
CREATE TABLE challenge (
    id INTEGER NOT NULL PRIMARY KEY, team_id INTEGER NOT NULL REFERENCES team (id),
    seats JSON NOT NULL, received_at VARCHAR NOT NULL, game_id INTEGER REFERENCES game (id),
    failure VARCHAR
);
CREATE INDEX ix_challenge_team_id ON challenge (team_id);
CREATE INDEX ix_challenge_game_id ON challenge (game_id);

-- Any game.
ALTER TABLE seat ADD COLUMN fault_cause VARCHAR;
CREATE TABLE held_game (
    id INTEGER NOT NULL PRIMARY KEY, name VARCHAR NOT NULL, address VARCHAR NOT NULL,
    code_hash VARCHAR NOT NULL, behaviour VARCHAR NOT NULL, options JSON NOT NULL
);
UPDATE game SET course = as_trace(course);
CREATE TABLE log_total (id INTEGER NOT NULL PRIMARY KEY, bytes INTEGER NOT NULL);

-- People and their names.
ALTER TABLE team ADD COLUMN title VARCHAR;
ALTER TABLE team ADD COLUMN pseudonym VARCHAR;
ALTER TABLE team ADD COLUMN deadline VARCHAR;
ALTER TABLE bot ADD COLUMN pseudonym VARCHAR;
ALTER TABLE bot ADD COLUMN former_name VARCHAR;
ALTER TABLE run ADD COLUMN title VARCHAR;
UPDATE team SET pseudonym = fresh_pseudonym();
UPDATE bot SET pseudonym = fresh_pseudonym(), former_name = name_today(origin);
CREATE TABLE person (
    id INTEGER NOT NULL PRIMARY KEY, "key" VARCHAR NOT NULL, name VARCHAR NOT NULL,
    address VARCHAR NOT NULL, logins JSON NOT NULL, team_id INTEGER NOT NULL REFERENCES team (id)
);
CREATE TABLE hand_in (
    team_id INTEGER NOT NULL PRIMARY KEY REFERENCES team (id),
    version_id INTEGER REFERENCES version (id), hash VARCHAR REFERENCES source (hash),
    late BOOLEAN NOT NULL, ok BOOLEAN NOT NULL, file VARCHAR NOT NULL, detail VARCHAR NOT NULL,
    cure VARCHAR NOT NULL, output VARCHAR NOT NULL
);

-- Rulings.
ALTER TABLE bot ADD COLUMN withdrawn BOOLEAN NOT NULL DEFAULT '0';
ALTER TABLE entry ADD COLUMN withdrawn BOOLEAN NOT NULL DEFAULT '0';
CREATE TABLE ruling (
    id INTEGER NOT NULL PRIMARY KEY, bot_id INTEGER REFERENCES bot (id),
    team_id INTEGER REFERENCES team (id), run_id INTEGER REFERENCES run (id),
    kind VARCHAR NOT NULL, reason VARCHAR NOT NULL, made_at VARCHAR NOT NULL, undone_at VARCHAR,
    undone_for VARCHAR, facts JSON NOT NULL
);
CREATE TABLE replacement (
    ruling_id INTEGER NOT NULL REFERENCES ruling (id),
    game_id INTEGER NOT NULL REFERENCES game (id), spare_id INTEGER NOT NULL REFERENCES game (id),
    PRIMARY KEY (ruling_id, game_id)
);
CREATE INDEX ix_replacement_spare_id ON replacement (spare_id);
-- Format 1 did not say when a bot was disqualified, so the ruling is dated today.
INSERT INTO ruling (kind, bot_id, reason, facts, made_at)
SELECT 'disqualification', id, '', '{}', strftime('%Y-%m-%dT%H:%M:%SZ')
FROM bot WHERE disqualified IS NOT NULL;
