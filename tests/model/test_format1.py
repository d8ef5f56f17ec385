"""Model files that version 0.1.0 wrote. format1/outputs.json has what that version made of them."""

import json
from pathlib import Path

import numpy as np
import pytest
from fitting import column, fit, forecast, predict, waves

FILES = Path(__file__).parent / "format1"
OUTPUTS = json.loads((FILES / "outputs.json").read_text())


def assert_same_table(found, wanted, tolerance):
    assert found["columns"] == wanted["columns"]
    for row, old in zip(found["data"], wanted["data"], strict=True):
        assert row == pytest.approx(old, abs=tolerance)


@pytest.mark.parametrize("name", OUTPUTS)
def test_predictions_and_forecasts_are_the_same(ohmpond, name):
    model, old = FILES / f"{name}.npz", OUTPUTS[name]
    assert np.load(model)["format_version"] == 1
    tolerance = 1e-3 if name == "adaptive_circuit" else 1e-7  # default steps agree only to their accuracy
    found = ohmpond("predict", model, FILES / old["data"], "--json").stdout
    assert_same_table(json.loads(found), old["predict"], tolerance)
    if "forecast" in old:
        found = ohmpond("forecast", model, "--steps", 5, "--json").stdout
        assert_same_table(json.loads(found), old["forecast"], tolerance)


def test_a_long_forecast_is_the_same(ohmpond):
    table, model = np.loadtxt(FILES / "version1.csv", delimiter=",", skiprows=1), FILES / "version1.npz"
    np.testing.assert_allclose(predict(ohmpond, table[:, 0], model=model)[:, 0], table[:, 1], atol=1e-10)
    np.testing.assert_allclose(column(forecast(ohmpond, len(table), model=model), "y1"), table[:, 2], atol=1e-8)


def test_every_default_that_has_changed_is_migrated(ohmpond):
    """Format 1 stores no defaults. If this fails, add the key to src/model/migrate.c, and then here."""
    now = {
        f"{block['block']}/{block.get('kind', '')}/{key['name']}": key.get("default")
        for block in json.loads(ohmpond("help", "--json").stdout)
        for key in block.get("keys", [])
    }
    then = json.loads((FILES / "defaults.json").read_text())
    assert {key for key in then if now.get(key) != then[key]} == {"readout/rls/ridge", "readout/lms/rate"}


def test_a_new_model_stores_its_defaults(ohmpond):
    fit(ohmpond, waves(100), "reservoir={kind: circuit, units: 8}", "readout=rls")
    spec = np.load(ohmpond.folder / "m.npz")["spec"].item().decode()
    for line in ["kind: threshold", "kind: percolation", "gain: 1", "forgetting: 1", "horizon: 1", "dt: 0.1"]:
        assert line in spec
