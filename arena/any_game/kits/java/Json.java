import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A JSON value, and a small parser. You need not edit this.
 *
 * <p>The first name in row 2 is {@code state.get("rows").get(2).get(0).asString()}. Reading a value
 * as what it is not throws.
 */
final class Json {
    private final Object value;

    private Json(Object value) {
        this.value = value;
    }

    /** Throws IllegalArgumentException unless the text is JSON. */
    static Json parse(String text) {
        return new Parser(text).document();
    }

    Json get(String key) {
        Json member = (Json) ((Map<?, ?>) value).get(key);
        if (member == null) throw new IllegalArgumentException("no such key: " + key);
        return member;
    }

    Json get(int index) {
        return items().get(index);
    }

    @SuppressWarnings("unchecked") // the parser makes no other kind of list
    List<Json> items() {
        return (List<Json>) value;
    }

    boolean isNull() {
        return value == null;
    }

    boolean asBoolean() {
        return (Boolean) value;
    }

    double asDouble() {
        return (Double) value;
    }

    /** Exact below 2^53, as all of the arena's numbers are. */
    long asLong() {
        return (long) asDouble();
    }

    int asInt() {
        return (int) asDouble();
    }

    String asString() {
        return (String) value;
    }

    @Override
    public String toString() {
        return String.valueOf(value);
    }

    private static final class Parser {
        private final String text;
        private int at;

        Parser(String text) {
            this.text = text;
        }

        Json document() {
            Json json = value();
            skipSpace();
            require(at == text.length());
            return json;
        }

        private Json value() {
            if (eat("{")) return new Json(members());
            if (eat("[")) return new Json(items());
            if (eat("\"")) return new Json(string());
            if (eat("true")) return new Json(true);
            if (eat("false")) return new Json(false);
            if (eat("null")) return new Json(null);
            int start = at;
            skipAll("+-.0123456789eE");
            return new Json(Double.parseDouble(text.substring(start, at)));
        }

        private Map<String, Json> members() {
            var members = new LinkedHashMap<String, Json>();
            if (eat("}")) return members;
            do {
                require(eat("\""));
                String key = string();
                require(eat(":"));
                members.put(key, value());
            } while (eat(","));
            require(eat("}"));
            return members;
        }

        private List<Json> items() {
            var items = new ArrayList<Json>();
            if (eat("]")) return items;
            do {
                items.add(value());
            } while (eat(","));
            require(eat("]"));
            return items;
        }

        private String string() {
            var string = new StringBuilder();
            for (char symbol = next(); symbol != '"'; symbol = next()) {
                string.append(symbol == '\\' ? escape() : symbol);
            }
            return string.toString();
        }

        private char escape() {
            char letter = next();
            if (letter == 'u') {
                char[] digits = {next(), next(), next(), next()};
                return (char) Integer.parseInt(new String(digits), 16);
            }
            int index = "\"\\/bfnrt".indexOf(letter);
            require(index >= 0);
            return "\"\\/\b\f\n\r\t".charAt(index);
        }

        private char next() {
            require(at < text.length());
            return text.charAt(at++);
        }

        private boolean eat(String token) {
            skipSpace();
            if (!text.startsWith(token, at)) return false;
            at += token.length();
            return true;
        }

        private void skipSpace() {
            skipAll(" \t\r\n");
        }

        private void skipAll(String symbols) {
            while (at < text.length() && symbols.indexOf(text.charAt(at)) >= 0) at++;
        }

        private void require(boolean valid) {
            if (!valid) throw new IllegalArgumentException("not valid JSON at character " + at);
        }
    }
}
