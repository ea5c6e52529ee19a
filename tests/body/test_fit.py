import numpy as np
import pytest

from mias_ros import api
from mias_ros.ansur import COLUMNS, read_ansur
from mias_ros.body.plausibility import check
from mias_ros.errors import MiasError
from mias_ros.evaluation.ansur import score_fits
from mias_ros.evidence import SEXES, Observation
from mias_ros.sizes import SIZES


def width(result, name):
    return np.ptp(result.readings[name].interval)


def test_given_sizes_are_met_and_the_rest_are_inferred():
    result = api.fit("female", height=1.65, weight=58.0, waist_girth=0.71, ribcage_width=0.26)
    assert list(result.sizes) == list(SIZES)
    assert result.vertices[:, 1].min() == 0
    assert result.vertices[:, 1].max() == pytest.approx(1.65, abs=0.001)
    assert result.sizes["waist_girth"] == pytest.approx(0.71, abs=0.001)
    sources = {
        name: reading.source for name, reading in result.readings.items() if reading.source != "inferred"
    }
    assert sources == dict.fromkeys(("height", "weight", "waist_girth", "ribcage_width"), "given")
    assert all(r.interval[0] <= r.value <= r.interval[1] for r in result.readings.values())


@pytest.mark.parametrize("sex", SEXES)
def test_each_size_can_be_given_at_either_end_of_its_interval(sex):
    base = {"height": 1.7, "weight": 68.0}
    for name, reading in api.fit(sex, **base).readings.items():
        for value in reading.interval:
            assert api.fit(sex, **base | {name: value}).sizes[name] == pytest.approx(value, abs=0.001), name


def test_all_the_sizes_of_a_mannequin_can_be_given_back():
    sizes = api.fit("male", height=1.9, weight=110, navel_girth=1.15).sizes
    assert api.fit("male", **sizes).sizes == pytest.approx(sizes, abs=0.001)


def test_an_uncertain_size_is_weighed_against_the_others():
    base = {"sex": "male", "height": 1.8, "weight": 75}
    without, unsure, sure = (api.fit(**base, navel_girth=size) for size in (None, (0.95, 0.04), 0.95))
    assert without.sizes["navel_girth"] + 0.02 < unsure.sizes["navel_girth"] < 0.93
    assert width(without, "waist_girth") > width(unsure, "waist_girth") > width(sure, "waist_girth")


def test_unstated_sex_is_inferred_and_widens_the_intervals():
    assert api.fit(height=1.8, neck_girth=0.42).sex == "male"
    assert api.fit(height=1.62, hip_girth=1.05, waist_girth=0.74).sex == "female"
    unsure = api.fit(height=1.7, weight=70)
    assert "Sex was not stated" in unsure.warnings[0]
    assert width(unsure, "neck_girth") > 1.3 * width(api.fit(unsure.sex, height=1.7, weight=70), "neck_girth")


def test_the_papers_method_gives_another_body_with_the_same_given_sizes():
    sizes = {"height": 1.75, "weight": 80, "chest_depth": 0.26, "waist_width": 0.3, "hip_girth": 1.0}
    papers, ours = (api.fit("male", method=method, **sizes) for method in ("paper", "statistical"))
    assert {name: papers.sizes[name] for name in sizes} == pytest.approx(sizes, abs=0.001)
    assert 0.002 < abs(papers.vertices - ours.vertices).max() < 0.05


@pytest.mark.parametrize(
    ("sizes", "words"),
    [
        ({"height": 1.65, "weight": 58, "waist_girth": 0.28}, "waist_girth 28.0 cm.*inches.*71.1 cm"),
        ({"height": 1.65, "weight": 128, "waist_girth": 0.71}, "weight 128.0 kg.*pounds"),
        ({"height": 165, "weight": 58}, "height.*centimetres taken for metres"),
        ({"height": 1.65, "weight": 58, "hip_girth": 1.35}, "fits no body"),
        ({"height": 1.65, "head_girth": -1}, "outside the range of adults"),
        ({"height": 1.65, "nape_height": 1.4, "head_length": 0.235}, "no mannequin has.*nape_height"),
        ({"height": float("nan")}, "finite"),
        ({"height": "165cm"}, "must be a number"),
        ({"hieght": 1.65}, "nearest is 'height'"),
        ({}, "no size was given"),
    ],
)
def test_impossible_sizes_are_refused_by_name(sizes, words):
    with pytest.raises(api.MiasError, match=words):
        api.fit("female", **sizes)


@pytest.mark.parametrize("sex", SEXES)
def test_no_real_person_is_refused(public_data, sex):
    for people in read_ansur(public_data / "ansur2/ansur2.csv", sex):
        assert len(people) > 300
        for count in (2, 11, 18, len(COLUMNS)):
            names = list(COLUMNS)[:count]
            for row in zip(*(people.sizes[name] for name in names), strict=True):
                check({name: Observation(value) for name, value in zip(names, row, strict=True)}, [sex])


def test_held_out_people_are_predicted_as_well_as_by_regression(public_data):
    scores = list(score_fits(public_data / "ansur2/ansur2.csv", most=250))
    for score in scores:
        ratios = abs(score.errors["statistical"]).mean(axis=0) / abs(score.errors["regression"]).mean(axis=0)
        assert (ratios < np.repeat((1.05, 1.1), (3, 4))).all(), (score.sex, score.inputs, ratios)
    covered, heavy = np.concatenate([s.covered for s in scores]), np.concatenate([s.heavy for s in scores])
    assert 0.93 < covered.mean() < 0.97
    assert 0.93 < covered[heavy].mean() < 0.97


def test_a_sensors_impossible_size_is_not_put_down_to_a_slip_of_typing():
    seen = {"height": Observation(1.6), "waist_depth": Observation(0.09, 0.005, "measured")}
    with pytest.raises(MiasError, match=r"9\.0 cm was measured.*Measure again"):
        check(seen, SEXES)
