import json
import os
import socket
from itertools import takewhile

import pytest

from campaign_ledger.ledger import Ledger
from campaign_ledger.tools.web import addresses
from tests.storage.server import postgres, postgres_url  # noqa: F401

from .conftest import STAGE, client_of, events, process


def started(running):
    first = json.loads(running.stdout.readline())
    assert list(first) == ["url", "gm_token", "watch_token"]
    return client_of(first["url"]), {"Authorization": f"Bearer {first['gm_token']}"}


@pytest.fixture
def path(tmp_path):
    with Ledger.create(tmp_path / "harbour.campaign") as ledger:
        ledger.run(STAGE)
    return tmp_path / "harbour.campaign"


@pytest.mark.skipif(os.name == "nt", reason="there a process cannot be asked to stop")
def test_it_stops_cleanly_with_a_stream_open_and_leaves_one_file(path, tmp_path):
    with process(tmp_path, "-c", path, "--json", "serve", "--port", 0) as running:
        client, gm = started(running)
        assert client.base_url.host == "127.0.0.1"
        client.post("/api/commands", json={"line": "wound mara 1"}, headers=gm)
        with events(client, gm) as heads:
            assert next(heads)["latest"] == 7
            running.terminate()
            assert list(heads) == []
        players = [json.loads(line)["player"] for line in running.stdout]
        assert (running.wait(), running.stderr.read(), players) == (0, "", ["Ana", "Bo"])
    assert list(tmp_path.glob("harbour*")) == [path]


def test_a_table_that_others_can_reach_prints_qr_codes(path, tmp_path):
    arguments = "serve", "--port", 0, "--url", "https://table.example"
    with process(tmp_path, "-c", path, *arguments) as running:
        text = "".join(takewhile(lambda line: not line.startswith("To stop"), running.stdout))
    links = [line.split()[0] for line in text.splitlines() if "table.example/?token=" in line]
    assert links == ["GM", "Watch", "Ana", "Bo"]
    assert text.count("\nWatch\n█") == text.count("\nAna\n█") == text.count("\nBo\n█") == 1


def test_opened_to_the_room_it_gives_the_address_of_the_home_network(monkeypatch):
    class Adapter:
        def __init__(self, ip):
            self.ip, self.ips = ip, [self]

    found = ["127.0.0.1", "172.17.0.1", ("fe80::1", 0, 0), "169.254.0.9", "192.168.1.20"]
    monkeypatch.setattr(addresses.ifaddr, "get_adapters", lambda: map(Adapter, found))
    address = addresses.address_of("0.0.0.0", 8420)
    assert (address.url, address.others) == (
        "http://192.168.1.20:8420",
        ("http://172.17.0.1:8420",),
    )
    assert not address.local


def test_what_cannot_be_served_is_a_clear_error(campaign, path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for line, status, words in [
            (f"serve --port {taken.getsockname()[1]}", 2, "Choose another with --port"),
            ("serve --port 70000", 2, "from 0 to 65535"),
            ("serve --port 0 --url table.example", 2, "--url takes an address"),
            ("--branch main serve", 2, "takes no --branch"),
            ("--as players serve", 1, "Only the GM"),
        ]:
            answer = campaign(line)
            assert (answer.status, words in answer.err) == (status, True), answer


def test_two_servers_on_one_postgres_campaign_see_each_others_entries(postgres_url, tmp_path):  # noqa: F811
    with Ledger.create(postgres_url) as ledger:
        ledger.run(STAGE)
    arguments = "-c", postgres_url, "--json", "serve", "--port", 0
    with process(tmp_path, *arguments) as first, process(tmp_path, *arguments) as second:
        (one, gm), (other, same) = started(first), started(second)
        assert gm == same
        for number, (writer, reader) in enumerate([(one, other), (other, one)], 7):
            with events(reader, gm) as heads:
                assert next(heads)["latest"] == number - 1
                order = {"line": "wound mara 1", "request_id": str(number)}
                writer.post("/api/commands", json=order, headers=gm)
                assert next(heads)["latest"] == number
            assert reader.post("/api/commands", json=order, headers=gm).json()["repeated"]
            assert reader.get("/api/state", headers=gm).json()["mara.wounds"] == number - 6
        one.close(), other.close()
