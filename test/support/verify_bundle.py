"""A second verifier, written from docs/reference/bundle-format.md and sharing no code with Dissent.

Checks a bundle's events against its checkpoint, then prints {"MAKER CHECKER": [decided, disagreed]} for raw names over
all history. It leaves the signature to OpenSSL.
"""

import base64
import hashlib
import json
import sys
import zipfile


def sha256(data):
    return hashlib.sha256(data).digest()


def require(holds, what):
    if not holds:
        sys.exit(what)


def root(hashes):
    if len(hashes) == 1:
        return hashes[0]
    split = 1 << (len(hashes) - 1).bit_length() - 1
    return sha256(b"\x01" + root(hashes[:split]) + root(hashes[split:]))


def checked_leaves(bundle):
    _, size, signed_root = bundle.read("checkpoint.txt").decode().split("\n")[:3]
    rows = [json.loads(line) for line in bundle.read("events.jsonl").split(b"\n") if line]
    leaves = [json.loads(row["leaf"]) for row in rows]
    require([leaf["seq"] for leaf in leaves] == list(range(1, int(size) + 1)), "events are missing or out of order")
    hashes = [sha256(b"\x00" + row["leaf"].encode()) for row in rows]
    require(root(hashes) == base64.b64decode(signed_root), "the events do not give the signed root")
    for row, leaf in zip(rows, leaves):
        require(row["text"] is None or sha256(row["text"].encode()).hex() == leaf["text"], f"text of {leaf['seq']}")
    for name, digest in leaves[-1]["data"]["files"].items():
        require(sha256(bundle.read(name)).hex() == digest, f"{name} was changed")
    return leaves


def still_held(leaves):
    """Those that were never accepted, and those that another writer's copies replaced."""
    waiting, never = {}, set()
    for leaf in leaves:
        data = leaf["data"]
        if leaf["type"] == "hold":
            waiting.setdefault(data["key"], set()).update(range(data["first"], data["last"] + 1))
        elif leaf["type"] == "hold_superseded":
            never.update(data["events"])
        elif leaf["type"] == "hold_ended":
            ended = waiting.pop(data["key"], set())
            if data["outcome"] == "retracted":
                never.update(ended)
    return never.union(*waiting.values())


def counts(leaves):
    held = still_held(leaves)
    retracted = {leaf["data"]["import"] for leaf in leaves if leaf["type"] == "retraction"}
    corrected = {seq for leaf in leaves if leaf["type"] == "correction" for seq in leaf["data"]["events"]}
    canaries = {leaf["data"]["proposal"] for leaf in leaves if leaf["type"] == "canary"}
    first = {}
    for leaf in leaves:
        data = leaf["data"]
        if leaf["type"] != "verdict" or data["verdict"] in ("abstain", "error"):
            continue
        if leaf["origin"].get("import") in retracted or leaf["seq"] in corrected or data.get("proposal") in canaries:
            continue
        if leaf["seq"] in held:
            continue
        key = (f"{data['maker']} {data['checker']}", data.get("proposal", leaf["seq"]))
        rank = (leaf["at"], data["verdict"] == "approve")
        first[key] = min(rank, first.get(key, rank))
    pairs = {}
    for (pair, _), (_, approved) in first.items():
        decided, disagreed = pairs.get(pair, (0, 0))
        pairs[pair] = (decided + 1, disagreed + (not approved))
    return pairs


print(json.dumps(counts(checked_leaves(zipfile.ZipFile(sys.argv[1])))))
