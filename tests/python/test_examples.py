import re
import subprocess
import sys

import nbclient
import nbformat
import numpy as np
import pytest


def test_the_forecast(ohmpond, python_env):
    script = ohmpond.root / "examples" / "forecast.py"
    done = subprocess.run([sys.executable, script], env=python_env, check=True, capture_output=True, text=True)
    _, forecast, _, truth = np.loadtxt(done.stdout.splitlines(), skiprows=1).T
    assert np.abs(forecast - truth).max() < 0.1 * truth.std()


def test_the_notebook(ohmpond, python_env, tmp_path):
    notebook = nbformat.read(ohmpond.root / "examples" / "design_a_chip.ipynb", as_version=4)
    client = nbclient.NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}})
    client.execute(env=python_env | {"IPYTHONDIR": str(tmp_path)})
    shown = [out["data"] for cell in notebook.cells for out in cell.get("outputs", []) if "data" in out]
    assert sum("&lt;svg" in data.get("text/html", "") for data in shown) == 3
    nmse, nmse_last_value = map(float, shown[-1]["text/plain"].strip("()").split(","))
    assert nmse < nmse_last_value


@pytest.mark.parametrize("page", ["python.md", "reservoirpy.md"])
def test_the_code_in_the_docs(ohmpond, tmp_path, monkeypatch, page):
    blocks = re.findall(r"(?ms)^```python\n(.*?)^```", (ohmpond.root / "docs" / page).read_text())
    assert blocks
    monkeypatch.chdir(tmp_path)
    exec("\n".join(blocks), {})
