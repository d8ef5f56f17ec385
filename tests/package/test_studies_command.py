import json


def test_they_are_listed_printed_and_copied(ohmpond, tmp_path):
    shipped = {path.stem: path.read_text() for path in (ohmpond.root / "studies").glob("*.yaml")}
    titles = json.loads(ohmpond("studies", "--json").stdout)
    assert set(titles) == set(shipped) == {line.split()[0] for line in ohmpond("studies").stdout.splitlines()}
    assert f"title: {titles['demo']}\n" in shipped["demo"]
    assert ohmpond("studies", "demo").stdout == shipped["demo"]
    ohmpond("studies", "demo.yaml", "-o", "new/folder")
    assert [path.name for path in (tmp_path / "new/folder").iterdir()] == ["demo.yaml"]
    ohmpond("studies", "-o", "new/folder")
    assert {path.stem: path.read_text() for path in (tmp_path / "new/folder").iterdir()} == shipped


def test_an_edited_copy_is_kept(ohmpond, tmp_path):
    ohmpond.write("demo.yaml", "repeats: 2\n")
    assert "demo.yaml" in ohmpond("studies", "demo", "-o", ".", status=2).stderr
    assert (tmp_path / "demo.yaml").read_text() == "repeats: 2\n"


def test_an_unknown_name(ohmpond):
    assert "no study 'dem'" in ohmpond("studies", "dem", status=2).stderr
