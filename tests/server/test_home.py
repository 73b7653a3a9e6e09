"""A home folder may hold other people's things, or come from release 0.1."""

import json
import stat

import pytest

from drivergraph.model.errors import ConflictError, ServerError
from drivergraph.server.local import LocalServer

STATE = json.dumps({"bolt": 7000, "http": 7001, "host": None, "pid": None})
SETTINGS = "# drivergraph writes this file at each start, so edits are lost.\n"


def fill(home, files):
    for name, text in files.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text)


def contents(home):
    return {
        path: (path.stat().st_mode, path.is_file() and path.read_text()) for path in [home, *home.rglob("*")]
    }


@pytest.mark.parametrize(
    "files",
    [
        {"neo4j/conf/neo4j.conf": "server.http.enabled=true", "neo4j/data/dbms/auth.ini": "logins"},
        {"neo4j/data/password": "mine", "server.json": STATE},
        {"neo4j/notes.txt": "mine"},
        {"neo4j": "a script"},
        {"restoring/photo.jpg": "mine"},
        {"restoring/neo4j/conf/neo4j.conf": "server.http.enabled=true"},
        {"server.json": '{"port": 80}'},
        {"server.json": "[[1]]"},
        {"server.lock": "4711"},
    ],
    ids=lambda files: next(iter(files)),
)
@pytest.mark.parametrize("action", ["start", "stop"])
def test_a_home_with_somebody_elses_files_under_our_names_is_refused_untouched(tmp_path, files, action):
    fill(tmp_path, files)
    before = contents(tmp_path)
    with pytest.raises(ConflictError, match="drivergraph did not write"):
        getattr(LocalServer(tmp_path), action)()
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    "files",
    [
        {"neo4j/conf/neo4j.conf": SETTINGS},
        {"neo4j/data/password": "0a" * 16, "server.json": STATE},  # restored, and not started since
    ],
)
def test_a_home_of_the_first_release_is_ours_and_so_is_its_killed_restore(tmp_path, files):
    fill(tmp_path, files | {"restoring/server.json": STATE, "restoring/neo4j/conf/neo4j.conf": SETTINGS})
    LocalServer(tmp_path).stop()
    assert not (tmp_path / "restoring").exists()
    assert all((tmp_path / name).read_text() == text for name, text in files.items())


def test_other_things_in_a_home_stay_as_they_are(tmp_path):
    fill(tmp_path, {"thesis.txt": "mine", "server.new": "mine"})
    tmp_path.chmod(0o750)
    server = LocalServer(tmp_path)
    server.stop()
    fill(
        tmp_path, {"restoring/photo.jpg": "mine", "neo4j/data/old.dump": "mine", "neo4j/data/databases/a": ""}
    )
    server.stop()
    with pytest.raises(ConflictError, match=r"photo\.jpg"):
        server.discard_trial()
    fill(tmp_path, {"arrival/databases/b": ""})
    server.installation.swap_data(tmp_path / "arrival")

    assert [path.name for path in (tmp_path / "neo4j/data/databases").iterdir()] == ["b"]
    assert [text for _, text in contents(tmp_path).values()].count("mine") == 4
    assert [stat.S_IMODE(path.stat().st_mode) for path in (tmp_path, tmp_path / "neo4j")] == [0o750, 0o700]


def test_a_home_that_cannot_be_made_names_the_setting(tmp_path):
    fill(tmp_path, {"file": ""})
    with pytest.raises(ServerError, match=r"cannot be kept in .*file/home.*DRIVERGRAPH_HOME"):
        LocalServer(tmp_path / "file" / "home").start()
