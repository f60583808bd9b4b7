from concurrent.futures import ThreadPoolExecutor

import pytest

from inspect_nemoproofs.core.errors import UserError
from inspect_nemoproofs.core.hashing import sha256
from inspect_nemoproofs.sources import downloads
from inspect_nemoproofs.sources.downloads import Pin, fetch
from inspect_nemoproofs.sources.prompts import proof_template
from tests.support.web import Cut, file_server

CONTENT = b"user: |-\n  Solve {problem}\n"


@pytest.fixture
def host(monkeypatch):
    files = {"/pinned/prover.yaml": CONTENT}
    with file_server(files) as (address, asked):
        monkeypatch.setattr(downloads, "HOST", address)
        monkeypatch.setitem(
            downloads.PINS, "prover.yaml", Pin("pinned/prover.yaml", sha256(CONTENT))
        )
        yield files, asked


def test_a_file_is_downloaded_once(host):
    assert [proof_template("prover", "upstream") for _ in range(2)] == ["Solve {problem}"] * 2
    assert len(host[1]) == 1


def test_a_half_written_copy_is_replaced(host, cache):
    (cache / "prover.yaml").write_bytes(CONTENT[:5])
    assert fetch("prover.yaml").read_bytes() == CONTENT


def test_a_download_that_breaks_off_leaves_nothing_even_with_no_checksum(host, cache, monkeypatch):
    monkeypatch.setitem(downloads.PINS, "prover.yaml", Pin("pinned/prover.yaml", None))
    host[0]["/pinned/prover.yaml"] = Cut(CONTENT)
    with pytest.raises(UserError, match="downloading it failed"):
        fetch("prover.yaml")
    assert list(cache.iterdir()) == []


def test_several_fillers_of_one_cache_all_get_the_whole_file(host):
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: fetch("prover.yaml").read_bytes(), range(4))) == {CONTENT}


@pytest.mark.parametrize(("served", "cause"), [(None, "404"), (b"tampered", "wrong checksum")])
def test_a_failed_download_says_where_to_put_the_file(host, cache, served, cause):
    host[0]["/pinned/prover.yaml"] = served
    with pytest.raises(UserError, match=cause) as raised:
        fetch("prover.yaml")

    assert str(cache / "prover.yaml") in str(raised.value)
    assert "dataset=starter" in str(raised.value)
    assert not (cache / "prover.yaml").exists()


def test_a_cache_that_cannot_be_written_names_the_variable(host, monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("NEMOPROOFS_CACHE", str(tmp_path / "file" / "cache"))
    with pytest.raises(UserError, match="NEMOPROOFS_CACHE"):
        fetch("prover.yaml")


def test_the_real_files_match_their_pins_and_nothing_is_written(upstream):
    before = sorted(upstream.iterdir())
    pinned = [name for name, pin in downloads.PINS.items() if pin.sha256]

    assert [fetch(name) for name in pinned] == [upstream / name for name in pinned]
    assert sorted(upstream.iterdir()) == before
