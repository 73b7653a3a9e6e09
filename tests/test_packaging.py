import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def test_every_source_folder_and_data_file_goes_into_the_wheel():
    build = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]
    packages, data = set(), set()
    for package, folder in build["package-dir"].items():
        for path in (ROOT / folder).rglob("*"):
            if path.suffix == ".py":
                packages.add(".".join([package, *path.parent.relative_to(ROOT / folder).parts]))
            elif path.is_file() and "__pycache__" not in path.parts:
                data.add(path)
    assert packages == set(build["packages"])
    patterns = [pattern.removeprefix("**/") for pattern in build["package-data"]["*"]]
    assert [path for path in data if not any(map(path.match, patterns))] == []
