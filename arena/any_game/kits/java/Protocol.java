import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.SplittableRandom;

/** Talks to the arena: one JSON object a line, on stdin and stdout. You need not edit this. */
final class Protocol {
    private Protocol() {}

    /** Plays games until stdin closes, with a new Bot for each. */
    static void run() throws IOException {
        var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        Bot bot = null;
        SplittableRandom rng = null;
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            if (line.isBlank()) continue;
            Json request = Json.parse(line);
            String type = request.get("type").asString();
            if (type.equals("start")) {
                bot = new Bot();
                rng = new SplittableRandom(request.get("seed").asLong());
                reply(request, "ready");
            } else if (type.equals("turn")) {
                reply(request, bot.choose(new Turn(request, rng)));
            }
        }
    }

    private static void reply(Json request, String action) {
        // A StringBuilder, since the first + on strings is slow in a fresh JVM.
        var line = new StringBuilder("{\"id\":").append(request.get("id").asLong());
        line.append(",\"action\":\"");
        for (char c : String.valueOf(action).toCharArray()) {
            if (c < ' ' || c > '~' || c == '"' || c == '\\') {
                line.append(String.format("\\u%04x", (int) c));
            } else {
                line.append(c);
            }
        }
        System.out.println(line.append("\"}"));
        System.out.flush(); // or the arena might never see the reply
    }
}
