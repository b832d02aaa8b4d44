import java.io.IOException;
import java.util.List;

/** A bot for Sioux. Edit {@code choose}; Protocol.java talks to the arena for you. */
public class Bot {
    /**
     * Return one of turn.legal(). What you print to System.err goes to your log. Turn.java lists
     * what a turn holds, and Json.java how to read its state. Each game gets a new Bot, so keep
     * your notes in fields.
     */
    String choose(Turn turn) {
        List<String> legal = turn.legal();
        Json totals = turn.state().get("totals");
        int mine = totals.get(turn.seat()).asInt();

        if (turn.phase().equals("hunt")) {
            // Your hand, in the order raven, 2 ... 13, shaman, hunter.
            // When behind, pick from its upper half.
            int skip = 0;
            for (Json total : totals.items()) {
                if (total.asInt() > mine) skip = legal.size() / 2;
            }
            return legal.get(skip + turn.rng().nextInt(legal.size() - skip));
        }

        if (turn.phase().equals("shaman")) {
            // Your shaman may be worth 6, 7 or 8. Take the most on offer.
            return legal.get(legal.size() - 1);
        }

        if (turn.phase().equals("gift")) {
            // The seats that you may demand a prey card from, then "decline".
            return legal.get(0);
        }

        // You tied for the highest card, and are about to swap prey with a rival.
        Json tied = turn.state().get("tied");
        int rival = tied.get(tied.get(0).asInt() == turn.seat() ? 1 : 0).asInt();
        boolean swapHurts = totals.get(rival).asInt() < mine;

        if (turn.phase().equals("challenge")) {
            return swapHurts ? "challenge" : "accept";
        }

        // A duel: exactly one raven stops the swap. If you hold yours, it comes first.
        return legal.get(legal.get(0).equals("raven") && !swapHurts ? 1 : 0);
    }

    public static void main(String[] args) throws IOException {
        Protocol.run();
    }
}
