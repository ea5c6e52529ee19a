import os
import subprocess
import sys

import pytest

from mias_ros.nodes.graph import prepared
from mias_ros.nodes.options import Options

VARIABLES = ("FASTDDS_DEFAULT_PROFILES_FILE", "FASTRTPS_DEFAULT_PROFILES_FILE")


@pytest.fixture(autouse=True)
def no_profile(domain, monkeypatch):
    for name in VARIABLES:
        monkeypatch.delenv(name, raising=False)


def said_on_joining(environment):
    join = [sys.executable, "-c", "import rclpy; rclpy.init(); rclpy.create_node('visitor')"]
    done = subprocess.run(join, env=os.environ | environment, capture_output=True, text=True, check=True)
    return done.stdout + done.stderr


def test_fast_dds_reads_our_profile_without_complaint(tmp_path):
    with prepared(Options()) as graph:
        (variable,) = graph.environment.keys() & VARIABLES
        assert said_on_joining(graph.environment) == ""
    (spoilt := tmp_path / "spoilt.xml").write_text("<profiles><unknown/></profiles>")
    assert "XMLPARSER" in said_on_joining(graph.environment | {variable: str(spoilt)})


@pytest.mark.parametrize("variable", VARIABLES)
def test_the_users_own_profile_stays_in_force(variable, monkeypatch):
    monkeypatch.setenv(variable, "mine.xml")
    with prepared(Options()) as graph:
        assert not graph.environment.keys() & VARIABLES
