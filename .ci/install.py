"""Installs Pipwise as a user would, in a clean environment outside the checkout, and uses it there.

python .ci/install.py        from a built wheel
python .ci/install.py git    from the git URL of this checkout, so only what is committed
"""

import json
import os
import subprocess
import sys
import tempfile
import urllib.request
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RULE = 'from pipwise import roll, rule\r\n\r\n@rule(title="Drachenhöhle")\r\ndef six():\r\n\treturn roll("d6") == 6\r\n'


def run(*words: object, **environment: str) -> bytes:
    return subprocess.run([*map(str, words)], check=True, stdout=subprocess.PIPE, env=os.environ | environment).stdout


def install(from_git: bool) -> Path:
    venv.create("env", with_pip=True)
    scripts = Path("env", "Scripts" if os.name == "nt" else "bin").absolute()
    pip = (scripts / "python", "-m", "pip", "--quiet", "--disable-pip-version-check")
    if not from_git:
        run(*pip, "wheel", "--no-deps", "--wheel-dir", "wheels", ROOT)
    run(*pip, "install", f"git+{ROOT.as_uri()}" if from_git else next(Path("wheels").glob("pipwise-*.whl")))
    return scripts


def use(scripts: Path) -> None:
    pipwise = scripts / "pipwise"
    assert json.loads(run(pipwise, "odds", "slay.attack", "--exact", "--json"))["exact"] == "181/216"
    (folder := Path("my games")).mkdir()
    (folder / "a rule.py").write_bytes(RULE.encode("cp1252"))
    plain = run(pipwise, "odds", folder / "a rule.py", PYTHONIOENCODING="ascii", NO_COLOR="1").decode("ascii")
    assert "16.67%" in plain and "###" in plain and "\x1b" not in plain
    run(pipwise, "odds", "4d6kh3", "--plot", "dice.png")
    assert Path("dice.png").read_bytes().startswith(b"\x89PNG")
    assert len(json.loads(run(pipwise, "sweep", "iron.check", "level=1..3", "--workers", "2", "--json"))) == 3
    assert b"20" in run(pipwise, "table", "camp.pip", "add", "Ada", "energy", "stats=5,2,3,6")
    shipped = "from pipwise.workbench.folder import examples; print(*examples().names('.py', '.csv'))"
    assert {"duel.py", "rosters/slay_heroes.csv"} <= set(run(scripts / "python", "-c", shipped).decode().split())


def serve(scripts: Path) -> None:
    command = [scripts / "pipwise", "serve", "my games", "--no-open", "--port", "0"]
    browser = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor())
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().strip()
            page, base = browser.open(address).read().decode(), address.partition("/?")[0]
            assert "<title>Pipwise" in page and ".tiles" in page
            assert b"vegaEmbed" in browser.open(f"{base}/vega.js").read()
        finally:
            server.terminate()


def build_site(scripts: Path) -> None:
    """With no Node on the PATH. The figures are those of the three rules that are too large for a browser."""
    made = json.loads(run(scripts / "pipwise", "site", "my site", "my games/a rule.py", "--json", PATH=str(scripts)))
    assert made["rules"] == ["a rule.py:six"] and made["size"] < 25e6
    contents = next(Path("my site").glob("page-*/contents.js")).read_text()
    assert all(figure in contents for figure in ("96.00%", "55.56%", "-3.9392", "example:kuhn.py:kuhn"))


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="pipwise user ") as home:
        os.chdir(home)
        try:
            scripts = install(sys.argv[1:] == ["git"])
            use(scripts)
            serve(scripts)
            build_site(scripts)
        finally:
            os.chdir(ROOT)
    print("Pipwise installs, and works where it is installed.")


if __name__ == "__main__":
    main()
