import random
import time

import anyio
import pytest
from inspect_ai.log import EvalSample

from inspect_nemoproofs.core.errors import UserError
from inspect_nemoproofs.runs import journal as journal_module
from inspect_nemoproofs.runs.journal import Journal
from inspect_nemoproofs.runs.places import Place


@pytest.fixture
def place(tmp_path):
    return Place.of(tmp_path / "journal")


def sample(key, text):
    return EvalSample(id=key, epoch=1, input=text, target="")


def keep_together(journal, texts):
    async def keep_all():
        async with anyio.create_task_group() as group:
            for key, text in texts.items():
                group.start_soon(journal.keep, sample(key, text), key)

    anyio.run(keep_all)


def stored(place, known=()):
    """What another process would find."""
    return {copy.attempt[0]: copy.load().input for copy in Journal(place).samples(known)}


def test_samples_that_arrive_together_share_a_file(place):
    texts = {f"p{n}": f"proof {n}" for n in range(300)}
    keep_together(Journal(place), texts)
    assert stored(place) == texts
    assert len(place.children()) == 2


@pytest.mark.parametrize("seed", range(3))
def test_a_sample_is_on_disk_as_soon_as_it_is_kept(place, seed):
    journal, dice, found = Journal(place), random.Random(seed), []

    async def attempt(key):
        for text in ("reply", "verdict"):
            await anyio.sleep(dice.random() / 100)
            await journal.keep(sample(key, text), key)
            found.append(stored(place)[key])

    async def attempt_all():
        async with anyio.create_task_group() as group:
            for n in range(20):
                group.start_soon(attempt, f"p{n}")

    anyio.run(attempt_all)
    assert sorted(found) == ["reply"] * 20 + ["verdict"] * 20


def test_the_latest_copy_counts_across_commands_and_many_files(place):
    journal = Journal(place)
    for n in range(120):
        keep_together(journal, {"a": f"try {n}", f"p{n % 2}": "first"})
    keep_together(Journal(place), {"p0": "second"})
    assert stored(place) == {"a": "try 119", "p0": "second", "p1": "first"}
    assert stored(place, known={"a", "p0"}) == {"p1": "first"}


def test_a_clock_that_steps_back_overwrites_nothing(place, monkeypatch):
    journal, now = Journal(place), time.time_ns()
    monkeypatch.setattr(time, "time_ns", lambda: now)
    keep_together(journal, {"a": "reply"})
    keep_together(journal, {"b": "reply"})
    now -= 10**12
    keep_together(journal, {"b": "verdict"})
    assert stored(place) == {"a": "reply", "b": "verdict"}


def test_a_cancelled_sample_is_still_written(place):
    journal = Journal(place)

    async def cancel_while_keeping():
        async with anyio.create_task_group() as group:
            for key in "abc":
                group.start_soon(journal.keep, sample(key, "reply"), key)
            await anyio.lowlevel.checkpoint()
            group.cancel_scope.cancel()

    anyio.run(cancel_while_keeping)
    assert stored(place) == dict.fromkeys("abc", "reply")


def test_waiting_for_space_takes_one_write_for_all_at_each_try(place, monkeypatch, caplog):
    tries, write = [], Place.write

    def full_at_first(file, content):
        tries.append(file)
        if len(tries) <= 4:
            raise UserError("No space.")
        write(file, content)

    monkeypatch.setattr(Place, "write", full_at_first)
    monkeypatch.setattr(journal_module, "RETRY_SECONDS", 0.05)
    texts = {f"p{n}": "reply" for n in range(100)}
    keep_together(Journal(place), texts)
    assert stored(place) == texts
    assert len(tries) < 20
    assert caplog.text.count("Waiting for space") == 1


def test_damage_to_a_verdict_falls_back_on_the_reply(place, tmp_path, caplog):
    journal, dice = Journal(place), random.Random(0)
    keep_together(journal, {"a": "reply"})
    keep_together(journal, {"a": "verdict"})
    last = max((tmp_path / "journal").iterdir())
    whole = last.read_bytes()

    last.write_bytes(whole[:-30])
    assert stored(place) == {"a": "reply"}
    assert f"{last} is damaged" in caplog.text
    for position in range(len(whole)):
        last.write_bytes(whole[:position] + dice.randbytes(1) + whole[position + 1 :])
        assert stored(place) in ({"a": "reply"}, {"a": "verdict"})
