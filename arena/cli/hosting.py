"""`arena site` and `arena serve`."""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli.options import Pseudonyms, database_of, parse_time
from arena.cli.output import note, say
from arena.cli.playing import HostOptions, RunOptions, table_size_option
from arena.errors import InputError
from arena.submissions.files import MOST_ZIP_MB
from arena.text import counted, one_line
from arena.tournament.ladder import Setup
from arena.uploads.policy import Policy
from arena.web.site import write_site

Title = Annotated[str, typer.Option(metavar="TEXT", help="The contest's name, on every page.")]
_TITLE = "Sioux Arena"
_POLICY = Policy()


def site_command(
    context: typer.Context,
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="New, empty, or an earlier site.")],
    title: Title = _TITLE,
    replays: Annotated[
        int, typer.Option(min=0, metavar="N", help="The most games that get a replay.")
    ] = 500,
    list_pages: Annotated[
        int, typer.Option(min=0, metavar="N", help="The most further pages in lists of games.")
    ] = 2000,
    pseudonyms: Pseudonyms = False,
) -> None:
    """Write the leaderboard, tournaments, bots, replays and rules as a static site.

    It works from a disk or any file host, and holds no bot's source or log.
    """
    database = database_of(context)
    database.pseudonyms = pseudonyms
    written = write_site(database, folder, one_line(title), replays, list_pages)
    if written.replays < written.games:
        note(f"Only {written.replays:,} of {written.games:,} games have a replay: see --replays.")
    if written.lists_cut:
        note("Some lists of games stop before their oldest: see --list-pages.")
    say(f"Wrote {counted(written.pages, 'page')}. Open {folder / 'index.html'}")


def serve_command(
    context: typer.Context,
    run_options: RunOptions,
    host_options: HostOptions,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Where to listen.")] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="0 picks a free one.")
    ] = 8000,
    title: Title = _TITLE,
    ladder: Annotated[
        bool, typer.Option("--ladder", help="Keep the bots playing rated games.")
    ] = False,
    table_size: Annotated[int | None, table_size_option("Seats at the ladder's tables.")] = None,
    pace: Annotated[
        int, typer.Option(min=1, metavar="N", help="Ladder games a minute while no bot is new.")
    ] = 60,
    challenges_per_hour: Annotated[
        int,
        typer.Option(min=0, metavar="N", help="Unrated games that a team may ask for."),
    ] = 60,
    no_uploads: Annotated[bool, typer.Option("--no-uploads", help="Take no more.")] = False,
    upload_mb: Annotated[
        int, typer.Option(min=1, max=MOST_ZIP_MB, metavar="N", help="The largest upload.")
    ] = _POLICY.most_bytes >> 20,
    uploads_per_hour: Annotated[
        int, typer.Option(min=1, metavar="N", help="For each team.")
    ] = _POLICY.an_hour,
    bots_per_team: Annotated[
        int, typer.Option(min=1, metavar="N", help="Each may have any number of versions.")
    ] = _POLICY.bots_a_team,
    deadline: Annotated[
        str | None,
        typer.Option(metavar="TIME", help="When entries close, such as 2030-05-17T18:00+02:00."),
    ] = None,
    pseudonyms: Pseudonyms = False,
) -> None:
    """Serve the pages live, with a JSON API, and take uploads from teams with a token.

    The rules and limits hold for the check of each upload and for the ladder. Unless --workers
    says otherwise, the ladder leaves one core to the server.
    """
    try:
        from arena.web import hosting
    except ModuleNotFoundError as error:
        raise InputError(
            f"`arena serve` needs {error.name}: pip install 'sioux-arena[web]'. `arena site` "
            "works without it."
        ) from None
    settings = run_options.settings(database := database_of(context))
    table_size = table_size or settings.rules.usual_table()
    settings.rules.check_seats(table_size, "Change --table-size.")
    policy = Policy(
        most_bytes=upload_mb << 20,
        an_hour=uploads_per_hour,
        bots_a_team=bots_per_team,
        deadline=parse_time(deadline),
        closed=_why_closed(no_uploads, host_options.no_sandbox),
        challenges_an_hour=challenges_per_hour if ladder else 0,
    )
    site = hosting.Site(host, port, one_line(title), pseudonyms)
    setup = Setup(settings, table_size, pace, host_options.workers) if ladder else None
    machine = host_options.machine(database)
    hosting.serve(
        machine, settings, site, policy, setup, lambda at: print(f"Serving {at}", flush=True)
    )


def _why_closed(no_uploads: bool, no_sandbox: bool) -> str | None:
    if no_uploads:
        return "This server takes no uploads."
    return "This server takes no uploads, because its sandbox is off." if no_sandbox else None
