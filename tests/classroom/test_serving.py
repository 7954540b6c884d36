"""The real server, on loopback."""

import os
import re
import shutil
import socket
import ssl
import subprocess
import time
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection, HTTPSConnection
from pathlib import Path
from urllib.parse import urlencode

import pytest
from class_site import COURSE_TOML, Server
from course_files import write

from regquiz.cli import main

MANUAL = Path(__file__).parents[2] / "docs" / "classroom.md"
NAME = "quiz.example.edu"


def ask(connection, address, form=None, **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    if form is not None:
        headers["Content-Type"] = "application/x-www-form-urlencoded"
    connection.request("GET" if form is None else "POST", address, form and urlencode(form), headers)
    reply = connection.getresponse()
    reply.text = reply.read().decode()
    return reply


def connect(server):
    return closing(HTTPConnection("127.0.0.1", server.port, timeout=25))  # less than the server gives an idle one


def test_idle_connections_at_the_open_file_limit_lock_nobody_out(site, instructor, root):
    for number in range(20):
        shutil.copytree(root / "quiz", root / f"copy-{number}", ignore=shutil.ignore_patterns("ledger.*"))
    instructor.publish("quiz")
    with Server(root, open_files=256) as server, ExitStack() as held:
        for number in range(300):
            idle = held.enter_context(socket.create_connection(("127.0.0.1", server.port)))
            idle.sendall(b"GET / HTTP/1.1\r\n" if number % 2 else b"")
        with connect(server) as connection:
            cookie = ask(connection, "/enter", {"link": site.link("s1")}).headers["Set-Cookie"].partition(";")[0]
            ask(connection, "/exams/quiz/start", {}, Cookie=cookie)
            ask(connection, "/exams/quiz/save", {"1a": "271828", "do": "hand-in"}, Cookie=cookie)
            assert "271828" in ask(connection, "/exams/quiz", Cookie=cookie).text
            assert ask(connection, "/practice/", Cookie=cookie).status == 200
    assert not re.search("Traceback|Too many open", server.output)


def test_it_keeps_its_port_answers_only_to_its_own_name_and_stops_cleanly(site, root, capsys):
    with Server(root) as server:
        port = server.port
        assert site.link("s1").startswith(f"http://127.0.0.1:{port}/")
        assert main(["links", str(root), "-o", str(root / "links.csv")]) == 0
    site.close()
    with server, connect(server) as connection:
        assert server.port == port
        assert [ask(connection, "/", Host=host).status for host in (f"localhost:{port}", NAME)] == [200, 400]
        server.process.terminate()
        assert server.process.wait() == 0
        server.process.stdout.close()
    assert not list(root.rglob("*-wal"))


@contextmanager
def nginx(folder, upstream):
    """With the manual's own settings. Yields the port and the certificate."""
    program = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("install nginx to test the site behind a proxy")
    folder.mkdir()
    subject = ["-subj", f"/CN={NAME}", "-addext", "subjectAltName=IP:127.0.0.1"]
    files = ["-keyout", folder / "privkey.pem", "-out", folder / "fullchain.pem"]
    subprocess.run(["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", *subject, *files], check=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    block = re.search(r"```nginx\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)[1]
    block = block.replace("listen 443", f"listen 127.0.0.1:{port}").replace(":8643;", f":{upstream};")
    block = block.replace("/etc/ssl/quiz", str(folder))
    scratch = "".join(f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    top = f"daemon off; master_process off; pid {folder}/pid; events {{}}"
    settings = write(folder / "nginx.conf", f"{top} http {{ access_log {folder}/access.log; {scratch} {block} }}")
    with subprocess.Popen([program, "-e", folder / "error.log", "-c", settings]) as process:
        try:
            while not (folder / "pid").exists():
                assert process.poll() is None, (folder / "error.log").read_text()
                time.sleep(0.05)
            yield port, folder / "fullchain.pem"
        finally:
            process.terminate()


def test_https_behind_nginx_as_the_manual_sets_it_up(site, instructor, root, tmp_path):
    instructor.publish("quiz")
    write(root / "course.toml", f'{COURSE_TOML}address = "https://{NAME}"')
    link = site.link("s1")
    assert link.startswith(f"https://{NAME}/enter#")
    with Server(root) as server, nginx(tmp_path / "nginx", server.port) as (port, certificate):
        trusting = ssl.create_default_context(cafile=certificate)
        with closing(HTTPSConnection("127.0.0.1", port, context=trusting, timeout=25)) as connection:
            browser = {"Host": NAME, "Origin": f"https://{NAME}"}
            assert ask(connection, "/enter", **browser).status == 200
            entered = ask(connection, "/enter", {"link": link}, **browser)
            assert entered.headers["Location"] == "/" and "Secure" in entered.headers["Set-Cookie"]
            browser["Cookie"] = entered.headers["Set-Cookie"].partition(";")[0]
            assert (
                ask(connection, "/exams/quiz/start", {}, **{**browser, "Origin": "https://example.org"}).status == 403
            )
            ask(connection, "/exams/quiz/start", {}, **browser)
            ask(connection, "/exams/quiz/save", {"1g": "λ" * 19_000, "do": "hand-in"}, **browser)
            receipt = ask(connection, "/exams/quiz", **browser)
            assert "λ" * 19_000 in receipt.text and "max-age" in receipt.headers["Strict-Transport-Security"]
    logged = server.output + "".join(path.read_text() for path in (tmp_path / "nginx").glob("*.log"))
    assert "POST /enter" in logged
    assert link.partition("#")[2] not in logged and browser["Cookie"].partition("=")[2] not in logged
