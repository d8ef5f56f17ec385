"""What `cmake --install` gives."""

import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

pytestmark = pytest.mark.heavy


@pytest.fixture
def shell(ohmpond, tmp_path):
    """Runs a line of bash, with the build installed in the folder `prefix`."""

    def run(line):
        done = subprocess.run(["bash", "-ec", line], cwd=tmp_path, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    env = os.environ | {"BUILD": str(Path(ohmpond.command).parent), "EXAMPLES": str(ohmpond.root / "examples")}
    run('cmake --install "$BUILD" --prefix "$PWD/prefix"')
    libraries = next(tmp_path.rglob("libohmpond.so")).parent
    env |= {"LD_LIBRARY_PATH": str(libraries), "PKG_CONFIG_PATH": str(libraries / "pkgconfig")}
    env["PATH"] = f"{tmp_path}/prefix/bin:{env['PATH']}"
    return run


def test_the_library_exports_the_headers_functions_and_no_more(shell, tmp_path):
    header = shell("cc -E -P prefix/include/ohmpond.h")
    declared = set(re.findall(r"(?m)^(?!typedef)\w[\w *]*\b(ohp_\w+)\(", header))
    assert set(shell('nm -D --defined-only -j "$LD_LIBRARY_PATH/libohmpond.so"').split()) == declared


def example(shell, name):
    flags = "-std=c11 -Wall -Werror $(pkg-config --cflags --libs ohmpond)"
    return np.loadtxt(shell(f'cc "$EXAMPLES/{name}.c" -o {name} {flags}; ./{name}').splitlines())


def test_the_forecast_builds_through_pkg_config(shell):
    forecast, truth = example(shell, "forecast").T
    assert np.abs(forecast - truth).max() < 0.01


def test_the_device_follows_its_law(shell):
    """Two equal devices in series each feel 2 V, so their heat rises to 4 with a time constant of 0.2 s."""
    heat = 4 * (1 - np.exp(-0.1 * np.arange(1, 6) / 0.2))
    np.testing.assert_allclose(np.abs(example(shell, "device")), 2 * 0.01 * (1 + heat), rtol=1e-3)


def test_a_cmake_project_finds_it(shell, ohmpond):
    ohmpond.write(
        "CMakeLists.txt",
        """cmake_minimum_required(VERSION 3.20)
        project(user C)
        find_package(ohmpond 0.1 REQUIRED)
        add_executable(device $ENV{EXAMPLES}/device.c)
        target_link_libraries(device ohmpond::ohmpond)""",
    )
    shell('cmake -S . -B out -G Ninja -DCMAKE_PREFIX_PATH="$PWD/prefix"; cmake --build out')
    assert len(shell("out/device").split()) == 5


def test_the_manual_has_every_command_option_and_key(shell):
    page = shell("cat prefix/share/man/man1/ohmpond.1").replace("\\-", "-")
    words = re.findall(r"ohmpond \w+|--[\w-]+|^  [\w.]+:", shell("ohmpond help"), re.MULTILINE)
    assert len(words) > 200
    assert [word for word in words if word not in page] == []


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("fo", ["forecast"]),
        ("fit --hor", ["--horizon"]),
        ("run --hor", []),
        ("export sp", ["spice"]),
        ("studies dem", ["demo"]),
        ("help spectral", ["spectral_radius"]),
    ],
)
def test_completion(shell, typed, offered):
    lines = [
        ". prefix/share/bash-completion/completions/ohmpond",
        f"COMP_WORDS=(ohmpond {typed}) COMP_CWORD={len(typed.split())}",
        '_ohmpond ohmpond; echo "${COMPREPLY[@]}"',
    ]
    assert shell("\n".join(lines)).split() == offered
