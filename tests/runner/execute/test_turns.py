import pytest
from scenelint.loader.resolve.dependencies import DependencyTracker
from scenelint.runner.execute import turns


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """It moves only when a test adds to it."""
    seconds = []
    monkeypatch.setattr(turns, "_clock", lambda: sum(seconds))
    return seconds


def work(name, stages, log, before_each=lambda: None):
    for _ in range(stages):
        before_each()
        log.append(name)
        yield
    return name


def test_stages_alternate_and_results_keep_their_order():
    log = []
    assert list(turns.in_turn([work("a", 3, log), work("b", 1, log), work("c", 2, log)])) == ["a", "b", "c"]
    assert "".join(log) == "abcaca"
    assert list(turns.in_turn(work(number, number % 3, log) for number in range(50))) == list(range(50))


def test_slow_work_is_finished_before_the_next_begins(clock):
    log = []
    list(turns.in_turn([work("a", 2, log), work("B", 3, log, lambda: clock.append(1)), work("c", 2, log)]))
    assert "".join(log) == "aBBBcac"


def reading(tracker, name, ended):
    try:
        with tracker.recording() as dependencies:
            yield
            tracker.will_read(name)
            yield
            return list(dependencies.files)
    finally:
        ended.append(name)


def test_each_records_its_own_dependencies():
    tracker = DependencyTracker()
    assert list(turns.in_turn(reading(tracker, name, []) for name in "ab")) == [["a"], ["b"]]
    assert not tracker.current.files


def test_an_interruption_ends_the_others_cleanly():
    def interrupt():
        raise KeyboardInterrupt

    ended = []
    with pytest.raises(KeyboardInterrupt):
        list(turns.in_turn([reading(DependencyTracker(), "a", ended), work("b", 1, [], interrupt)]))
    assert ended == ["a"]
