"""What a site holds besides Pipwise: each file at one version, with its SHA-256."""

from typing import NamedTuple


class Pin(NamedTuple):
    file: str
    sha256: str
    licence: str

    @property
    def name(self) -> str:
        return self.file.split("-")[0]

    @property
    def version(self) -> str:
        return self.file.removesuffix(".tgz").split("-")[1]


PYTHON, PLATFORM = "3.14", "pyemscripten_2026_0_wasm32"

RUNTIME = Pin(
    "pyodide-314.0.7.tgz",
    "66b7949e5a0cba2250b586d7e368bf12fb482800748d182c4618254b685ffaa0",
    "MPL-2.0; its CPython is under the Python Software Foundation's licence",
)
"""From npm. The page uses its memory snapshots, which Pyodide calls experimental, so test a new version in full."""

WHEELS = {
    "numpy": Pin(
        "numpy-2.6.0-cp314-cp314-pyemscripten_2026_0_wasm32.whl",
        "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
        "BSD-3-Clause",
    ),
    "flint": Pin(
        "python_flint-0.9.0-cp314-cp314-pyemscripten_2026_0_wasm32.whl",
        "b31f5c00e0e36040ab58d00b3025156e20869b990d776e4bf90f870b1ee11ad3",
        "MIT; its FLINT, GMP and MPFR are under the LGPL",
    ),
    "cloudpickle": Pin(
        "cloudpickle-3.1.3-py3-none-any.whl",
        "1654f4f18e416447210a63c5c25a135d65a292156aa5fa519dfa4baf7726dddb",
        "BSD-3-Clause",
    ),
    "lark": Pin(
        "lark-1.3.1-py3-none-any.whl",
        "c629b661023a014c37da873b4ff58a817398d12635d3bbb2c5a03be7fe5d1e12",
        "MIT",
    ),
    "lazy_loader": Pin(
        "lazy_loader-0.6-py3-none-any.whl",
        "77253be3391b06124a0e16105bd663b6c54470af1a9ca8e1cf026f38d58ed056",
        "BSD-3-Clause",
    ),
    "platformdirs": Pin(
        "platformdirs-4.16.0-py3-none-any.whl",
        "b1e850499b77dd0c1d949a34c72f54efa964c59e66eb94bcc9ea05ceeb33dc18",
        "MIT",
    ),
    "rich": Pin(
        "rich-15.0.0-py3-none-any.whl",
        "33bd4ef74232fb73fe9279a257718407f169c09b78a87ad3d296f548e27de0bb",
        "MIT",
    ),
    "threadpoolctl": Pin(
        "threadpoolctl-3.8.0-py3-none-any.whl",
        "f1b49c82704d50f13ffae019c727b0fa4f6791a58f48f06a09c45face1be66da",
        "BSD-3-Clause",
    ),
}
"""From PyPI, by the name under which each is imported."""

LARGE = ("numpy", "flint")
"""A first answer does without these, so they are fetched after the rest."""
