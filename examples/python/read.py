"""Lists what is unread, and then prints a conversation from its start. Neither marks anything as read.

Usage: ./generate && .venv/bin/python read.py "$(retrace endpoint)" ID
"""

import sys

import httpx
from retrace_client import Client
from retrace_client.api.search import get_text
from retrace_client.api.unread import list_unread
from retrace_client.models import Problem

client = Client("http://localhost", timeout=httpx.Timeout(30), httpx_args={"transport": httpx.HTTPTransport(uds=sys.argv[1])})


def required(reply):
    if isinstance(reply, Problem):
        sys.exit(reply.detail)
    return reply


for entry in required(list_unread.sync(client=client)).items:
    print("unread:", entry.state, entry.id, entry.label)

wanted, start = sys.argv[2], "0"
while start:
    page = required(get_text.sync("local", wanted, client=client, from_=start))
    for item in page.items:
        print(f"{item.speaker}: {item.text}")
    # A pane or a name may go on to another conversation meanwhile.
    wanted, start = page.id, page.later
