import java.util.List;
import java.util.SplittableRandom;

/**
 * One decision.
 *
 * @param seat yours, from 0
 * @param phase "hunt", "shaman", "challenge", "duel" or "gift"
 * @param legal the actions to choose among
 * @param state "hands", "prey", "totals", "points" (each by seat), "table", ...
 * @param events what happened since your last turn
 * @param timeLeftMs for the whole game
 * @param rng random numbers that repeat for the same seed
 */
record Turn(
        int seat,
        String phase,
        List<String> legal,
        Json state,
        Json events,
        int timeLeftMs,
        SplittableRandom rng) {}
