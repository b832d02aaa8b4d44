import pytest

from arena.host_paths import without_paths

HASH = "0123456789abcdef"


@pytest.mark.parametrize(
    ("log", "shown"),
    [
        (f'File "/srv/my cup/builds/{HASH * 4}/bot.py", line 1', 'File "bot.py", line 1'),
        (f"1/2 at f (/srv/builds/{HASH * 4}/a.js:3) /srv/{HASH}/b.js", "1/2 at f (a.js:3) b.js"),
        (f"at file:///srv/builds/{HASH * 4}/a.mjs", "at file:a.mjs"),
        (f'"/srv/library-{HASH}/arena/bot.py"', '"arena/bot.py"'),
        ('"/home/ann/env/lib/python3.12/site-packages/numpy/a.py"', '"<python>/numpy/a.py"'),
        ('"/home/ann/.pyenv/lib/python3.11/random.py"', '"<python>/random.py"'),
        (rf'File "C:\Zoë Smith\unconfined\{HASH}\bot.py"', 'File "bot.py"'),
        (rf"open('C:\\cup\\{HASH}\\a.txt')", "open('a.txt')"),
        (rf'"\\nas\home\{HASH}\bot.py"', '"bot.py"'),
        (f"/usr/share/words\nseen/{HASH}/", f"/usr/share/words\nseen/{HASH}/"),
    ],
)
def test_a_file_is_named_as_its_author_knows_it(log, shown):
    assert without_paths(log) == shown


@pytest.mark.parametrize(
    "folder",
    [
        r"C:\Users\Zoë Smith\results\cache\unconfined\0123456789abcdef" + "\\",
        r"C:\\Users\\Zoë\\results\\cache\\unconfined\\0123456789abcdef\\",
        r"\\school\home\results\cache\library-0123456789abcdef/",
    ],
)
def test_a_log_is_shown_without_the_folders_of_windows(folder):
    assert without_paths(f"at f ({folder}a.js), '{folder}b.js'") == "at f (a.js), 'b.js'"
