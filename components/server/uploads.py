"""The routes behind the Data page's form. Each answers in JSON, with an `error` if it refuses.

Adding a file or fetching a source needs the upload key. A draft's name is the permission to use that draft, and a
receipt is the permission to rename or delete that dataset.
"""

from contextlib import suppress
from dataclasses import asdict
from typing import Any

from flask import Blueprint, Flask, request
from werkzeug.exceptions import BadRequest, Forbidden

from waveatlas.analytics import WaveAtlasError
from waveatlas.analytics.dataset import store
from waveatlas.analytics.reading.files import limits
from waveatlas.analytics.reading.sources.publishers import SOURCES

from ..pages.data.naming import in_form
from ..pages.links import Site
from ..work import upload_quota, uploading
from ..work.drafts import Draft, Role, delete_upload
from ..work.jobs import PendingError, UnavailableError
from ..work.upload_roles import recognised
from .upload_access import LocalKey, UploadAccess

Reply = dict[str, Any]
_LARGEST_MESSAGE = 100_000  # bytes of JSON
_FIRST_LOOK = 2  # seconds that a new dataset's analysis is waited for, in case it fails


def add_upload_routes(server: Flask, local: LocalKey | None, site: Site) -> None:
    upload_quota.megabytes()  # A host's mistake in it shows at the start, and not at somebody's first upload.
    routes = Blueprint("upload", __name__, url_prefix="/upload")
    _add_keyed_routes(routes, UploadAccess(local))
    _add_draft_routes(routes, site)
    _add_receipt_routes(routes)
    routes.register_error_handler(Forbidden, lambda error: ({"error": error.description}, 403))
    routes.register_error_handler(WaveAtlasError, lambda error: ({"error": in_form(error)}, 400))
    routes.register_error_handler(OSError, lambda _: ({"error": "The server could not store the file."}, 507))
    server.register_blueprint(routes)


def _add_keyed_routes(routes: Blueprint, access: UploadAccess) -> None:
    def require_key() -> None:
        if refusal := access.refusal():
            raise Forbidden(refusal)

    @routes.get("")
    def policy() -> Reply:
        return access.policy() | {"limit": limits.MAX_BYTES}

    @routes.post("")
    def add_file() -> Reply:
        """The body is the file, and `role` the box that it was dropped in. With `beside`, it joins the other counts."""
        require_key()
        box = request.args.get("role", Role.COUNTS, type=Role)
        beside = bool(request.args.get("beside"))
        limits.check_bytes("The file", request.content_length or 0)
        upload_quota.check(request.content_length or 0, upload_quota.room())
        draft = _draft_if_kept(request.args.get("draft", "")) or Draft.start()
        file = draft.receive(request.args.get("name", ""), request.stream)
        try:
            would_replace_counts = bool(draft.files(Role.COUNTS)) and not beside
            file = recognised(file, box, would_replace_counts=would_replace_counts)
            # Counts that were meant for another box must not push out those that are there.
            draft.attach(file, beside=beside or box is not Role.COUNTS)
        except BaseException:
            file.remove()
            raise
        return _listing(draft) | {"added": file.id}

    @routes.post("/fetch")
    def fetch_source() -> Reply:
        """The address is always the publisher's: a browser only names the source."""
        from waveatlas.analytics.reading.sources.fetch import fetch

        require_key()
        name = _text("source")
        if name not in SOURCES:
            raise BadRequest
        return {"summary": fetch(name).summary()}


def _add_draft_routes(routes: Blueprint, site: Site) -> None:
    @routes.post("/files")
    def list_files() -> Reply:
        return _listing(_draft_if_kept(_text("draft")))

    @routes.post("/remove")
    def remove_file() -> Reply:
        draft = _draft_if_kept(_text("draft"))
        for file in draft.files() if draft else ():
            if file.id == _text("file"):
                file.remove()
        return _listing(draft)

    @routes.post("/leave")
    def leave_form() -> Reply:
        if draft := _draft_if_kept(_text("draft")):
            draft.remove_line_lists()
        return {}

    @routes.post("/discard")
    def discard_draft() -> Reply:
        if draft := _draft_if_kept(_text("draft")):
            draft.remove()
        return _listing(None)

    @routes.post("/analyse")
    def analyse() -> Reply:
        draft = Draft(_text("draft"))
        reading = uploading.read(draft, uploading.Answers.of(_message().get("fields")))
        receipt = uploading.save(draft, reading)
        try:
            with suppress(PendingError, UnavailableError):  # The dataset's own page shows these.
                site.view({"params": {"data": receipt.id}}, wait=_FIRST_LOOK)
        except BaseException:
            store.delete(receipt)
            raise
        uploading.finish(draft)
        dataset = reading.dataset
        return asdict(receipt) | {"title": dataset.title, "source": dataset.source, "summary": dataset.summary()}


def _add_receipt_routes(routes: Blueprint) -> None:
    def receipt() -> store.Receipt:
        return store.Receipt(_text("id"), _text("owner_key"))

    @routes.post("/rename")
    def rename() -> Reply:
        names = {name: uploading.short_name(_text(name)) for name in ("title", "source")}
        if not names["source"]:
            raise WaveAtlasError("Say who published the data: every page names its source.")
        store.revise(receipt(), title=names["title"], source=names["source"])
        return names

    @routes.post("/delete")
    def delete() -> Reply:
        delete_upload(receipt())
        return {}


def _message() -> dict[str, Any]:
    request.max_content_length = _LARGEST_MESSAGE
    message = request.get_json(force=True)  # A page that is closing can send only plain text.
    if not isinstance(message, dict):
        raise BadRequest
    return message


def _text(name: str) -> str:
    if not isinstance(text := _message().get(name), str):
        raise BadRequest
    return text


def _draft_if_kept(name: str) -> Draft | None:
    try:
        return Draft(name)
    except WaveAtlasError:
        return None


def _listing(draft: Draft | None) -> Reply:
    files = [
        {"id": file.id, "name": file.name, "role": file.role, "size": file.size, "lineList": file.is_line_list}
        for file in (draft.files() if draft else ())
    ]
    return {"draft": draft.name if draft else "", "files": files}
