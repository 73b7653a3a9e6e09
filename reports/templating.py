"""The pages of templates/. Every value put into one is escaped."""

from pathlib import Path

import jinja2

FOLDER = Path(__file__).with_name("templates")

environment = jinja2.Environment(
    loader=jinja2.FileSystemLoader(FOLDER),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
