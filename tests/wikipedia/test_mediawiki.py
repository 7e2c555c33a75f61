"""The live client against Debian's MediaWiki, on loopback."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from paraphrase.wikipedia import live as client
from tests.support import free_port, require
from tests.wikipedia.miniature import ARTICLES, COUNTS, NAMES

pytestmark = pytest.mark.slow

MEDIAWIKI = Path("/usr/share/mediawiki")


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    require(MEDIAWIKI.is_dir() and shutil.which("php"), "Debian's mediawiki, php-cli and php-sqlite3")
    folder, host = tmp_path_factory.mktemp("mediawiki"), f"127.0.0.1:{free_port()}"
    settings = folder / "LocalSettings.php"
    environment = os.environ | {"MW_CONFIG_FILE": str(settings)}

    def maintain(script, *arguments):
        command = ["php", MEDIAWIKI / "maintenance" / script, *arguments]
        subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL)

    options = {"dbtype": "sqlite", "dbpath": folder, "confpath": folder, "server": f"http://{host}", "scriptpath": ""}
    options["pass"] = "only-for-this-test"
    maintain("install.php", *(f"--{name}={value}" for name, value in options.items()), "Miniature", "Admin")
    settings.write_text(settings.read_text() + "\n$wgArticleCountMethod = 'any';\n$wgPingback = false;\n")
    for title, text in ARTICLES.items():
        (folder / f"{title}.txt").write_text(text, encoding="utf-8")
    maintain("importTextFiles.php", *folder.glob("*.txt"))
    maintain("runJobs.php")
    maintain("initSiteStats.php", "--update")
    with subprocess.Popen(["php", "-q", "-S", host, "-t", MEDIAWIKI], env=environment, stderr=subprocess.PIPE) as php:
        php.stderr.readline()  # "Development Server started"
        yield f"http://{host}/api.php"
        php.kill()


@pytest.fixture(autouse=True)
def live(home, address, pauses, monkeypatch):
    monkeypatch.setenv("PARAPHRASE_WIKI_API", address)
    monkeypatch.setenv("PARAPHRASE_WIKI_CONTACT", "operator@example.org")


def test_counts_are_those_counted_by_eye(cli):
    answer = json.loads(cli("wiki", "counts", *NAMES, "--json").out)
    assert (answer["a"], answer["b"], answer["both"]) == (COUNTS.a, COUNTS.b, COUNTS.both)
    assert answer["articles"] == len(ARTICLES) + 1  # the wiki's own main page
    assert answer["source"].startswith("live:127.0.0.1")


def test_names_never_together_score_zero_and_so_do_unknown_ones_unless_spelt_alike(workspace):
    related = [workspace.wikipedia.relate("Birmingham", name) for name in ("Zürich", "Nowhere", "Birmingham Nowhere")]
    assert [(one.basis, one.similarity) for one in related] == [("counts", 0), ("no articles", 0), ("part name", 1)]


def test_maxlag_is_waited_out_and_then_reported(cli, pauses, monkeypatch):
    monkeypatch.setattr(client, "MAXLAG", -2)
    result = cli("wiki", "counts", *NAMES)
    assert (result.code, "maxlag" in result.err, len(pauses)) == (2, True, client.ATTEMPTS - 1)
