// A small JSON parser. You need not edit this.
//
// The first name in row 2 is state["rows"][2][0].string. A missing key or index throws.

#pragma once

#include <cstdlib>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

struct Json {
    enum class Kind { null, boolean, number, string, array, object };

    Kind kind = Kind::null;
    bool boolean = false;
    double number = 0;
    std::string string;
    std::vector<Json> items;        // of an array, or an object's values
    std::vector<std::string> keys;  // of an object, in the order of `items`

    bool is_null() const { return kind == Kind::null; }
    int integer() const { return static_cast<int>(number); }

    const Json& operator[](std::size_t index) const { return items.at(index); }

    const Json& operator[](std::string_view key) const {
        for (std::size_t i = 0; i < keys.size(); i++) {
            if (keys[i] == key) return items[i];
        }
        throw std::out_of_range("no such key: " + std::string(key));
    }
};

class JsonParser {
public:
    // Throws std::runtime_error unless `text` is JSON.
    static Json parse(const std::string& text) {
        JsonParser parser(text);
        Json json = parser.value();
        parser.skip_space();
        require(parser.rest.empty());
        return json;
    }

private:
    std::string_view rest;  // the tail of a std::string, so a NUL follows it

    explicit JsonParser(const std::string& text) : rest(text) {}

    static void require(bool valid) {
        if (!valid) throw std::runtime_error("a request is not valid JSON");
    }

    char next() {
        require(!rest.empty());
        char symbol = rest.front();
        rest.remove_prefix(1);
        return symbol;
    }

    void skip_space() {
        while (!rest.empty() && std::string_view(" \t\r\n").find(rest[0]) != rest.npos) next();
    }

    bool eat(std::string_view token) {
        skip_space();
        if (!rest.starts_with(token)) return false;
        rest.remove_prefix(token.size());
        return true;
    }

    Json value() {
        Json json;
        if (eat("{")) {
            json.kind = Json::Kind::object;
            children(json, "}");
        } else if (eat("[")) {
            json.kind = Json::Kind::array;
            children(json, "]");
        } else if (rest.starts_with('"')) {
            json.kind = Json::Kind::string;
            json.string = string();
        } else if ((json.boolean = eat("true")) || eat("false")) {
            json.kind = Json::Kind::boolean;
        } else if (!eat("null")) {
            json.kind = Json::Kind::number;
            json.number = number();
        }
        return json;
    }

    void children(Json& parent, std::string_view closer) {
        if (eat(closer)) return;
        do {
            if (parent.kind == Json::Kind::object) {
                parent.keys.push_back(string());
                require(eat(":"));
            }
            parent.items.push_back(value());
        } while (eat(","));
        require(eat(closer));
    }

    double number() {
        char* end = nullptr;
        double result = std::strtod(rest.data(), &end);
        require(end != rest.data());
        rest.remove_prefix(static_cast<std::size_t>(end - rest.data()));
        return result;
    }

    std::string string() {
        require(eat("\""));
        std::string text;
        for (char symbol = next(); symbol != '"'; symbol = next()) {
            if (symbol == '\\') text += escape();
            else text += symbol;
        }
        return text;
    }

    std::string escape() {
        char letter = next();
        if (letter == 'u') return unicode();
        std::size_t index = std::string_view("\"\\/bfnrt").find(letter);
        require(index != rest.npos);
        return {"\"\\/\b\f\n\r\t"[index]};
    }

    // Turns the digits of a Unicode escape into UTF-8.
    std::string unicode() {
        long code = hex();
        if (code >= 0xD800 && code < 0xDC00 && rest.starts_with("\\u")) {
            rest.remove_prefix(2);
            code = 0x10000 + ((code & 0x3FF) << 10) + (hex() & 0x3FF);
        }
        constexpr int lead[] = {0x00, 0xC0, 0xE0, 0xF0};
        int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
        std::string bytes{static_cast<char>(lead[more] | code >> 6 * more)};
        while (more--) bytes += static_cast<char>(0x80 | (code >> 6 * more & 0x3F));
        return bytes;
    }

    long hex() {
        std::string digits{next(), next(), next(), next()};
        require(digits.find_first_not_of("0123456789abcdefABCDEF") == digits.npos);
        return std::stol(digits, nullptr, 16);
    }
};
