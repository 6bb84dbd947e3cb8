"""The marking page's server. Only this machine, with the token in the address, can reach it."""

import gc
import logging
import secrets
import tempfile
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from flask import Flask, Response, abort, request
from werkzeug.exceptions import HTTPException
from werkzeug.serving import make_server

from graders.errors import UserError

from ..opening import opened
from ..publish import publish
from ..record.record import Busy
from ..reports.pages import TEMPLATES
from ..terminal import say
from .edits import Outdated
from .views import Views

HOST = "127.0.0.1"
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; connect-src 'self'; "
    "style-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-src 'self'; "
    "object-src 'self'; form-action 'none'; base-uri 'none'; frame-ancestors 'self'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def mark(path: Path, port: int = 0, open_browser: bool = True) -> None:
    with serving(path, port) as address, suppress(KeyboardInterrupt):
        print(f"The marking page for {path} is at {address}", flush=True)
        print("Each mark is saved as you give it. Press Ctrl-C when you have finished.", flush=True)
        gc.freeze()  # or the collector would pause an action to walk through every grade
        if open_browser:
            webbrowser.open(address)
        while not threading.Event().wait(1):  # on Windows, only a timed wait hears Ctrl-C
            pass
    say(f"The report and the feedback pages in {path} are up to date.")


@contextmanager
def serving(path: Path, port: int = 0) -> Iterator[str]:
    """Yields the address. The folder's pages catch up with the marks when the block ends."""
    with opened(path, needs_marks=False) as book:
        pass  # it refuses a folder that is not a grades folder
    logging.getLogger("werkzeug").setLevel(logging.ERROR)  # its log would repeat the token
    token = secrets.token_urlsafe(24)
    with closing(book), tempfile.TemporaryDirectory() as exports:
        views = Views(book, Path(exports))
        server = make_server(HOST, port, _app(views, token), threaded=True)
        server.service_actions = views.update_marks_when_idle  # type: ignore[method-assign]
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield f"http://{HOST}:{server.port}/{token}/"
        finally:
            server.shutdown()
            with views.holding_folder():
                publish(book)


def _app(views: Views, token: str) -> Flask:
    app = Flask(__name__, static_url_path=f"/{token}/static")
    app.register_blueprint(views.routes(), url_prefix=f"/{token}")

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
            abort(403, "Open the address that stat418 mark printed.")

    @app.after_request
    def harden(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response

    @app.errorhandler(UserError)
    @app.errorhandler(OSError)
    @app.errorhandler(HTTPException)
    def refuse(error: Exception) -> tuple[str, int]:
        """Always a page. After an action, desk.js shows its sentence beside the box."""
        text, status = str(error), {Outdated: 409, Busy: 503}.get(type(error), 422)
        if isinstance(error, HTTPException):
            text, status = error.description or "", error.code or 500
        home = "" if status == 403 else f"/{token}/"
        page = TEMPLATES.get_template("desk/problem.html")
        return page.render(problem=text, is_busy=status == 503, home=home), status

    return app
