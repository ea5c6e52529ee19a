import csv
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from openpyxl import Workbook

from mias_ros.cli.main import main
from mias_ros.errors import MiasError
from mias_ros.tables.people import PeopleTable

FORMS = {
    "clean": "id,sex,height_mm,weight_kg,chest_girth_mm\nZo\u00eb,female,1651,58.5,900\n",
    "european": "Sizes 2027;;\r\n\r\nID;Sex;Height (cm);Weight [KG];Bust cm\r\n"
    "Zo\u00eb;F;165,1;58,5;90\r\n;;;;\r\n",
    "units below": "id,sex,height,weight,chest\n,,(mm),kg,cm\nZo\u00eb,f.,1.651E+03,58\u00bd,90\n",
    "units twice": "id,sex,height_cm,weight,Chest (mm)\n,,cm,kg,mm\nZo\u00eb,f,165.1,58.5,900\n",
    "typed": "Name\tGender\tHeight\tNotes\tweight\tChest Circumference (cm)\n"
    "Zo\u00eb\tWoman\t5'5\"\t\t58.5 kg\t 90 \n",
}


def people_in(path):
    return [
        (
            one.id,
            one.evidence.sex,
            {name: round(seen.value, 4) for name, seen in one.evidence.observations.items()},
        )
        for one in PeopleTable(path)
    ]


def fit(tmp_path, text, *options):
    (tmp_path / "people.csv").write_text(text, encoding="utf-8")
    status = main(["fit", str(tmp_path / "people.csv"), "--out", str(tmp_path / "out"), *options])
    with (tmp_path / "out/measurements.csv").open(encoding="utf-8-sig") as file:
        return status, list(csv.DictReader(file))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_person(tmp_path, form, encoding):
    (tmp_path / "people.csv").write_bytes(FORMS[form].encode(encoding))
    expected = [("Zo\u00eb", "female", {"height": 1.651, "weight": 58.5, "chest_girth": 0.9})]
    assert people_in(tmp_path / "people.csv") == expected


def test_a_column_with_two_units_is_refused(tmp_path):
    (tmp_path / "people.csv").write_text("height_in,weight\ncm,kg\n170,70\n")
    with pytest.raises(MiasError, match="'height_in' has the unit cm"):
        PeopleTable(tmp_path / "people.csv")


def test_a_workbook_is_read(tmp_path):
    book = Workbook()
    for row in (["Uniforms"], [], ["ID", "Sex", "Height (in)"], [7, "M", 70]):
        book.active.append(row)
    book.save(tmp_path / "people.xlsx")
    assert people_in(tmp_path / "people.xlsx") == [("7", "male", {"height": 1.778})]


@pytest.mark.parametrize(
    ("text", "words"), [("a,b\n1,2\n", "no heading"), ("id,height_cm\n", "no people"), ("", "")]
)
def test_a_table_without_sizes_or_people_is_refused(tmp_path, text, words):
    (tmp_path / "people.csv").write_text(text)
    with pytest.raises(MiasError, match=words or "people.csv"):
        PeopleTable(tmp_path / "people.csv")


def test_a_bad_row_costs_no_other_and_names_stay_text(tmp_path):
    status, rows = fit(
        tmp_path,
        "id,sex,height_cm,weight\n=1+1,f,165,58kg\nb,f,165,58\nc,f,165,5,58kg\nd,q,165,\n../x,m,180,\n../x,,170,\n",
        "--meshes",
    )
    assert status == 1
    assert [row["id"] for row in rows] == ["'=1+1", "b", "c", "d", "../x", "../x"]
    for row, words in zip(rows[1:4], ("no unit", "more cells", "sex 'q'"), strict=True):
        assert words in row["error"] and not row["height_mm"]
    assert [round(float(row["height_mm"])) for row in rows if not row["error"]] == [1650, 1800, 1700]
    assert len(list((tmp_path / "out").glob("*.glb"))) == len(list(tmp_path.rglob("*.glb"))) == 3


def test_real_people_become_mannequins_on_all_cores(tmp_path, public_data):
    lines = (public_data / "ansur2/ansur2.csv").read_text().splitlines(keepends=True)
    people = list(csv.DictReader(lines[::60]))
    status, rows = fit(tmp_path, "".join(lines[::60]))
    assert status == 0
    for person, row in zip(people, rows, strict=True):
        assert (row["id"], row["sex"]) == (person["subjectid"], person["Gender"].lower())
        assert float(row["weight_kg"]) == pytest.approx(int(person["weightkg"]) / 10)
        assert float(row["navel_girth_mm"]) == pytest.approx(int(person["waistcircumference"]), abs=1)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_kill_in_mid_table_leaves_no_result_and_no_worker(tmp_path, number):
    (table := tmp_path / "people.csv").write_text("height_cm,weight_kg\n" + "170,70\n" * 50_000)
    command = [sys.executable, "-m", "mias_ros", "fit", table, "--meshes", "--out", tmp_path / "out"]
    with subprocess.Popen(command, cwd=Path(__file__).parents[2], stderr=subprocess.PIPE) as run:
        while not any(tmp_path.rglob("*.glb")):
            assert run.poll() is None
            time.sleep(0.05)
        run.send_signal(number)
        # The pipe closes only once every worker has ended too.
        assert b"Traceback" not in run.communicate(timeout=60)[1]
    assert not (tmp_path / "out").exists()
    assert number == signal.SIGKILL or list(tmp_path.iterdir()) == [table]
