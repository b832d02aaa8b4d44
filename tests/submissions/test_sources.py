import pytest

from arena.submissions.languages.c import units_to_link
from arena.submissions.languages.declaration import Project
from arena.submissions.languages.java import java_main_class
from arena.submissions.submission import from_upload

MAIN = "int main(void) {}"
JAVA_MAIN = "public static void main(String[] args) {}"


@pytest.mark.parametrize(
    ("sources", "linked"),
    [
        ({"bot.c": MAIN, "json.c": ""}, "bot.c json.c"),
        ({"bot.c": MAIN, "test.c": MAIN}, "bot.c"),
        ({"bot.c": MAIN, "json.c": f'// {MAIN}\n/* {MAIN} */ "{MAIN}"'}, "bot.c json.c"),
        ({"bot.c": "", "protocol.c": MAIN}, "bot.c protocol.c"),
        ({"bot.c": f'#include "lib/json.c"\n{MAIN}', "lib/json.c": ""}, "bot.c"),
        ({"bot.c": MAIN, "json.c": "", "test.c": f'#include "json.c"\n{MAIN}'}, "bot.c json.c"),
    ],
)
def test_only_the_entrys_program_is_linked(sources, linked):
    files = {name: text.encode() for name, text in sources.items()}
    assert units_to_link(Project(files, "bot.c", "")) == linked.split()


@pytest.mark.parametrize(
    ("source", "file", "main"),
    [
        (f"public final class Bot {{ {JAVA_MAIN} }}", "Bot.java", "Bot"),
        (f"class Card {{}} class Main {{ class In {{}} {JAVA_MAIN} }}", "Main.java", "Main"),
        (f"public class Bot {{}} class Run {{ {JAVA_MAIN} }}", "Bot.java", "Run"),
        (f"package a.b; // public class No\nclass Yes {{ {JAVA_MAIN} }}", "Yes.java", "a.b.Yes"),
        (f"class A {{ char c = '{{'; }} public class B {{ {JAVA_MAIN} }}", "B.java", "B"),
        ("not Java at all", "bot.java", "bot"),
    ],
)
def test_a_lone_java_file_goes_by_its_class(source, file, main):
    assert list(from_upload("alice (1).java", source.encode()).files) == [file]
    assert java_main_class(source, file.removesuffix(".java")) == main
