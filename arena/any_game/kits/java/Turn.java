import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** One decision. */
final class Turn {
    private final Json request;
    private final SplittableRandom rng;

    Turn(Json request, SplittableRandom rng) {
        this.request = request;
        this.rng = rng;
    }

    /** Yours, from 0. */
    int seat() {
        return request.get("seat").asInt();
    }

    /** What you are deciding. */
    String phase() {
        return request.get("phase").asString();
    }

    /** The actions to choose among. */
    List<String> legal() {
        var legal = new ArrayList<String>();
        for (Json action : request.get("legal").items()) legal.add(action.asString());
        return legal;
    }

    /** The game as your seat sees it. */
    Json state() {
        return request.get("state");
    }

    /** What happened since your last turn. */
    Json events() {
        return request.get("events");
    }

    /** For the whole game. */
    int timeLeftMs() {
        return request.get("time_left_ms").asInt();
    }

    /** Random numbers that repeat for the same seed. */
    SplittableRandom rng() {
        return rng;
    }
}
