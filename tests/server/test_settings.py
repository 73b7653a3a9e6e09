import pytest

from drivergraph.model.errors import UsageError
from drivergraph.server import settings


@pytest.mark.parametrize(
    ("own", "files"),
    [
        (
            "0::/jobs/7",
            {"jobs/7/cpu.max": "max 100000", "jobs/cpu.max": "150000 100000", "jobs/memory.max": 9 * 2**30},
        ),
        (
            "3:cpu,cpuacct:/7\n2:memory:/7",
            {
                "cpu/7/cpu.cfs_quota_us": 50000,
                "cpu/7/cpu.cfs_period_us": 100000,
                "memory/7/memory.limit_in_bytes": 9 * 2**30,
            },
        ),
    ],
)
def test_control_group_limits(tmp_path, monkeypatch, own, files):
    for name, value in {**files, "own": own}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{value}\n")
    monkeypatch.setattr(settings, "CGROUP_ROOT", tmp_path)
    monkeypatch.setattr(settings, "OWN_CGROUP", tmp_path / "own")
    monkeypatch.setattr(settings.psutil, "virtual_memory", lambda: type("Memory", (), {"total": 2**40}))
    monkeypatch.delenv("DRIVERGRAPH_MEMORY")
    monkeypatch.delenv("DRIVERGRAPH_THREADS", raising=False)
    assert (settings.threads(), settings.server_memory()) == (1, 9 * 2**27)


@pytest.mark.parametrize(("text", "size"), [("4G", 2**32), ("1536m", 3 * 2**29), ("1.5 GiB", 3 * 2**29)])
def test_memory_can_be_set(monkeypatch, text, size):
    monkeypatch.setenv("DRIVERGRAPH_MEMORY", text)
    assert settings.server_memory() == size


@pytest.mark.parametrize("text", ["4", "lots", "100M"])
def test_unusable_memory_is_refused(monkeypatch, text):
    monkeypatch.setenv("DRIVERGRAPH_MEMORY", text)
    with pytest.raises(UsageError, match="DRIVERGRAPH_MEMORY"):
        settings.server_memory()
