"""A client for Dissent, on the standard library alone. Copy this file into your project.

    gate = Dissent()  # reads DISSENT_URL and DISSENT_KEY
    message = {"action_class": "email", "recipients": ["ann@example.com"], "subject": "Hi", "body": "Friday?"}
    state = gate.wait(gate.propose(message)["id"])
    if state["status"] == "approved":
        gate.send_draft(state)  # as approved: the owner may have edited it

Whatever is not a clear yes is raised, so code that ignores a result fails closed.
"""

from __future__ import annotations

import base64
import hashlib
import http.client
import json
import os
import re
import time
import urllib.parse
import urllib.request
import uuid
from datetime import datetime, timezone

__all__ = ["Dissent", "DissentError", "NotDelivered", "Refused", "Unreachable", "content_hash"]


class Dissent:
    """Logging and pulling canaries need a `writer` key, and the gate an `agent` key.

    Keep `timeout` (seconds) above the transport's own.
    """

    def __init__(self, url: str | None = None, key: str | None = None, timeout: float = 60):
        self._url = (url or os.environ.get("DISSENT_URL") or "http://127.0.0.1:4747").rstrip("/")
        self._key = (key or os.environ.get("DISSENT_KEY") or "").strip()
        self._timeout = timeout
        if not self._key:
            raise DissentError("Give a key, or set DISSENT_KEY. `dissent keys create` makes one.")
        if not self._url.lower().startswith(("http://", "https://")):
            raise DissentError("The URL must start with http:// or https://")
        # No redirects and no proxies: either would show the key to another host.
        self._opener = urllib.request.OpenerDirector()
        self._opener.add_handler(urllib.request.HTTPHandler())
        self._opener.add_handler(urllib.request.HTTPSHandler())

    def log_verdict(self, maker: str, checker: str, verdict: str, **fields) -> str:
        """Returns the event's id. To retry safely, pass your own `id` and `at`."""
        at = fields.pop("at", None) or datetime.now(timezone.utc)
        event = {**fields, "type": "verdict", "maker": maker, "checker": checker, "verdict": verdict}
        event["id"] = fields.get("id") or str(uuid.uuid4())
        event["at"] = at.astimezone(timezone.utc).isoformat() if isinstance(at, datetime) else at
        receipt = self._request("events", [_without_none(event)])
        if receipt.get("accepted") or receipt.get("duplicate"):
            return event["id"]
        problems = receipt.get("problems")
        raise DissentError(problems[0]["message"] if problems else "The verdict was not stored.")

    def next_canary(self, maker: str, checker: str) -> dict | None:
        """A canary to queue with the real proposals, or None if none is due. It must never be sent or run."""
        answer = self._request("canaries/next", {"maker": maker, "checker": checker})
        if "canary" not in answer:
            raise DissentError("The answer says nothing of a canary.")
        return answer["canary"]

    def canary_dropped(self, canary: str | dict) -> None:
        """Says that a canary was dropped where a real proposal would have gone out.

        Takes its id, or what `next_canary` returned.
        """
        self._request("canaries/dropped", {"proposal": canary["proposal"] if isinstance(canary, dict) else canary})

    def propose(self, message: dict) -> dict:
        """Puts a message in the owner's Inbox, and returns its `id` and `content_hash`.

        Its `note` and `proposal` go with the draft, and are left out when the message is sent.
        """
        return self._request("drafts", _without_none(message))

    def draft(self, draft_id: str | dict) -> dict:
        """Takes an id, or what `propose` returned."""
        return self._request(_draft_route(draft_id))

    def drafts(self) -> list[dict]:
        """This key's waiting drafts and its latest closed ones, oldest first."""
        answer = self._request("drafts")
        if "drafts" not in answer:
            raise DissentError("The answer holds no drafts.")
        return answer["drafts"]

    def withdraw(self, draft_id: str | dict) -> dict:
        """Returns only if the draft is withdrawn. If it had a token, that is now dead."""
        state = self._request(_draft_route(draft_id) + "/withdraw", {})
        if state.get("status") != "withdrawn":
            raise DissentError("The answer is not that of a withdrawal.")
        return state

    def send_draft(self, draft_id: str | dict) -> dict:
        """Sends an approved draft as the owner approved it, with any edit of theirs. Returns only if it was sent."""
        answer = self._request(_draft_route(draft_id) + "/send", {}).get("sent") or {}
        if answer.get("decision") == "refuse":
            raise Refused(answer)
        return _delivered(_allowed(answer))

    def whoami(self) -> dict:
        """The `name` and `role` of an agent's or an owner's key."""
        return self._request("keys/self")

    def wait(self, draft_id: str | dict, timeout: float = 3600, every: float = 2) -> dict:
        """Asks until the owner has decided or the time is up, riding out a server's restart.

        Only a state whose `status` is "approved" has a `token`.
        """
        deadline = time.monotonic() + timeout
        while True:
            is_last = time.monotonic() >= deadline
            try:
                state = self.draft(draft_id)
                if is_last or state.get("status") not in ("pending", "sending"):
                    return state
            except Unreachable:
                if is_last:
                    raise
            time.sleep(max(0, min(every, deadline - time.monotonic())))

    def send(self, message: dict, token: str | None = None) -> dict:
        """Returns only if the message was sent. A message to the owner needs no token."""
        if message.get("dry_run"):
            raise DissentError("`dry_run` is not a field of a message. Call dry_run(message, token) instead.")
        return _delivered(self._ask_gate("send", {**message, "token": token}))

    def redeem(self, message: dict, token: str | None = None) -> dict:
        """Returns only if you may now send this message, once, by your own transport."""
        return self._ask_gate("redeem", {**message, "token": token})

    def dry_run(self, message: dict, token: str | None = None) -> dict:
        """The `decision` and `reason` that `send` would get. Nothing leaves and no token is spent."""
        return self._ask_gate("send", {**message, "token": token, "dry_run": True})["would"]

    def _ask_gate(self, route: str, body: dict) -> dict:
        return _allowed(self._request(route, _without_none({**body, "note": None, "proposal": None})))

    def _request(self, route: str, body: dict | list | None = None) -> dict:
        status, text = self._exchange(route, None if body is None else json.dumps(body).encode())
        answer = _parse_object(text)
        if answer.get("decision") == "refuse":
            raise Refused(answer)
        if (answer or text == b"{}") and 200 <= status < 300:
            return answer
        if "error" in answer:
            raise DissentError(answer["error"], status)
        # A proxy answers like this while the server behind it is down.
        if status >= 502:
            raise Unreachable(f"{self._url} answered {status}.", status)
        raise DissentError(f"{self._url} answered {status}, and not as Dissent does.", status)

    def _exchange(self, route: str, data: bytes | None) -> tuple[int, bytes]:
        headers = {"Authorization": f"Bearer {self._key}", "Content-Type": "application/json"}
        request = urllib.request.Request(f"{self._url}/api/v1/{route}", data, headers)
        try:
            with self._opener.open(request, timeout=self._timeout) as response:
                return response.status, response.read()
        except (OSError, http.client.HTTPException) as error:
            raise Unreachable(f"Dissent did not answer at {self._url}: {error}") from error


def content_hash(message: dict) -> str:
    """The hash that an approval is bound to, for a gate of your own that logs the same one."""

    def addresses(field: str) -> list[str]:
        return sorted(address.lower() for address in message.get(field) or [])

    def message_ids(field: str) -> list[str]:
        given = message.get(field) or []
        return re.findall(r"[^ \t\r\n<>]+", given if isinstance(given, str) else " ".join(given))

    def digest(attachment: dict) -> str:
        content = attachment.get("content_base64")
        return attachment["sha256"] if content is None else hashlib.sha256(base64.b64decode(content)).hexdigest()

    optional = {
        "cc": addresses("cc"),
        "bcc": addresses("bcc"),
        "from": (message.get("from") or "").lower(),
        "reply_to": (message.get("reply_to") or "").lower(),
        "in_reply_to": " ".join(message_ids("in_reply_to")),
        "references": message_ids("references"),
        "html": (message.get("html") or "").strip(),
        "attachments": [{"name": each["name"], "sha256": digest(each)} for each in message.get("attachments") or []],
    }
    fields = {
        "to": addresses("recipients"),
        "subject": (message.get("subject") or "").strip(),
        "body": message["body"].strip(),
        **{key: value for key, value in optional.items() if value},
    }
    return hashlib.sha256(json.dumps(fields, sort_keys=True).encode()).hexdigest()


class DissentError(Exception):
    """Anything that went wrong. It never means that a message may be sent."""

    def __init__(self, message: str, status: int | None = None):
        super().__init__(message)
        self.status = status


class Unreachable(DissentError):
    """No answer came. After `send`, the message may have left: its draft's status says."""


class Refused(DissentError):
    """The gate said no, and nothing left. `reason` is its code, such as "content_mismatch"."""

    def __init__(self, answer: dict):
        super().__init__(f"{answer.get('reason')}: {answer.get('message')}", 403)
        self.reason = answer.get("reason")


class NotDelivered(DissentError):
    """The gate spent the token, but the transport did not confirm.

    `outcome` is "failed", "unknown", or "partly_sent" where it reached all but `refused`.
    """

    def __init__(self, answer: dict):
        super().__init__(answer.get("message") or "The transport did not confirm the message.", 200)
        self.outcome = answer["outcome"] if answer.get("outcome") in ("failed", "partly_sent") else "unknown"
        self.refused = answer.get("refused", [])


def _draft_route(draft: str | dict) -> str:
    return "drafts/" + urllib.parse.quote(draft["id"] if isinstance(draft, dict) else draft, safe="")


def _allowed(answer: dict) -> dict:
    if answer.get("decision") != "allow":
        raise DissentError("The answer holds no decision.")
    return answer


def _delivered(answer: dict) -> dict:
    if answer.get("outcome") != "sent":
        raise NotDelivered(answer)
    return answer


def _without_none(fields: dict) -> dict:
    return {key: value for key, value in fields.items() if value is not None}


def _parse_object(text: bytes) -> dict:
    try:
        value = json.loads(text)
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}
