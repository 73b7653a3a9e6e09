"""The compose file against the local server's settings. No container is started."""

from pathlib import Path
from string import Template

import yaml

from drivergraph.server.jars import NEO4J_VERSION

ROOT = Path(__file__).resolve().parents[2]
NEO4J = yaml.safe_load((ROOT / "docker" / "compose.yaml").read_text())["services"]["neo4j"]


def test_same_version_on_loopback_without_a_default_password():
    assert NEO4J["image"] == f"neo4j:{NEO4J_VERSION}-community"
    assert [port.split(":")[0] for port in NEO4J["ports"]] == ["127.0.0.1"] * 2
    assert NEO4J["environment"]["NEO4J_AUTH"].startswith("neo4j/${DRIVERGRAPH_NEO4J_PASSWORD:?")


def test_same_privacy_settings():
    blocks = (ROOT / "server" / "neo4j.conf").read_text().split("\n\n")
    [privacy] = [Template(block).substitute(bolt=7687) for block in blocks if block.startswith("# Privacy")]
    settings = dict(line.split("=", 1) for line in privacy.splitlines() if not line.startswith("#"))
    assert len(settings) == 6
    for name, value in settings.items():
        assert NEO4J["environment"]["NEO4J_" + name.replace("_", "__").replace(".", "_")] == value
