import java.io.IOException;
import java.util.List;

/** A bot that plays at random. Edit {@code choose}; Protocol.java talks to the arena for you. */
public class Bot {
    /**
     * Return one of turn.legal(). What you print to System.err goes to your log. Turn.java lists
     * what a turn holds, and Json.java how to read its state. Each game gets a new Bot, so keep
     * your notes in fields.
     */
    String choose(Turn turn) {
        List<String> legal = turn.legal();
        return legal.get(turn.rng().nextInt(legal.size()));
    }

    public static void main(String[] args) throws IOException {
        Protocol.run();
    }
}
