-- Each ruling holds all that is known of it.
UPDATE ruling SET facts = json_object(
    'private_reason', coalesce((SELECT disqualified FROM bot WHERE id = bot_id), '')
) WHERE kind = 'disqualification' AND undone_at IS NULL;

UPDATE ruling SET facts = json_remove(facts, '$.before') WHERE kind = 'deadline';

-- A withdrawal listed the tournaments that the bot left. Now it lists those that it keeps.
UPDATE ruling SET facts = json_object('keeps', json((
    SELECT json_group_array(run.id)
    FROM entry JOIN version ON version.id = version_id JOIN run ON run.id = entry.run_id
    WHERE ruling.run_id IS NULL AND version.bot_id = ruling.bot_id AND finished_at <= made_at
        AND run.id NOT IN (SELECT json_extract(value, '$[0]') FROM json_each(facts, '$.entries'))
))) WHERE kind = 'withdrawal';

-- A bot that was ruled out during a tournament may have missed games. The games say whether it did.
-- A disqualification of format 1 is dated by its upgrade, so it may be older than it says.
ALTER TABLE entry RENAME COLUMN withdrawn TO was_absent;
UPDATE entry SET was_absent = version_id IN (
    SELECT version.id FROM version JOIN ruling USING (bot_id) JOIN run ON run.id = entry.run_id
    WHERE coalesce(undone_at >= started_at, 1) AND (
        ruling.kind = 'disqualification'
        OR ruling.kind = 'withdrawal' AND coalesce(ruling.run_id, run.id) = run.id
            AND coalesce(finished_at >= made_at, 1)
    )
);

-- SQLite before 3.35 cannot drop a column, so these tables are made anew.
CREATE TABLE remade (
    id INTEGER NOT NULL PRIMARY KEY, name VARCHAR COLLATE NOCASE NOT NULL UNIQUE,
    token_hash VARCHAR UNIQUE, nominee_id INTEGER, title VARCHAR, pseudonym VARCHAR,
    signed_up BOOLEAN NOT NULL, listed_as VARCHAR, person_id INTEGER
);
-- A team of one is taken to be that person's own, unless a roster gave it its short name.
INSERT INTO remade SELECT id, name, token_hash, nominee_id, title, pseudonym, 0, NULL, person_id
FROM team LEFT JOIN (
    SELECT team_id, min(id) AS person_id FROM person GROUP BY team_id HAVING count(*) = 1
) ON team_id = id AND (title IS NOT NULL OR name LIKE 'entry-%');
DROP TABLE team;
ALTER TABLE remade RENAME TO team;
CREATE INDEX ix_team_pseudonym ON team (pseudonym);

CREATE TABLE remade (
    id INTEGER NOT NULL PRIMARY KEY, "key" VARCHAR NOT NULL, name VARCHAR NOT NULL,
    address VARCHAR NOT NULL, logins JSON NOT NULL, team_id INTEGER NOT NULL REFERENCES team (id),
    handles JSON NOT NULL, former_teams JSON NOT NULL
);
INSERT INTO remade SELECT id, "key", name, address, logins, team_id, '{}', '[]' FROM person;
DROP TABLE person;
ALTER TABLE remade RENAME TO person;
-- So is one that they have left, if it had an entry and nobody else has its name.
UPDATE team SET person_id = (SELECT id FROM person WHERE name = title)
WHERE id IN (SELECT team_id FROM hand_in) AND id NOT IN (SELECT team_id FROM person) AND title IN (
    SELECT name FROM person GROUP BY name
    HAVING count(*) = 1 AND min(id) NOT IN (SELECT person_id FROM team WHERE person_id)
);

CREATE TABLE remade (
    id INTEGER NOT NULL PRIMARY KEY, name VARCHAR COLLATE NOCASE NOT NULL UNIQUE,
    bundled BOOLEAN NOT NULL, origin VARCHAR, team_id INTEGER REFERENCES team (id),
    latest INTEGER NOT NULL, handed_in INTEGER NOT NULL, retired BOOLEAN NOT NULL DEFAULT '0',
    pseudonym VARCHAR, former_name VARCHAR
);
INSERT INTO remade
SELECT id, name, bundled, origin, team_id, latest, handed_in, retired, pseudonym, former_name
FROM bot;
DROP TABLE bot;
ALTER TABLE remade RENAME TO bot;
CREATE INDEX ix_bot_pseudonym ON bot (pseudonym);
CREATE INDEX ix_bot_handed_in ON bot (handed_in);
CREATE INDEX ix_bot_team_id ON bot (team_id);

CREATE TABLE remade (
    team_id INTEGER NOT NULL REFERENCES team (id), after_run INTEGER NOT NULL,
    is_missing BOOLEAN NOT NULL,
    version_id INTEGER REFERENCES version (id), hash VARCHAR REFERENCES source (hash),
    file VARCHAR NOT NULL, late BOOLEAN NOT NULL, verdict JSON NOT NULL,
    entry VARCHAR NOT NULL, person_id INTEGER REFERENCES person (id), set_aside BOOLEAN NOT NULL,
    PRIMARY KEY (team_id, after_run)
);
INSERT INTO remade
SELECT team_id, 0, 0, version_id, hash, file, late,
    json_array(iif(ok, 'accepted', 'broken'), detail, cure, output), '', NULL, 0
FROM hand_in;
DROP TABLE hand_in;
ALTER TABLE remade RENAME TO hand_in;

CREATE TABLE origin (
    version_id INTEGER NOT NULL PRIMARY KEY REFERENCES version (id),
    team_id INTEGER NOT NULL REFERENCES team (id), people JSON NOT NULL, entries JSON NOT NULL,
    is_taken_back BOOLEAN NOT NULL, is_disowned BOOLEAN NOT NULL
);
CREATE INDEX ix_origin_team_id ON origin (team_id);
INSERT OR IGNORE INTO origin
SELECT own.id, team.id, (
    SELECT json_group_array(id) FROM person WHERE team_id = team.id OR id = team.person_id
), '[]', 0, 0
FROM hand_in JOIN team ON team.id = hand_in.team_id JOIN version AS last ON last.id = version_id
JOIN version AS own USING (bot_id);

-- All games so far are of the first season.
ALTER TABLE run ADD COLUMN season INTEGER;
UPDATE run SET season = 0;

CREATE TABLE contest (
    id INTEGER NOT NULL PRIMARY KEY, settings JSON NOT NULL, edits INTEGER NOT NULL
);
CREATE TABLE season (
    id INTEGER NOT NULL PRIMARY KEY, name VARCHAR NOT NULL, rules JSON NOT NULL,
    limits JSON NOT NULL, table_size INTEGER, ended_at VARCHAR, ending JSON NOT NULL
);
CREATE TABLE pause (
    version_id INTEGER NOT NULL PRIMARY KEY REFERENCES version (id), reason VARCHAR NOT NULL,
    tried_at VARCHAR NOT NULL
);
CREATE TABLE owner (
    id INTEGER NOT NULL PRIMARY KEY, entry VARCHAR NOT NULL,
    person_id INTEGER REFERENCES person (id), team_id INTEGER REFERENCES team (id),
    hash VARCHAR NOT NULL, name VARCHAR NOT NULL, handles JSON NOT NULL, members JSON NOT NULL
);
CREATE INDEX ix_owner_entry ON owner (entry);
CREATE TABLE last_server (id INTEGER NOT NULL PRIMARY KEY, flags JSON NOT NULL);
CREATE TABLE identity (id INTEGER NOT NULL PRIMARY KEY, mark VARCHAR NOT NULL);

-- Tournaments that have begun keep the seats that they were planned with.
ALTER TABLE run ADD COLUMN seats_differ BOOLEAN;
UPDATE run SET seats_differ = 0 WHERE NOT EXISTS (SELECT * FROM held_game);
ALTER TABLE round ADD COLUMN seatings JSON;
ALTER TABLE round ADD COLUMN contenders JSON;
ALTER TABLE game ADD COLUMN deal INTEGER;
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
CREATE TABLE rival_total (
    scope INTEGER NOT NULL,
    stage INTEGER NOT NULL,
    version_id INTEGER NOT NULL,
    rival_id INTEGER NOT NULL,
    games INTEGER NOT NULL,
    score INTEGER NOT NULL,
    PRIMARY KEY (scope, stage, version_id, rival_id)
) WITHOUT ROWID;
CREATE TABLE point_spread (
    scope INTEGER NOT NULL,
    stage INTEGER NOT NULL,
    version_id INTEGER NOT NULL,
    sums VARCHAR NOT NULL,
    PRIMARY KEY (scope, stage, version_id)
) WITHOUT ROWID;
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
CREATE TABLE one_sided (
    scope INTEGER NOT NULL,
    a INTEGER NOT NULL,
    b INTEGER NOT NULL,
    weight INTEGER NOT NULL,
    lead INTEGER NOT NULL,
    PRIMARY KEY (scope, a, b)
) WITHOUT ROWID;

-- Which games were asked for together, and for which seat, was not stored.
ALTER TABLE challenge ADD COLUMN series INTEGER NOT NULL DEFAULT '0';
ALTER TABLE challenge ADD COLUMN seat INTEGER NOT NULL DEFAULT '0';
ALTER TABLE challenge ADD COLUMN is_repeat BOOLEAN NOT NULL DEFAULT '0';
UPDATE challenge SET series = (
    SELECT min(id) FROM challenge AS first
    WHERE first.id BETWEEN challenge.id - 19 AND challenge.id
        AND team_id = challenge.team_id AND received_at = challenge.received_at
), seat = coalesce((
    SELECT min(key) FROM json_each(seats)
    JOIN version ON version.id = value JOIN bot ON bot.id = bot_id
    WHERE bot.team_id = challenge.team_id
), 0);
CREATE TABLE draft (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, team_id INTEGER NOT NULL REFERENCES team (id),
    name VARCHAR NOT NULL, texts JSON NOT NULL, base_id INTEGER REFERENCES version (id),
    revision INTEGER NOT NULL, saved_at VARCHAR NOT NULL
);
CREATE INDEX ix_draft_team_id ON draft (team_id);
CREATE TABLE trial (
    id INTEGER NOT NULL PRIMARY KEY, team_id INTEGER NOT NULL REFERENCES team (id),
    key VARCHAR NOT NULL UNIQUE, status VARCHAR NOT NULL, texts JSON NOT NULL,
    base_id INTEGER REFERENCES version (id), rivals JSON NOT NULL, deal INTEGER NOT NULL,
    seconds FLOAT NOT NULL, result VARCHAR, received_at VARCHAR NOT NULL
);
CREATE INDEX ix_trial_team_id ON trial (team_id);
CREATE INDEX ix_trial_status ON trial (status);

-- A game's code is stored by the first command that plays it.
CREATE TABLE game_code (
    id INTEGER NOT NULL PRIMARY KEY, edition INTEGER NOT NULL, code_hash VARCHAR NOT NULL,
    is_folder BOOLEAN NOT NULL, files JSON NOT NULL
);
INSERT INTO game_code SELECT 1, 1, code_hash, 0, '{}' FROM held_game;
ALTER TABLE held_game RENAME TO old_held_game;
CREATE TABLE held_game (
    id INTEGER NOT NULL PRIMARY KEY, name VARCHAR NOT NULL, address VARCHAR NOT NULL
);
INSERT INTO held_game SELECT id, name, address FROM old_held_game;
DROP TABLE old_held_game;
CREATE TABLE game_file (hash VARCHAR NOT NULL PRIMARY KEY, content BLOB NOT NULL);
ALTER TABLE game ADD COLUMN code_id INTEGER;
ALTER TABLE run ADD COLUMN code_id INTEGER;
ALTER TABLE run ADD COLUMN lowest_points FLOAT;
