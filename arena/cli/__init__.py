"""The `arena` command. Each subcommand parses, calls and prints."""


def main() -> None:
    # Imported here because every worker process imports the script that calls this.
    from arena.cli.app import run

    run()
