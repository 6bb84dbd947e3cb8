"""The marking page's server. Only this machine, with the token in the address, can reach it."""

import logging
import secrets
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

import msgspec
from flask import Blueprint, Flask, Response, abort, request, send_file
from werkzeug.serving import make_server

from graders.errors import UserError

from ..folder import Folder
from ..opening import opened
from ..publish import publish
from ..reports.pages import TEMPLATES
from ..terminal import one_line, say
from .actions import Actions, Commenting, Marking
from .card_view import Viewing, card_html
from .desk import Desk, Outdated

HOST = "127.0.0.1"
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; connect-src 'self'; "
    "style-src 'self' 'unsafe-inline'; img-src data:; form-action 'none'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
Body = TypeVar("Body")


def mark(path: Path, port: int = 0, open_browser: bool = True) -> None:
    with serving(path, port) as address, suppress(KeyboardInterrupt):
        print(f"Marking {path} at {address}", flush=True)
        print("Each mark is saved as you give it. Press Ctrl-C when you have finished.", flush=True)
        if open_browser:
            webbrowser.open(address)
        while not threading.Event().wait(1):  # on Windows, only a timed wait hears Ctrl-C
            pass
    say(f"The pages are up to date. Next: stat418 export {path}")


@contextmanager
def serving(path: Path, port: int = 0) -> Iterator[str]:
    """Yields the address. The folder's pages catch up with the marks when the block ends."""
    with opened(path) as folder:
        publish(folder)
    logging.getLogger("werkzeug").setLevel(logging.ERROR)  # its log would repeat the token
    token = secrets.token_urlsafe(24)
    with closing(Folder(path)) as folder:
        desk = Desk(folder)
        server = make_server(HOST, port, _app(desk, token), threaded=True)
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield f"http://{HOST}:{server.port}/{token}/"
        finally:
            server.shutdown()
            with desk.turn, folder.writing():
                publish(folder)


def _app(desk: Desk, token: str) -> Flask:
    app = Flask(__name__, static_url_path=f"/{token}/static")
    app.register_blueprint(_routes(desk), url_prefix=f"/{token}")

    @app.before_request
    def guard() -> None:
        """The host name stops a site that points its own name here, and the origin any other."""
        port = request.environ["SERVER_PORT"]
        given = request.path.split("/")[1].encode()
        if not (
            request.headers.get("Host") in (f"{HOST}:{port}", f"localhost:{port}")
            and request.headers.get("Origin") in (None, f"http://{request.host}")
            and secrets.compare_digest(given, token.encode())
        ):
            abort(403, "Open the address that `stat418 mark` printed.")

    @app.after_request
    def harden(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response

    @app.errorhandler(UserError)
    @app.errorhandler(OSError)
    def refuse(error: Exception) -> tuple[dict[str, str], int]:
        return {"error": str(error)}, 409 if isinstance(error, Outdated) else 422

    return app


def _routes(desk: Desk) -> Blueprint:
    routes, actions = Blueprint("desk", __name__), Actions(desk)

    @routes.get("/")
    def page() -> str:
        with desk.turn, desk.folder.writing():
            title = desk.folder.facts.assignment.title
        return TEMPLATES.get_template("desk/page.html").render(title=title)

    @routes.get("/piles")
    def piles() -> Response:
        with desk.session():
            return _json({"piles": desk.piles(), "warning": desk.take_warning()})

    @routes.get("/piles/<id>")
    def cards(id: str) -> Response:
        with desk.session():
            return _json(desk.cards(id))

    @routes.post("/card")
    def card() -> Response:
        view = _body(Viewing)
        with desk.session():
            return _json({"html": card_html(desk, view), "done": desk.is_done(view.card)})

    @routes.post("/mark")
    def give() -> Response:
        change = _body(Marking)
        with desk.session():
            return _json({"undo": actions.mark(change)})

    @routes.post("/comment")
    def comment() -> Response:
        change = _body(Commenting)
        with desk.session():
            return _json({"undo": actions.comment(change)})

    @routes.post("/undo/<token>")
    def undo(token: str) -> Response:
        with desk.session():
            return _json({"undo": actions.undo(token)})

    @routes.get("/file/<handle>/<int:serial>/<int:number>")
    def file(handle: str, serial: int, number: int) -> Response:
        """Always as a download, so that a student's HTML never runs at this address."""
        with desk.session():
            attempts = (a for a in desk.grade(handle).record.attempts if a.serial == serial)
            files = [file for attempt in attempts for file in attempt.files or ()][number:]
            stream = desk.folder.upload(files[0] if files else abort(404)).open()
        name = one_line(files[0].name.rpartition("/")[2])
        return send_file(stream, "application/octet-stream", True, name)

    return routes


def _body(type: type[Body]) -> Body:
    try:
        return msgspec.json.decode(request.get_data(), type=type)
    except msgspec.DecodeError as error:
        abort(400, str(error))


def _json(value: object) -> Response:
    return Response(msgspec.json.encode(value), mimetype="application/json")
