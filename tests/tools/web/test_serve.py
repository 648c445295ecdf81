import json
import os
import socket
from contextlib import nullcontext
from itertools import takewhile
from unittest.mock import Mock

import pytest
import segno
from rich.text import Text

from campaign_ledger.ledger import Ledger
from campaign_ledger.tools.terminal.screen import Screen
from campaign_ledger.tools.web import addresses, server
from campaign_ledger.tools.web.qr_codes import print_code
from tests.ledger.storage.server import postgres, postgres_url  # noqa: F401
from tests.tools.web.conftest import STAGE, client_of, events, process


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


def computer(monkeypatch, routed):
    """A laptop on Wi-Fi and a cable, with VirtualBox and Docker. No real socket is made."""
    found = {
        "lo": "127.0.0.1",
        "docker0": "172.17.0.1",
        "vboxnet0": "192.168.56.1",
        "eth1": "169.254.0.9",
        "wlan0": "172.20.10.2",
        "eth0": "10.0.0.7",
        "eth2": ("fe80::1", 0, 0),
    }
    adapters = [Mock(nice_name=name, ips=[Mock(ip=ip)]) for name, ip in found.items()]
    monkeypatch.setattr(addresses.ifaddr, "get_adapters", lambda: adapters)
    probe = Mock(spec=["connect", "getsockname"])  # so it has no way to send
    probe.getsockname.return_value = routed, 50000
    probe.connect.side_effect = None if routed else OSError("Network is unreachable")
    opener = Mock(return_value=nullcontext(probe))
    monkeypatch.setattr(addresses, "socket", Mock(wraps=socket, socket=opener))
    return opener


@pytest.mark.parametrize(
    ("routed", "order"),
    [
        ("172.20.10.2", ["172.20.10.2", "10.0.0.7", "192.168.56.1", "172.17.0.1"]),
        (None, ["10.0.0.7", "172.20.10.2", "192.168.56.1", "172.17.0.1"]),
    ],
)
def test_opened_to_the_room_it_gives_the_routed_address_first(monkeypatch, routed, order):
    opener = computer(monkeypatch, routed)
    address = addresses.address_of("0.0.0.0", 8420)
    assert [address.url, *address.others] == [f"http://{ip}:8420" for ip in order]
    assert set(order) <= address.names and not address.local
    opener.assert_called_once_with(addresses.socket.AF_INET, addresses.socket.SOCK_DGRAM)


def test_the_other_addresses_are_offered_in_the_terminal_and_on_the_share_page(served, capsys):
    address = served.campaign.address._replace(others=("http://10.0.0.7:8420",))
    served.campaign.address = address
    server._announce(Screen(), "Harbour", address, served.campaign.invite())
    assert "--url http://10.0.0.7:8420" in capsys.readouterr().out
    assert "--url http://10.0.0.7:8420" in served.page("GM").get("share").text
    assert "10.0.0.7" not in served.page("Ana").get("share").text


def squares(output, dark_terminal):
    """What a camera sees of a terminal: a row of 1 (dark) and 0 for each half of a line."""
    rows = []
    for line in output.splitlines():
        text = Text.from_ansi(line)
        ink, ground = int(not dark_terminal), int(dark_terminal)
        for span in text.spans:
            colours = span.style.color, span.style.bgcolor
            ink, ground = (int(max(it.get_truecolor()) < 128) for it in colours)
        for inked in ("█▀", "█▄"):
            rows.append("".join(str(ink if it in inked else ground) for it in text.plain))
    return rows


@pytest.mark.parametrize("dark_terminal", [True, False])
@pytest.mark.parametrize(
    ("setting", "codes"),
    [
        ({"TERM": "xterm-256color"}, 1),
        ({"TERM": "linux"}, 1),
        ({"TERM": "xterm", "NO_COLOR": "1"}, 2),
        ({"TERM": "xterm", "NO_COLOR": "1", "COLUMNS": "60"}, 2),
    ],
)
def test_a_qr_code_is_dark_on_light_in_any_terminal(
    monkeypatch, capsys, setting, codes, dark_terminal
):
    for name in ("NO_COLOR", "COLORTERM", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)
    for name, value in ({"FORCE_COLOR": "1", "COLUMNS": "80"} | setting).items():
        monkeypatch.setenv(name, value)
    url = f"http://192.168.100.200:8420/?token={'x' * 32}"
    print_code(Screen(), url)
    seen = squares(capsys.readouterr().out, dark_terminal)
    wanted = ["".join(map(str, row)) for row in segno.make_qr(url).matrix_iter(border=2)]
    width = len(wanted[0])
    assert any(
        [row[left : left + width] for row in seen[top : top + width]] == wanted
        for top in range(len(seen))
        for left in range(80)
    )
    assert max(map(len, seen)) <= int(os.environ["COLUMNS"])
    assert sum(row.count(wanted[10]) + row.count(inverted(wanted[10])) for row in seen) == codes


def inverted(row):
    return row.translate(str.maketrans("01", "10"))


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
