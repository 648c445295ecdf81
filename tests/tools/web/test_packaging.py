"""The pages' files reach those who install the package."""

import hashlib
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[3]
WEB = ROOT / "tools" / "web"
IDIOMORPH = WEB / "static" / "vendor" / "idiomorph-0.8.0"
PUBLISHED = "e1e2c7dbd606233d302bac48074fd1307c15609b77ea485c18f1b13d6be67c14"


def test_every_file_of_the_pages_is_package_data():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    data = project["tool"]["setuptools"]["package-data"]
    folders = [WEB / "static", WEB / "templates"]
    packed = {it for folder in folders for pattern in data["*"] for it in folder.glob(pattern)}
    packed |= {it for pattern in data["campaign_ledger.tools.web"] for it in WEB.glob(pattern)}
    files = {it for folder in folders for it in folder.rglob("[!.]*") if it.is_file()}
    assert files - packed == set()


def test_idiomorph_is_as_published_and_has_its_licence():
    source = (IDIOMORPH / "idiomorph.esm.js").read_text(encoding="utf-8")
    assert hashlib.sha256(source.encode()).hexdigest() == PUBLISHED
    assert "Zero-Clause BSD" in (IDIOMORPH / "LICENSE").read_text(encoding="utf-8")
