import json
import sys

from mias_ros.nodes.graph import prepared
from mias_ros.nodes.options import Options
from tests.nodes.support import PATIENCE_S, ROOT, mias, params_file, running, started


def test_booth_shows_progress_and_the_truth_and_keeps_clear_of_a_running_booth(domain, tmp_path):
    with params_file() as params, prepared(Options()):
        status, output = mias(
            "booth", "--protocol", "quick", "--out", "a b/1e3", "--params-file", params, cwd=tmp_path
        )
    assert status == 0, output
    assert "0%  Face the front rail" in output
    assert "100%" in output
    assert "truth" in output
    folder = tmp_path / "a b" / "1e3"
    assert str(folder) in output.replace("\n", "")
    sizes = json.loads((folder / "measurements.json").read_text())["sizes"]
    assert 1.4 < sizes["height"]["value"] < 2.1
    assert sizes["shoulder_width"]["source"] == "measured", output
    assert (folder / "mannequin.glb").exists()


def test_an_empty_booth_gives_the_example_client_a_coded_error(domain, tmp_path):
    with (
        running(Options(subject="empty", results_dir=str(tmp_path / "results"))),
        started(sys.executable, ROOT / "examples" / "scan.py", cwd=tmp_path) as example,
    ):
        assert example.wait(PATIENCE_S) == 1
        assert "Error 8: The booth is empty" in example.output()
    assert not list(tmp_path.glob("results/*"))


def test_commands_load_no_ros_until_they_need_it(tmp_path):
    with started(sys.executable, "-X", "importtime", "-m", "mias_ros", "--help", cwd=tmp_path) as command:
        assert command.wait(PATIENCE_S) == 0
        assert "mias_ros.errors" in command.output()
        assert "rclpy" not in command.output()
