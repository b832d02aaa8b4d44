"""Downloads laid out as Moodle, Canvas and GitHub Classroom make them."""

import io
import zipfile
from pathlib import Path

GOOD = "from arena.bot import run\nrun(lambda turn: turn.rng.choice(turn.legal))\n# {}\n"
ROSTER = """\
ID number;Last name;First name;Email address
0071001;Łukasiewicz;Øyvind;ol@example.edu
0071002;王;伟;ww@example.edu
0071003;O'Neil;=Ada;ao@example.edu
0071004;Müller;Jörg;jm@example.edu
0071005;Diaz;Sam;sd@example.edu
0071006;Absent;Al;aa@example.edu
"""
PRIVATE = ("007100", "example.edu")


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def class_files(**changed):
    """Each student's files. Two call their bot `mybot`, and one cannot play."""
    named = {"bot.toml": 'name = "mybot"\nauthor = "Jörg Müller"'}
    return {
        "Øyvind Łukasiewicz": {
            "mybot.zip": zipped({"x/bot.py": GOOD.format(1), "x/bot.toml": 'name = "mybot"'})
        },
        "伟 王": {"机器人.py": changed.get("wang", GOOD.format(2))},
        "=Ada O'Neil": {"bot.py": GOOD.format(3), "report.pdf": "%PDF"},
        "Jörg Müller": {"bot.py": GOOD.format(4), **named},
        "Sam Diaz": {"bot.py": changed.get("diaz", "import pandas_that_is_missing\n")},
    }


def write_moodle(path, first_number=500, **changed):
    files = {
        f"{who}_{number}_assignsubmission_file/{name}": content
        for number, (who, own) in enumerate(class_files(**changed).items(), first_number)
        for name, content in own.items()
    }
    Path(path).write_bytes(zipped(files))
    Path("roster.csv").write_text(ROSTER, "utf-8-sig")
    return path
