"""Options that suit only some kinds of report, figure or export."""

from drivergraph.model.errors import UsageError


def refuse_options(command: str, **options: object) -> None:
    """An option that would be ignored is a mistake that the user wants to hear of."""
    for name, value in options.items():
        if value is not None:
            raise UsageError(f"'{command}' has no use for --{name.replace('_', '-')}. Leave it out.")
