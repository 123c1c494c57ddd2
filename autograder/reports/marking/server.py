"""Serves the marking page to this machine alone, and only to whoever has its token."""

import logging
import secrets
import threading

import flask
import msgspec
from flask.typing import ResponseReturnValue
from werkzeug.serving import BaseWSGIServer, make_server

from autograder.errors import UserError
from autograder.reports.marking.changes import FormChange, save_change, undo_last
from autograder.reports.marking.desk import MarkingDesk
from autograder.reports.marking.views import VIEWS, render, route_to
from autograder.reports.pages import script_hash

HOST = "127.0.0.1"
TEXT = {"Content-Type": "text/plain; charset=utf-8"}


def open_server(desk: MarkingDesk) -> tuple[BaseWSGIServer, str]:
    """A server on a free port, and the address of its page."""
    logging.getLogger("werkzeug").setLevel(logging.ERROR)  # or it prints each request's token
    token = secrets.token_urlsafe(24)
    server = make_server(HOST, 0, marking_app(desk, token), threaded=True)
    return server, f"http://{HOST}:{server.port}/?token={token}"


def marking_app(desk: MarkingDesk, token: str) -> flask.Flask:
    app, one_at_a_time = flask.Flask(__name__, static_folder=None), threading.Lock()
    app.config.update(TRUSTED_HOSTS=[HOST, "localhost"], MAX_CONTENT_LENGTH=20 * 2**20)
    script = render("marking.js")
    policy = (
        f"default-src 'none'; script-src 'sha256-{script_hash(script)}'; connect-src 'self'; "
        "img-src data:; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'"
    )

    @app.before_request
    def require_token() -> ResponseReturnValue | None:
        # Not a cookie, which the browser would also send to every other port of this machine.
        if secrets.compare_digest(flask.request.args.get("token", "").encode(), token.encode()):
            return None
        return "Open the whole address that `autograder mark` printed, with its token.", 403, TEXT

    @app.after_request
    def protect(response: flask.Response) -> flask.Response:
        response.headers["Content-Security-Policy"] = policy
        response.headers["Referrer-Policy"] = "no-referrer"
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Cache-Control"] = "no-store"
        return response

    @app.errorhandler(UserError)
    @app.errorhandler(OSError)
    @app.errorhandler(msgspec.MsgspecError)
    def explain(error: Exception) -> ResponseReturnValue:
        return str(error), 400, TEXT

    @app.get("/")
    def page() -> str:
        return render("shell.html", book=desk.book, marker=desk.sitting.marker, script=script)

    @app.get(f"/<any({', '.join(VIEWS)}):name>")
    def view(name: str) -> str:
        with one_at_a_time:
            desk.refresh()
            return VIEWS[name](desk, flask.request.args)

    @app.post("/save")
    def save() -> ResponseReturnValue:
        change = msgspec.json.decode(flask.request.get_data(), type=FormChange)
        with one_at_a_time:
            desk.refresh()
            save_change(desk, change)
        return "", TEXT

    @app.post("/undo")
    def undo() -> ResponseReturnValue:
        with one_at_a_time:
            desk.refresh()
            return route_to(undo_last(desk)), TEXT

    return app
