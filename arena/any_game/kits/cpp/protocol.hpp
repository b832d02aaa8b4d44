// Talks to the arena: one JSON object a line, on stdin and stdout. You need not edit this.

#pragma once

#include <cstdint>
#include <cstdio>
#include <iostream>
#include <random>
#include <string>
#include <vector>

#include "json.hpp"

// One decision. Its references last until `choose` returns.
struct Turn {
    int seat;           // yours, from 0
    int number;         // your turns so far in this game: at 0, reset any notes that you keep
    std::string phase;  // what you are deciding
    std::vector<std::string> legal;
    const Json& state;     // the game as your seat sees it
    const Json& events;    // what happened since your last turn
    int time_left_ms;      // for the whole game
    std::mt19937_64& rng;  // random numbers that repeat for the same seed
    const std::string& request;  // all of it as text
};

inline void reply(const Json& request, const std::string& action) {
    std::string escaped;
    for (unsigned char c : action) {
        char code[7];
        std::snprintf(code, sizeof code, c < ' ' || c == '"' || c == '\\' ? "\\u%04x" : "%c", c);
        escaped += code;
    }
    // std::endl flushes, or the arena would never see the reply.
    std::cout << R"({"id":)" << static_cast<std::int64_t>(request["id"].number)
              << R"(,"action":")" << escaped << R"("})" << std::endl;
}

// Plays games until stdin closes, calling `choose` for each decision.
inline void run(std::string (*choose)(const Turn&)) {
    std::ios::sync_with_stdio(false);
    std::mt19937_64 rng;
    int turns = 0;
    for (std::string line; std::getline(std::cin >> std::ws, line);) {
        const Json request = JsonParser::parse(line);
        if (request["type"].string == "start") {
            // A seed is below 2^53, so a double holds it exactly.
            rng.seed(static_cast<std::uint64_t>(request["seed"].number));
            turns = 0;
            reply(request, "ready");
        } else if (request["type"].string == "turn") {
            std::vector<std::string> legal;
            for (const Json& action : request["legal"].items) legal.push_back(action.string);
            const Turn turn{
                .seat = request["seat"].integer(),
                .number = turns++,
                .phase = request["phase"].string,
                .legal = legal,
                .state = request["state"],
                .events = request["events"],
                .time_left_ms = request["time_left_ms"].integer(),
                .rng = rng,
                .request = line,
            };
            reply(request, choose(turn));
        }
    }
}
