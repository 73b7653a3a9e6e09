"""One module per group of commands. Each exposes a Typer named `commands`."""
