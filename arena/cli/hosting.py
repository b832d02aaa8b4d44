"""`arena site` and `arena serve`."""

from dataclasses import asdict, dataclass
from math import isnan
from pathlib import Path
from typing import Annotated, Any

import typer

from arena.cli.following import GUARDS, TERMS, Pseudonyms, follow
from arena.cli.options import database_of, deadline_flag, unchecked_database
from arena.cli.output import note, say, warn
from arena.cli.playing import RunOptions, WorkerOptions, table_size_option
from arena.contest.settings import ContestSettings, given
from arena.errors import InputError, refuse_windows
from arena.run_settings import make_seed
from arena.store import game_changes
from arena.store.backups import Rotation
from arena.submissions.files import MOST_ZIP_MB
from arena.text import counted, one_line
from arena.web.flags import ServerFlags
from arena.web.site import write_site

Title = Annotated[
    str | None, typer.Option(metavar="TEXT", help="The contest's name, on every page.")
]


def _allowance(key: str, least: int = 1, most: int | None = None) -> Any:
    field = ContestSettings.model_fields[key]
    what = f"{field.description}  [default: the contest's, or {field.default}]"
    return typer.Option(min=least, max=most, metavar="N", help=what)


def _backups(key: str, what: str) -> str:
    return f"{what}  [default: {Rotation._field_defaults[key]}]"


@dataclass(frozen=True)
class ServerSettings:
    """The flags of `serve` that are keys of a contest's file too."""

    title: Title = None
    deadline: Annotated[
        str | None,
        typer.Option(metavar="TIME", help="When entries close, such as 2030-05-17T18:00+02:00."),
    ] = None
    pseudonyms: Pseudonyms = None
    table_size: Annotated[int | None, table_size_option("Seats at the ladder's tables.")] = None
    pace: Annotated[int | None, _allowance("pace")] = None
    upload_mb: Annotated[int | None, _allowance("upload_mb", most=MOST_ZIP_MB)] = None
    uploads_per_hour: Annotated[int | None, _allowance("uploads_per_hour")] = None
    bots_per_team: Annotated[int | None, _allowance("bots_per_team")] = None
    challenges_per_hour: Annotated[int | None, _allowance("challenges_per_hour", least=0)] = None
    tries_per_hour: Annotated[int | None, _allowance("tries_per_hour", least=0)] = None

    def flags(self) -> dict[str, Any]:
        title = {} if self.title is None else {"title": one_line(self.title)}
        return given(asdict(self)) | title | deadline_flag(self.deadline)


def site_command(
    context: typer.Context,
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="New, empty, or an earlier site.")],
    title: Title = None,
    replays: Annotated[
        int, typer.Option(min=0, metavar="N", help="The most games that get a replay.")
    ] = 500,
    list_pages: Annotated[
        int, typer.Option(min=0, metavar="N", help="The most further pages in lists of games.")
    ] = 2000,
    pseudonyms: Pseudonyms = None,
) -> None:
    """Write the leaderboard, tournaments, bots, replays and rules as a static site.

    It works from a disk or any file host, and holds no bot's source or log.
    """
    database = database_of(context)
    contest = follow(database, ServerSettings(title, pseudonyms=pseudonyms).flags(), ["pseudonyms"])
    database.pseudonyms = contest.pseudonyms
    written = write_site(database, folder, contest, replays, list_pages)
    if written.replays < written.games:
        note(f"Only {written.replays:,} of {written.games:,} games have a replay: see --replays.")
    if written.lists_cut:
        note("Some lists of games stop before their oldest: see --list-pages.")
    say(f"Wrote {counted(written.pages, 'page')}. Open {folder / 'index.html'}")


def serve_command(
    context: typer.Context,
    server_settings: ServerSettings,
    run_options: RunOptions,
    worker_options: WorkerOptions,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Where to listen.")] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="0 picks a free one.")
    ] = 8000,
    ladder: Annotated[
        bool, typer.Option("--ladder", help="Keep the bots playing rated games.")
    ] = False,
    no_uploads: Annotated[bool, typer.Option("--no-uploads", help="Take no more.")] = False,
    backups: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Keep copies of the results in this folder.")
    ] = None,
    backup_hours: Annotated[
        float | None,
        typer.Option(min=0.001, max=8760, metavar="X", help=_backups("hours", "Between copies.")),
    ] = None,
    keep_backups: Annotated[
        int | None, typer.Option(min=1, metavar="N", help=_backups("keep", "How many copies."))
    ] = None,
) -> None:
    """Serve the pages live, with a JSON API, and take uploads from teams with a token.

    It follows the stored contest, also when that changes. The rules and limits hold for the check
    of each upload and for the ladder. Unless --workers says otherwise, the ladder leaves one core
    to the server.
    """
    refuse_windows("arena serve")
    try:
        from arena.web import hosting
    except ModuleNotFoundError as error:
        raise InputError(
            f"`arena serve` needs {error.name}: pip install fastapi uvicorn. `arena site` works "
            "without it."
        ) from None
    if worker_options.cluster and not ladder:
        raise InputError("--cluster is where the ladder plays. Add --ladder, or leave it out.")
    rotation = given({"hours": backup_hours, "keep": keep_backups})
    if rotation and not backups:
        raise InputError("No backups are made without a folder for them. Add --backups DIR.")
    if backup_hours and isnan(backup_hours):
        raise InputError("--backup-hours must be a number, such as 24.")
    game_changes.take_up_if_possible(database := unchecked_database(context, None), warn)
    overrides = server_settings.flags() | run_options.flags()
    follow(database, overrides, (*GUARDS, *TERMS), rated=ladder)
    flags = ServerFlags(
        overrides=overrides,
        seed=make_seed(run_options.seed),
        keep_alive=run_options.keep_alive,
        closed=_why_closed(no_uploads, worker_options.no_sandbox),
        ladder=ladder,
        workers=worker_options.workers,
        cluster=worker_options.cluster,
    )
    hosting.serve(
        worker_options.machine(database),
        flags,
        hosting.Address(host, port),
        Rotation(backups.absolute(), **rotation) if backups else None,
        lambda address: print(f"Serving {address}", flush=True),
    )


def _why_closed(no_uploads: bool, no_sandbox: bool) -> str | None:
    if no_uploads:
        return "This server takes no uploads."
    return "This server takes no uploads, because its sandbox is off." if no_sandbox else None
