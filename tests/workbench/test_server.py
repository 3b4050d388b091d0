"""The server's guards and its life. These need no browser, and speak only to servers that they start."""

import http.client
import re
import signal
import socket
import subprocess
import sys
import time

import psutil
import pytest
from browsing import serving

from pipwise.errors import PipwiseError
from pipwise.workbench.folder import Folder
from pipwise.workbench.server import _vega

SOCKET = "/_nicegui_ws/socket.io/?EIO=4&transport="
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "cGlwd2lzZSB0ZXN0IGtleQ==",
}


def ask(served, path, headers=None, method="GET"):
    connection = http.client.HTTPConnection("127.0.0.1", served.port, timeout=30)
    connection.request(method, path, headers=headers or {})
    response = connection.getresponse()
    response.text = "" if response.status == 101 else response.read().decode(errors="replace")
    connection.close()
    return response


@pytest.fixture(scope="module")
def owner(served):
    """The owner's cookie, and every kind of address that the page uses."""
    first = ask(served, f"/?token={served.token}")
    script = re.search(r'src="(/_nicegui/[^"]+\.js)"', first.text)[1]
    requests = [("/", {}), ("/table", {}), ("/vega.js", {}), (script, {}), (f"{SOCKET}polling", {})]
    return {"Cookie": first.getheader("set-cookie").partition(";")[0]}, [*requests, (f"{SOCKET}websocket", UPGRADE)]


def test_the_owner_gets_in(served, owner):
    cookie, requests = owner
    own = {"Origin": served.base}
    assert [ask(served, path, cookie | own | more).status for path, more in requests] == [200] * 5 + [101]
    assert ask(served, "/", cookie | {"Host": f"localhost:{served.port}"}).status == 200


def test_the_cookie_is_kept_from_scripts_and_other_sites(served):
    response = ask(served, f"/?token={served.token}")
    assert {"HttpOnly", "SameSite=Strict"} <= set(response.getheader("set-cookie").split("; "))
    assert "frame-ancestors 'none'" in response.getheader("content-security-policy")


@pytest.mark.parametrize("token", ["", "x", "%C3%A9", "A" * 43])
def test_every_request_and_socket_needs_the_token(served, owner, token):
    for path, more in owner[1]:
        cookie = {"Cookie": f"pipwise-{served.port}={token}", "Origin": served.base}
        response = ask(served, f"{path}{'&' if '?' in path else '?'}token={token}", cookie | more)
        assert (response.status, response.getheader("set-cookie")) == (403, None)
    assert ask(served, "/_nicegui/client/x/upload/1", method="POST").status == 403


@pytest.mark.parametrize(
    "foreign",
    [
        {"Host": "other.example"},
        {"Host": "other.example:{port}"},
        {"Host": "127.0.0.1.other.example:{port}"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "script"},
    ],
    ids=str,
)
def test_a_foreign_host_or_origin_is_refused_even_with_the_token(served, owner, foreign):
    cookie, requests = owner
    headers = cookie | {name: text.format(port=served.port) for name, text in foreign.items()}
    assert {ask(served, path, headers | more).status for path, more in requests} == {403}


def test_no_address_gives_a_file(served, owner, folder):
    (folder / "mine.py").write_text("a private remark")
    static = owner[1][3][0].rpartition("/")[0]
    for path in ("/mine.py", f"{static}/{'../' * 20}{folder}/mine.py", f"{static}/{'%2e%2e/' * 20}{folder}/mine.py"):
        response = ask(served, path, owner[0])
        assert response.status == 404
        assert "a private remark" not in response.text


def test_it_listens_on_loopback_alone(served):
    server = psutil.Process(served.process.pid)
    sockets = [each for process in (server, *server.children(recursive=True)) for each in process.net_connections()]
    assert [tuple(each.laddr) for each in sockets if each.status == "LISTEN"] == [("127.0.0.1", served.port)]


def serve(*words):
    command = [sys.executable, "-m", "pipwise", "serve", "--no-open", *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, timeout=60)


def test_a_port_that_is_taken_and_a_folder_that_is_not_there(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        ended = serve(tmp_path, "--port", port)
    assert (ended.returncode, ended.stdout) == (2, "")
    assert f"port {port} is taken" in ended.stderr
    ended = serve(tmp_path / "nowhere", "--port", 0)
    assert ended.returncode == 2
    assert "there is no file or folder" in ended.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_it_leaves_nothing_behind(tmp_path, name):
    (place := tmp_path / "my games").mkdir()
    (place / "a rule.py").touch()
    with serving(place / "a rule.py", tmp_path / "log") as server:
        assert "/write?file=a+rule.py&token=" in server.launch
        workers = psutil.Process(server.process.pid).children(recursive=True)
        assert workers
        server.process.send_signal(getattr(signal, name))
        assert server.process.wait(30) == 0 or name != "SIGINT"
        assert server.process.stdout.read() == ""
    for _ in range(300):
        if not (left := [each for each in workers if is_alive(each)]):
            break
        time.sleep(0.1)
    assert not left
    assert "Traceback" not in server.log.read_text()
    assert [path.name for path in place.iterdir()] == ["a rule.py"]


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize(
    "name", ["../a.py", "..\\a.py", "/a.py", "C:\\a.py", "C:a.py", "a/../../a.py", "a\0.py", "a.txt", ""]
)
def test_names_that_the_folder_refuses(tmp_path, name):
    with pytest.raises(PipwiseError):
        Folder(tmp_path).path(name, ".py")


def test_the_script_for_charts_is_made_once_for_each_version(tmp_path, monkeypatch):
    monkeypatch.setenv("PIPWISE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("pipwise.workbench.server.libraries", iter(["first", "second"]).__next__)
    at_a_start = _vega.__wrapped__
    assert [at_a_start(), at_a_start()] == [b"first", b"first"]
    monkeypatch.setattr("pipwise.workbench.server.version", lambda name: "99")
    assert at_a_start() == b"second"
