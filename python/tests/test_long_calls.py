import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

import phrasemark

ENDLESS = {"epochs": 100_000, "dim": 300, "sample": 0}


@pytest.fixture(autouse=True)
def ctrl_c_is_heard():
    # A shell's background job starts with it ignored, and Python and its children then leave it so.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_another_thread_runs_meanwhile_and_ctrl_c_stops_the_work_itself(capsys):
    checkpoint, shown = Path("v.checkpoint"), []

    def interrupt():
        try:
            wait_for(lambda: shown.append(capsys.readouterr().err) or ("%" in "".join(shown) and checkpoint.exists()))
        finally:
            os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        phrasemark.train("data:sample/corpus.txt", output="v", checkpoint_every=0, **ENDLESS)
    assert "train:" in "".join(shown)
    # The unfinished output goes only when the work has ended.
    wait_for(lambda: os.listdir() == ["v.checkpoint"])


def test_progress_can_be_turned_off(capsys):
    timer = threading.Timer(1.5, os.kill, [os.getpid(), signal.SIGINT])
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        phrasemark.train("data:sample/corpus.txt", progress=False, **ENDLESS)
    assert capsys.readouterr() == ("", "")


def test_the_packages_command_has_the_binarys_exit_codes():
    own = [sys.executable, "-m", "phrasemark"]
    assert subprocess.run([*own, "check", "nowhere"], capture_output=True).returncode == 1
    assert subprocess.run([*own, "--no-such-flag"], capture_output=True).returncode == 2
    running = subprocess.Popen(
        [*own, "train", "data:sample/corpus.txt", "--epochs=100000", "--checkpoint-every=0", "-ov"]
    )
    wait_for(Path("v.checkpoint").exists)
    running.send_signal(signal.SIGINT)
    assert running.wait() == 130
