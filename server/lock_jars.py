"""Rewrite jars.tsv from what Maven resolves: `python server/lock_jars.py`. Only maintainers need Maven."""

import hashlib
import subprocess
import tempfile
from pathlib import Path

from drivergraph.server.jars import NEO4J_VERSION

ROOTS = [
    ("org.neo4j.app", "neo4j-server", NEO4J_VERSION),
    ("org.neo4j", "neo4j", NEO4J_VERSION),
    ("org.neo4j.client", "neo4j-browser", "5.24.0"),
]


def _coordinates(group: str, artifact: str, version: str) -> str:
    return f"<groupId>{group}</groupId><artifactId>{artifact}</artifactId><version>{version}</version>"


def _resolved_by_maven(folder: Path) -> list[str]:
    dependencies = "".join(f"<dependency>{_coordinates(*root)}</dependency>" for root in ROOTS)
    (folder / "pom.xml").write_text(
        f"<project><modelVersion>4.0.0</modelVersion>{_coordinates('drivergraph', 'lock', '1')}"
        f"<dependencies>{dependencies}</dependencies></project>"
    )
    options = ["-DincludeScope=runtime", "-DoutputAbsoluteArtifactFilename=true", "-DoutputFile=jars.txt"]
    subprocess.run(["mvn", "--batch-mode", "--quiet", "dependency:list", *options], cwd=folder, check=True)
    return [line.split()[0] for line in (folder / "jars.txt").read_text().splitlines() if ":jar:" in line]


def main() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for line in _resolved_by_maven(Path(folder)):
            group, artifact, _, *classifier, version, _, path = line.split(":")
            content = Path(path).read_bytes()
            sha256 = hashlib.sha256(content).hexdigest()
            rows.append("\t".join([group, artifact, version, "".join(classifier), str(len(content)), sha256]))
    header = "group\tartifact\tversion\tclassifier\tsize\tsha256"
    Path(__file__).with_name("jars.tsv").write_text("\n".join([header, *sorted(rows)]) + "\n")


if __name__ == "__main__":
    main()
