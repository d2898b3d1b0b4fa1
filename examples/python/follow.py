"""Searches for some words, and again whenever anything changes, until there is a hit.

Usage: ./generate && .venv/bin/python follow.py "$(retrace endpoint)" WORD…
"""

import sys

import httpx
from retrace_client import Client
from retrace_client.api.partitions import list_changes
from retrace_client.api.search import search
from retrace_client.models import Problem

# The timeout must be longer than the server's wait.
client = Client("http://localhost", timeout=httpx.Timeout(30), httpx_args={"transport": httpx.HTTPTransport(uds=sys.argv[1])})


def required(reply):
    if isinstance(reply, Problem):
        sys.exit(reply.detail)
    return reply


# The cursor is taken before the first search, so that no change falls between the two.
cursor = required(list_changes.sync(client=client)).cursor
while not (hits := required(search.sync(client=client, q=" ".join(sys.argv[2:]))).items):
    print("waiting", flush=True)
    changes = list_changes.sync(client=client, cursor=cursor)
    if isinstance(changes, Problem) and changes.code == "cursor_expired":
        print("starting over")
        changes = list_changes.sync(client=client)
    for change in required(changes).items:
        print("changed:", change.partition, flush=True)
    cursor = changes.cursor

print("found:", hits[0].kind, hits[0].label, "in", hits[0].partition)
