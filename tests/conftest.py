import os
import shutil

import pytest
from helpers import CORPORA

import cgap
from cgap.base.paths import cache_path

# Compiled kernels outlive a test run. Downloads and replies must not.
os.environ.setdefault("NUMBA_CACHE_DIR", str(cache_path() / "kernels"))


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """Each test has a folder, a store and a cache of its own."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CGAP_STORE", str(tmp_path / "store"))
    monkeypatch.setenv("CGAP_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("CGAP_MIRROR", raising=False)


@pytest.fixture(scope="session")
def corpora():
    if not (CORPORA / "samples").is_dir():
        pytest.skip("needs the real corpora: set CGAP_TEST_CORPORA")
    return CORPORA


@pytest.fixture(scope="session")
def simulated_store(tmp_path_factory):
    """What `make report` builds with no network, but for the slow `offbelief`. Read only."""
    store = tmp_path_factory.mktemp("simulated")
    cgap.build(["rule-agents", "eger-agents", "ladder"], store=store)
    return store


@pytest.fixture(scope="session")
def real_store(corpora, simulated_store, tmp_path_factory):
    """The same, and every standard dataset that the corpora hold. Read only."""
    store = shutil.copytree(simulated_store, tmp_path_factory.mktemp("real") / "store")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CGAP_MIRROR", str(corpora))
        cgap.build(["hanabidata", "hanab-live", "ah2ac2", "jaxmarl"], store=store)
    return store


@pytest.fixture(scope="module")
def browser():
    """While it is open, an event loop runs in this thread, and no test can start its own."""
    from playwright.sync_api import sync_playwright

    executable = shutil.which("chromium") or shutil.which("google-chrome")
    if not executable:
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        yield playwright.chromium.launch(executable_path=executable, args=quiet)


@pytest.fixture
def open_page(browser):
    """Opens a file, and fails the test on any console error, dialog or network request."""
    page, trouble = browser.new_page(), []
    page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
    page.on("pageerror", trouble.append)
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: request.url.startswith("http") and trouble.append(request))

    def open_file(path, width=1100):
        page.emulate_media(media="screen")
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(path.resolve().as_uri())
        return page

    yield open_file
    page.close()
    assert not trouble
