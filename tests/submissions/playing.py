"""The smallest bots in a few languages, and how to see that one plays."""

from arena.records import GameSpec, Limits, Slot, log_text
from arena.referee.runner import GameRunner
from arena.rulesets import make_ruleset
from arena.submissions.builder import Builder
from arena.submissions.submission import from_path

PYTHON = """\
import json, sys
for line in sys.stdin:
    request = json.loads(line)
    if "legal" in request:
        print(json.dumps({"id": request["id"], "action": request["legal"][0]}), flush=True)
"""
C_LOOP = r"""
#include <stdio.h>
#include <string.h>
void play(void) {
    static char line[1 << 16], action[16];
    for (int id = 0; fgets(line, sizeof line, stdin); id++) {
        char *legal = strstr(line, "\"legal\":[\"");
        if (!legal || sscanf(legal + 10, "%15[^\"]", action) != 1) continue;
        printf("{\"id\":%d,\"action\":\"%s\"}\n", id, action);
        fflush(stdout);
    }
}
"""
JAVA = r"""package org.example; // Renée
public class Fox {
    public static void main(String[] args) throws Exception {
        var in = new java.io.BufferedReader(new java.io.InputStreamReader(System.in));
        int id = 0;
        for (String line; (line = in.readLine()) != null && line.contains("\"legal\""); id++) {
            String action = line.split("\"legal\":")[1].split("\"")[1];
            System.out.println("{\"id\":" + id + ",\"action\":\"" + action + "\"}");
        }
    }
}
"""
SPEC = GameSpec(Slot(1, 1, 1), (), b"seed", make_ruleset(max_hunts=2), Limits())


def prepare(sandbox, path):
    bot = from_path(path)
    return Builder(sandbox).prepare(bot.hash, bot.recipe, lambda: bot.files, Limits().memory_mb)


def play(sandbox, path):
    """Its log, from a game that it must finish."""
    seat = GameRunner(sandbox).play(SPEC, [prepare(sandbox, path)] * 2).seats[0]
    assert seat.fault is None, log_text(seat.log)
    return log_text(seat.log)
